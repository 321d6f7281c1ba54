#include "sim/support/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "sim/isa/arch.h"

namespace ascsim {
namespace {

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void* reserve_low_pages(std::size_t bytes) {
  constexpr std::uintptr_t kFirst = 1U << 28;
  constexpr std::uintptr_t kLimit = std::uintptr_t{1} << 31;  // so that an int32_t holds it too
  static std::uintptr_t next = kFirst;
  for (std::uintptr_t tried = 0; tried < kLimit; tried += bytes) {
    if (next + bytes > kLimit) next = kFirst;
    void* wanted = reinterpret_cast<void*>(next);
    next += bytes;
    void* pages = mmap(wanted, bytes, PROT_NONE, kAnonymous, -1, 0);
    if (pages == wanted || pages == MAP_FAILED) return pages;
    munmap(pages, bytes);
  }
  return MAP_FAILED;
}

}  // namespace

Mapping::Mapping(std::size_t bytes, std::size_t guard, std::size_t alignment, Place place) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t usable = round_up(std::max<std::size_t>(bytes, 1), page);
  guard = round_up(guard, page);
  alignment = std::max(alignment, page);
  const std::size_t total = usable + 2 * guard + alignment - page;
  void* pages = place == Place::below_2_gib ? reserve_low_pages(total)
                                            : mmap(nullptr, total, PROT_NONE, kAnonymous, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  auto* data = reinterpret_cast<std::byte*>(
      round_up(reinterpret_cast<std::intptr_t>(pages) + guard, alignment));
  if (mprotect(data, usable, PROT_READ | PROT_WRITE) != 0) {
    munmap(pages, total);
    throw std::bad_alloc();
  }
  reserved_ = static_cast<std::byte*>(pages);
  reserved_size_ = total;
  data_ = data;
  size_ = bytes;
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(reserved_, other.reserved_);
  std::swap(reserved_size_, other.reserved_size_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Mapping::~Mapping() {
  if (reserved_ != nullptr) munmap(reserved_, reserved_size_);
}

void Mapping::retire() {
  if (reserved_ == nullptr) return;
  if (mmap(reserved_, reserved_size_, PROT_NONE, kAnonymous | MAP_FIXED, -1, 0) == MAP_FAILED) {
    throw std::bad_alloc();
  }
}

}  // namespace ascsim
