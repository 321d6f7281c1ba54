// The vector unit's opcodes and their traits, made from sim/isa/opcode_table.h.
#pragma once

#include <cstdint>

#include "sim/isa/opcode_table.h"

namespace ascsim {

#define ASCSIM_ENUMERATOR(name, ...) name,
enum class Opcode : std::uint8_t { ASCSIM_OPCODE_TABLE(ASCSIM_ENUMERATOR, ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

#define ASCSIM_NAME(name, ...) #name,
inline constexpr const char* kOpcodeNames[] = {ASCSIM_OPCODE_TABLE(ASCSIM_NAME, ASCSIM_NAME)};
#undef ASCSIM_NAME

inline constexpr int kOpcodeCount = sizeof(kOpcodeNames) / sizeof(kOpcodeNames[0]);

constexpr const char* name_of(Opcode opcode) { return kOpcodeNames[static_cast<int>(opcode)]; }

// The part of the 3510's vector-function engine that runs an opcode.
enum class VfUnit : std::uint8_t {
  // Each arithmetic port has one of each of these.
  add,
  multiply,
  convert,
  move,
  special,
  // A contiguous access shares its cycle of UB with one other. A wide access has UB to itself.
  load,
  store,
  wide_load,
  wide_store,
  barrier,
};

inline constexpr int kVfUnitCount = 10;

namespace op_traits {

// Each lane of the result comes from the same lane of the sources.
inline constexpr unsigned kLanewise = 1 << 0;
// Lane-wise, with one or two sources, and with no rounding mode, comparison or second result.
inline constexpr unsigned kPlain = 1 << 1 | kLanewise;
inline constexpr unsigned kReadsResult = 1 << 2;  // the destination is also a source
inline constexpr unsigned kFills = 1 << 3;        // it spreads one value, or counts from one
inline constexpr unsigned kReducesVector = 1 << 4;
inline constexpr unsigned kWritesMask = 1 << 5;  // its result is a mask register
inline constexpr unsigned kWritesNoRegister = 1 << 6;
inline constexpr unsigned kFunctionOnly = 1 << 7;  // it exists only inside a vector function
// On the 3510 too, it works directly on UB, and does not become a vector function.
inline constexpr unsigned kStreamsUb = 1 << 8;
// Its time follows VectorOp::elements, and not the number of repeats.
inline constexpr unsigned kTimedByElement = 1 << 9;

struct OpcodeRow {
  VfUnit unit;
  unsigned traits;
};

#define ASCSIM_OP_ROW(name, unit, traits) {VfUnit::unit, traits},
#define ASCSIM_CALL_ROW(name, unit, ...) {VfUnit::unit, kPlain},
inline constexpr OpcodeRow kRows[] = {ASCSIM_OPCODE_TABLE(ASCSIM_OP_ROW, ASCSIM_CALL_ROW)};
#undef ASCSIM_OP_ROW
#undef ASCSIM_CALL_ROW

}  // namespace op_traits

constexpr VfUnit unit_of(Opcode opcode) { return op_traits::kRows[static_cast<int>(opcode)].unit; }

// For example, has_trait(Opcode::add, op_traits::kLanewise).
constexpr bool has_trait(Opcode opcode, unsigned trait) {
  return (op_traits::kRows[static_cast<int>(opcode)].traits & trait) == trait;
}

}  // namespace ascsim
