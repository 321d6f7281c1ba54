// Kernels compute on the NPU's own copy of each buffer. This tracks how those copies differ from
// the platform's memory.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/machine/global_memory.h"

namespace ascsim::platform {

// For each buffer, padding included, it keeps the bytes that the memory held when last seen. A
// sector in which the NPU's copy differs from these has changed, and must be written back.
// Addresses are those of sim/isa/address_map.h.
class GmMirror {
 public:
  struct Run {
    Range bytes;
    bool changed = false;
  };

  explicit GmMirror(GlobalMemory& memory) : memory_(memory) {}

  // The sectors of live buffers that `bytes` touches, in runs that each lie in one buffer.
  std::vector<Run> runs_in(Range bytes);

  // Whether all these bytes lie in live buffers or their padding.
  bool holds(Range bytes) const;

  // ---- These take bytes of one buffer. They do nothing if it is gone.

  // Gives the bytes to write back.
  void read(std::int64_t address, std::span<std::byte> bytes);
  // The memory has taken these bytes.
  void note_written(std::int64_t address, std::span<const std::byte> bytes);
  // The memory holds these bytes. The NPU's copy takes those of each sector that has not changed.
  // They are whole sectors, or lie in one.
  void take(std::int64_t address, std::span<const std::byte> bytes);

 private:
  struct Seen {
    const std::byte* data = nullptr;  // with the name, it tells one buffer from a later one
    std::string name;
    std::vector<std::byte> bytes;
  };

  GmBuffer* live_buffer_at(std::int64_t address) const;
  std::byte* seen_bytes(const GmBuffer& buffer);
  static bool has_changed(const GmBuffer& buffer, const std::byte* seen, std::int64_t offset);

  GlobalMemory& memory_;
  std::map<std::int64_t, Seen> seen_;  // by the buffer's address
};

}  // namespace ascsim::platform
