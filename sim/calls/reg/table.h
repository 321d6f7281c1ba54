// What each Reg:: call computes, and on which types the 3510 has it.
#pragma once

#include <span>
#include <string>

#include "sim/abi/reg_form.h"
#include "sim/calls/cast_modes.h"
#include "sim/isa/opcode.h"

namespace ascsim {
class Operation;
}

namespace ascsim::vf {

using namespace abi::reg;

struct RegisterCallRow {
  Call id;
  const char* name;
  Opcode opcode;
  TypeSet types;  // where the result has the sources' type, or is a mask
  const char* old_name = "";
  bool merges = false;  // it takes MaskMergeMode::MERGING
};

// A call whose result differs in type from its sources.
struct RegisterConversionRow {
  Call id;
  DataType source;
  DataType result;
  CastModes roundings = 0;  // none where the mode is ignored
  bool chooses_saturation = false;
};

extern const RegisterCallRow kCallRows[];

inline const RegisterCallRow& row_of(Call id) { return kCallRows[static_cast<int>(id)]; }
std::span<const RegisterCallRow> call_rows();
std::span<const RegisterConversionRow> conversion_rows();
// Null if there is none.
const RegisterConversionRow* find_conversion(Call id, DataType result, DataType source);

// Stops the launch unless the 3510 has the call for these types and this MaskMergeMode.
void require_form(const Operation& op, const Form& form);
// Stops with "<call> does not take <what>".
[[noreturn]] void refuse(const Operation& op, const std::string& what);

}  // namespace ascsim::vf
