// One operand's use of memory, as the listeners of a launch see it.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/isa/footprint.h"
#include "sim/isa/opcode.h"
#include "sim/isa/pipe.h"
#include "sim/isa/site.h"

namespace ascsim {

// A signal is a word, which a copy pads to a block or a line. One poll may read every core's.
inline constexpr std::int64_t kLargestSignal = kScalarCacheLineBytes;
inline constexpr std::int64_t kLargestPoll = 4096;

enum class AccessMode : std::uint8_t {
  read,
  write,
  atomic,  // reads and writes, but does not race with an atomic access that commutes
};

struct Access {
  const char* call = "";  // the API call's name, never freed
  Site site{};
  Pipe pipe = Pipe::scalar;
  Space space = Space::ub;
  AccessMode mode = AccessMode::read;
  Footprint footprint{};  // in the addresses of sim/isa/address_map.h
  // Scalar accesses to GM: whether it goes through the core's data cache, which is not coherent.
  bool cached = false;
  // Inside a vector function: the register loaded or stored. It only identifies; never read it.
  const void* vector_register = nullptr;
  // A GM access that is known to send or poll a signal, as in IBSet and IBWait. It does not race
  // with the other side, and a read orders its block after what came before the write it sees.
  bool signal = false;
  // A read of GM that no block can write, so that nothing races with it.
  bool constant = false;
  // Of an atomic copy: add, max or min. Different ones do not commute.
  std::optional<Opcode> combination{};
  std::int64_t gm_buffer = 0;  // the address of the GM buffer that holds the bytes
  bool in_order = false;       // the hardware orders it after the earlier work of its own pipe
  int owner = -1;  // the core that has this local memory, if it is another core of the group
};

}  // namespace ascsim
