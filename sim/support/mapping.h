// Owns anonymous pages. They read as zero, and cost nothing until touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ascsim {

class Mapping {
 public:
  enum class Place { anywhere, below_2_gib };

  Mapping() = default;
  // `alignment` is a power of two. At least `guard` inaccessible bytes lie on each side.
  // Throws std::bad_alloc.
  explicit Mapping(std::size_t bytes, std::size_t guard = 0, std::size_t alignment = 1,
                   Place place = Place::anywhere);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }
  // Whether the address lies in the mapping or its guards.
  bool reserves(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(reserved_) <
           reserved_size_;
  }
  // Gives the pages back and makes them inaccessible, but keeps their addresses reserved.
  void retire();

 private:
  std::byte* reserved_ = nullptr;
  std::size_t reserved_size_ = 0;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace ascsim
