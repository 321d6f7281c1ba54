// The pipes and memories that a core can have. sim/isa/core_kind.h says which a given core has.
#pragma once

#include <array>
#include <cstdint>

namespace ascsim {

enum class Pipe : std::uint8_t { scalar, vector, mte2, mte3, mte1, mac, fixpipe };

inline constexpr std::array kAllPipes = {Pipe::scalar, Pipe::vector, Pipe::mte2,   Pipe::mte3,
                                         Pipe::mte1,   Pipe::mac,    Pipe::fixpipe};
inline constexpr int kMaxPipes = kAllPipes.size();
// The width of a bit field that holds any pipe.
inline constexpr int kPipeBits = 32 - __builtin_clz(kMaxPipes - 1);

// The pipes of a vector core, in the order in which reports list them.
inline constexpr int kPipeCount = 4;
inline constexpr std::array<Pipe, kPipeCount> kPipes = {Pipe::scalar, Pipe::vector, Pipe::mte2,
                                                        Pipe::mte3};

// The pipes that reports list for a cube core.
inline constexpr std::array kCubePipes = {Pipe::scalar, Pipe::mte2, Pipe::mte1, Pipe::mac,
                                          Pipe::fixpipe};

constexpr int index_of(Pipe pipe) { return static_cast<int>(pipe); }

// As reports spell it.
constexpr const char* name_of(Pipe pipe) {
  return std::array{"scalar", "vector", "mte2", "mte3", "mte1", "mac", "fixpipe"}[index_of(pipe)];
}

// As a kernel spells it in PIPE_V or HardEvent::MTE2_V.
constexpr const char* event_name_of(Pipe pipe) {
  return std::array{"S", "V", "MTE2", "MTE3", "MTE1", "M", "FIX"}[index_of(pipe)];
}

// A value for each pipe. Those of the pipes that a core lacks stay unused.
template <class T>
struct PerPipe : std::array<T, kMaxPipes> {
  constexpr T& operator[](Pipe pipe) { return this->data()[index_of(pipe)]; }
  constexpr const T& operator[](Pipe pipe) const { return this->data()[index_of(pipe)]; }
};

// All cores share GM. Each of the other memories is local to one core. The bias table (BT)
// holds a row of biases for Mmad, and the scale buffer (FB) holds Fixpipe's quantisation scales.
enum class Space : std::uint8_t { ub, gm, l1, l0a, l0b, l0c, bias, scale };

inline constexpr int kSpaceCount = 8;

constexpr int index_of(Space space) { return static_cast<int>(space); }

constexpr const char* name_of(Space space) {
  return std::array{"UB", "GM", "L1", "L0A", "L0B", "L0C", "BT", "FB"}[index_of(space)];
}

// What a GM access asks of L2.
enum class CacheHint : std::uint8_t { normal, bypass, persistent };

}  // namespace ascsim
