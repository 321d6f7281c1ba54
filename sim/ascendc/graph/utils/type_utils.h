// The names and sizes of element types, as host code puts them in its messages.
#pragma once

#include <string>

#include "sim/ascendc/graph/tensor.h"

namespace ge {

class TypeUtils {
 public:
  static std::string DataTypeToSerialString(DataType type) {
    return ascsim::operators::element_type(type).name;
  }
  static AscendString DataTypeToAscendString(DataType type) {
    return ascsim::operators::element_type(type).name;
  }
  static std::string FormatToSerialString(Format format) {
    return format == ascsim::operators::kPlainFormat ? "ND" : "format " + std::to_string(format);
  }
  static AscendString FormatToAscendString(Format format) {
    return FormatToSerialString(format).c_str();
  }
  // A type smaller than a byte has the length 1.
  static bool GetDataTypeLength(DataType type, std::uint32_t& bytes) {
    const int bits = ascsim::operators::element_type(type).bits;
    if (bits > 0) bytes = (bits + 7) / 8;
    return bits > 0;
  }
};

}  // namespace ge
