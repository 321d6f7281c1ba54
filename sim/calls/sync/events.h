// The flags between a core's pipes, and who holds each id.
#pragma once

#include <optional>

#include "sim/abi/sync.h"
#include "sim/exec/operation.h"

namespace ascsim {

// Stops for a pipe of the cube unit, and for PIPE_ALL.
Pipe pipe_of(const Operation& op, pipe_t pipe);

class EventIds {
 public:
  // The flag with the lowest free id. Stops, listing the holders, if there is none.
  Flag find(const Operation& op, Pipe from, Pipe to) const;
  // `region` is the buffer that the flag guards, if any.
  void reserve(Flag flag, const char* call, Site site, std::int32_t region = -1) {
    holders_[flag.from][flag.to][flag.id] = Holder{call, site, region};
  }
  void release(Flag flag) { holders_[flag.from][flag.to][flag.id].call = nullptr; }

 private:
  struct Holder {
    const char* call = nullptr;  // null for a free id
    Site site{};
    std::int32_t region = -1;
  };
  PerPipe<PerPipe<std::array<Holder, kFlagIds>>> holders_{};
};

}  // namespace ascsim
