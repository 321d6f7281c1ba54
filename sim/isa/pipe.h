// A core's pipes and the memories that they reach.
#pragma once

#include <array>
#include <cstdint>

namespace ascsim {

enum class Pipe : std::uint8_t { scalar, vector, mte2, mte3 };

inline constexpr int kPipeCount = 4;
inline constexpr std::array<Pipe, kPipeCount> kPipes = {Pipe::scalar, Pipe::vector, Pipe::mte2,
                                                        Pipe::mte3};

constexpr int index_of(Pipe pipe) { return static_cast<int>(pipe); }

// As reports spell it.
constexpr const char* name_of(Pipe pipe) {
  return std::array{"scalar", "vector", "mte2", "mte3"}[index_of(pipe)];
}

// As a kernel spells it in PIPE_V or HardEvent::MTE2_V.
constexpr const char* event_name_of(Pipe pipe) {
  return std::array{"S", "V", "MTE2", "MTE3"}[index_of(pipe)];
}

template <class T>
struct PerPipe : std::array<T, kPipeCount> {
  constexpr T& operator[](Pipe pipe) { return this->data()[index_of(pipe)]; }
  constexpr const T& operator[](Pipe pipe) const { return this->data()[index_of(pipe)]; }
};

enum class Space : std::uint8_t { ub, gm };

// What a GM access asks of L2.
enum class CacheHint : std::uint8_t { normal, bypass, persistent };

}  // namespace ascsim
