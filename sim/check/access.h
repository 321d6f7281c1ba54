// One operand's use of memory, as the listeners of a launch see it.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/isa/footprint.h"
#include "sim/isa/opcode.h"
#include "sim/isa/pipe.h"
#include "sim/isa/site.h"

namespace ascsim {

// The largest accesses that can be a signal or a poll. A signal is one word, but a copy pads it to
// a data block or a cache line. A single poll may read the signals of all cores.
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
  // Whether a scalar access to GM goes through the core's data cache, which is not coherent.
  bool cached = false;
  // Inside a vector function, the register that is loaded or stored. The pointer only identifies
  // the register, and must not be dereferenced.
  const void* vector_register = nullptr;
  // Whether this GM access is known to send or poll a signal, as in IBSet and IBWait. Such accesses
  // do not race with each other. A read orders its block after the work that preceded the write
  // which it sees.
  bool signal = false;
  // A read of GM that no block can write, so that nothing races with it.
  bool constant = false;
  // The operation of an atomic copy: add, max or min. Different operations do not commute.
  std::optional<Opcode> combination{};
  std::int64_t gm_buffer = 0;  // the address of the GM buffer that holds the bytes
  bool in_order = false;       // the hardware orders it after the earlier work of its own pipe
  int owner = -1;  // the core whose local memory this is, or -1 if it is the accessing core
};

}  // namespace ascsim
