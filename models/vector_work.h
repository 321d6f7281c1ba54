// What the model knows of vector work beyond its time: the inside of a vector function, and the
// least time that any arrangement of the same work needs. Times are in core cycles.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/chip.h"
#include "sim/isa/instruction.h"

namespace ascsim {

inline constexpr std::array kFunctionPortNames = {"arithmetic0", "arithmetic1", "load", "store"};

// For how long work holds each kind of unit. Different units may work at the same time.
using UnitCycles = std::array<double, kVfUnitCount>;

// What one call in the source did inside a vector function.
struct FunctionLine {
  Site site;
  const char* call = "";
  std::int64_t instructions = 0;
  // By how much its instructions put off the end of the function, beyond those before them.
  double cycles = 0;
  // In which the oldest waiting instruction was this line's and lacked an input, and no port was at
  // work. A cycle in which only one of two arithmetic ports was at work counts as half.
  double dependence_cycles = 0;
  double conflict_cycles = 0;
  std::int64_t spills = 0;  // stores of its results to UB, and loads of its inputs from there
};

// A call on the longest chain, and how many of the chain's instructions it gave.
struct ChainLink {
  Site site;
  const char* call = "";
  std::int64_t instructions = 0;
};

// One run of a vector function on the 3510, or the sum of several.
struct FunctionBreakdown {
  double cycles = 0;  // those of its lines, and those of its launch
  std::array<double, kFunctionPortNames.size()> port_cycles{};  // in which each was at work
  UnitCycles least_cycles{};
  std::vector<FunctionLine> lines;
  // The longest chain of instructions of which each needs the result of the one before.
  double chain_cycles = 0;
  std::vector<ChainLink> chain;

  template <class Figure>
  Figure total(Figure FunctionLine::*figure) const {
    Figure sum = 0;
    for (const FunctionLine& line : lines) sum += line.*figure;
    return sum;
  }
};

// Adds the cycles that the instruction's lanes need, without its start-up and its bank conflicts.
void add_least_cycles(UnitCycles& sum, const VectorOp& op, const Chip& chip);

}  // namespace ascsim
