// The lane functions of one level of host SIMD, by opcode and types.
#pragma once

#include "sim/isa/lanes.h"

namespace ascsim::lanes {

class Table {
 public:
  explicit Table(HostSimd level);

  HostSimd level() const { return level_; }

  LaneFunction find(Opcode opcode, DataType result, DataType source) const {
    return functions_[static_cast<int>(opcode)][static_cast<int>(result)][static_cast<int>(source)];
  }
  void add(Opcode opcode, DataType result, DataType source, LaneFunction function) {
    functions_[static_cast<int>(opcode)][static_cast<int>(result)][static_cast<int>(source)] =
        function;
  }

 private:
  HostSimd level_;
  LaneFunction functions_[kOpcodeCount][kDataTypeCount][kDataTypeCount] = {};
};

void add_float_lanes(Table& table);
void add_integer_lanes(Table& table);
void add_cast_lanes(Table& table);

}  // namespace ascsim::lanes
