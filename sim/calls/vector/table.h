// What each memory-based vector call computes, and on which types each architecture has it.
#pragma once

#include <span>

#include "sim/calls/cast_modes.h"
#include "sim/isa/arch.h"
#include "sim/isa/data_type.h"
#include "sim/isa/opcode.h"

namespace ascsim {
class Operation;
}

namespace ascsim::vector {

struct CallRow {
  abi::VectorCall id;
  const char* name;
  Opcode opcode;
  // The types for which the result has the same type as the sources, or is a mask.
  TypeSet on_2201;
  TypeSet on_3510;
  const char* other_names = "";

  constexpr TypeSet on(Arch arch) const { return arch == Arch::dav_2201 ? on_2201 : on_3510; }
};

// A call whose result may differ in type from its sources.
struct ConversionRow {
  abi::VectorCall id;
  DataType source;
  DataType result;
  CastModes on_2201;
  CastModes on_3510;

  constexpr CastModes on(Arch arch) const { return arch == Arch::dav_2201 ? on_2201 : on_3510; }
};

std::span<const CallRow> call_rows();
std::span<const ConversionRow> conversion_rows();
const CallRow& row_of(abi::VectorCall id);
// Null if no architecture has it.
const ConversionRow* find_conversion(abi::VectorCall id, DataType result, DataType source);

// Each stops the launch with `unsupported` unless the architecture has the call for these types.
void require_type(const Operation& op, abi::VectorCall id, DataType type);
void require_types(const Operation& op, abi::VectorCall id, DataType result, DataType source,
                   abi::CastMode mode = abi::CastMode::none);
// Most calls take 8- and 64-bit types in their count form only.
void require_form(const Operation& op, const abi::Extent& extent, DataType type);

}  // namespace ascsim::vector
