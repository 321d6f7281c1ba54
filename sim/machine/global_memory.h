// GM: host memory that a kernel may use, and the simulated address of each buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/isa/address_map.h"
#include "sim/isa/footprint.h"
#include "sim/support/mapping.h"
#include "sim/support/range_set.h"

namespace ascsim {

inline constexpr std::int64_t kMaxGmBytes = std::int64_t{144} << 30;  // the largest chip's memory

struct GmBuffer {
  std::string name;  // for messages: "argument 'x'"
  std::byte* data = nullptr;
  std::int64_t bytes = 0;
  std::int64_t address = 0;  // simulated
  bool writable = true;
  bool scratch = false;  // a workspace: nobody outside the kernel reads it
  bool freed = false;
  RangeSet unwritten;  // offsets
  Mapping storage;     // empty where the memory is the caller's

  std::int64_t padded_bytes() const { return round_up(bytes, kGmAlignment); }
  // Of any host address, inside the buffer or not.
  std::int64_t offset_of(const void* pointer) const {
    return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(pointer) -
                                     reinterpret_cast<std::uintptr_t>(data));
  }
};

// Simulated addresses are 512-byte aligned and follow the order of allocation, so that timing
// never depends on host addresses. Bad arguments throw std::invalid_argument.
class GlobalMemory {
 public:
  // Makes the caller's memory a buffer, with no copy. It must not overlap a live one, and counts
  // as written. If `near` is in a reserved range, the buffer gets the nearest aligned address,
  // unless a live buffer is in the way.
  GmBuffer& attach(void* data, std::int64_t bytes, std::string name, bool writable = true,
                   std::int64_t near = 0);
  // The start of a range of simulated addresses, which is the same whenever `key` is.
  std::int64_t reserve(std::uint64_t key, std::int64_t bytes);
  // A new buffer that holds zeros but counts as never written.
  GmBuffer& allocate(std::int64_t bytes, std::string name);
  // Likewise, at an aligned simulated address that no live buffer holds.
  GmBuffer& allocate_at(std::int64_t address, std::int64_t bytes, std::string name);
  // From now on, buffers get the lowest vacant addresses in this aligned range.
  void confine(Range addresses) { window_ = addresses; }
  // `data` is the start of a live buffer. The latest freed allocations stay known, so that a use
  // of one can be named.
  void free(const void* data);

  // The buffer that holds this host address or, failing that, ends at it; it may be freed.
  GmBuffer* find(const void* pointer);
  // The buffer, padding included, at a simulated address.
  GmBuffer* at(std::int64_t address) const;

  // The live buffer whose bytes are nearest to a host address; null if none is within 1 MiB.
  const GmBuffer* nearest(const void* pointer) const;

  // In order of simulated address.
  const std::vector<std::unique_ptr<GmBuffer>>& buffers() const { return buffers_; }

 private:
  void check_room(std::int64_t bytes, const std::string& name) const;
  bool is_vacant(std::int64_t address, std::int64_t bytes) const;
  static std::unique_ptr<GmBuffer> with_storage(std::int64_t bytes, std::string name);
  std::int64_t lowest_vacancy(const GmBuffer& buffer) const;
  void forget_freed(Range addresses);
  GmBuffer& insert(std::unique_ptr<GmBuffer> buffer);
  GmBuffer& add(std::unique_ptr<GmBuffer> buffer, std::int64_t near = 0);
  void forget(const GmBuffer& buffer);

  std::vector<std::unique_ptr<GmBuffer>> buffers_;
  std::map<const std::byte*, GmBuffer*> by_host_address_;
  std::deque<GmBuffer*> freed_;
  std::map<std::uint64_t, std::int64_t> reserved_;
  std::int64_t next_address_ = kFirstGmAddress;
  Range window_{};  // empty if there is none
  std::int64_t live_bytes_ = 0;
};

}  // namespace ascsim
