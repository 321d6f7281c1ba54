// The element types, formats and status codes of an operator's host code.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ge {

using graphStatus = std::uint32_t;
using Status = std::uint32_t;
using char_t = char;

inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
inline constexpr std::int64_t UNKNOWN_DIM = -1;
inline constexpr std::int64_t UNKNOWN_DIM_NUM = -2;

#ifdef DT_FLOAT16  // Kernel code has these names as macros.
using ascsim::element_codes::DataType;
using ascsim::element_codes::DT_FLOAT;
#else
enum DataType : int {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_STRING = 13,
  DT_DUAL_SUB_INT8 = 14,
  DT_DUAL_SUB_UINT8 = 15,
  DT_COMPLEX64 = 16,
  DT_COMPLEX128 = 17,
  DT_QINT8 = 18,
  DT_QINT16 = 19,
  DT_QINT32 = 20,
  DT_QUINT8 = 21,
  DT_QUINT16 = 22,
  DT_RESOURCE = 23,
  DT_STRING_REF = 24,
  DT_DUAL = 25,
  DT_VARIANT = 26,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_UINT1 = 30,
  DT_INT2 = 31,
  DT_UINT2 = 32,
  DT_COMPLEX32 = 33,
  DT_HIFLOAT8 = 34,
  DT_FLOAT8_E5M2 = 35,
  DT_FLOAT8_E4M3FN = 36,
  DT_FLOAT8_E8M0 = 37,
  DT_FLOAT4_E2M1 = 40,
  DT_FLOAT4_E1M2 = 41,
  DT_MAX,
};
#endif

#ifdef FORMAT_ND  // Likewise.
enum Format : int {};
#else
enum Format : int {
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
  FORMAT_NC1HWC0 = 3,
  FORMAT_FRACTAL_Z = 4,
  FORMAT_HWCN = 16,
  FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29,
  FORMAT_NCDHW = 30,
  FORMAT_DHWCN = 31,
  FORMAT_NDC1HWC0 = 32,
  FORMAT_FRACTAL_Z_3D = 33,
  FORMAT_NC = 35,
  FORMAT_RESERVED = 40,
  FORMAT_NCL = 47,
};
#endif

}  // namespace ge

namespace ascsim::operators {

// The codes are written as numbers, since their names may be macros here.
inline constexpr auto kUndefinedType = static_cast<ge::DataType>(28);
inline constexpr auto kPlainFormat = static_cast<ge::Format>(2);

struct ElementType {
  int code;
  const char* name;
  int bits;
  const char* in_kernels;  // how a kernel spells it
};

inline constexpr ElementType kElementTypes[] = {
    {0, "DT_FLOAT", 32, "float"},
    {1, "DT_FLOAT16", 16, "half"},
    {2, "DT_INT8", 8, "int8_t"},
    {3, "DT_INT32", 32, "int32_t"},
    {4, "DT_UINT8", 8, "uint8_t"},
    {6, "DT_INT16", 16, "int16_t"},
    {7, "DT_UINT16", 16, "uint16_t"},
    {8, "DT_UINT32", 32, "uint32_t"},
    {9, "DT_INT64", 64, "int64_t"},
    {10, "DT_UINT64", 64, "uint64_t"},
    {11, "DT_DOUBLE", 64, "double"},
    {12, "DT_BOOL", 8, "bool"},
    {16, "DT_COMPLEX64", 64, "complex64"},
    {17, "DT_COMPLEX128", 128, "complex128"},
    {27, "DT_BF16", 16, "bfloat16_t"},
    {29, "DT_INT4", 4, "int4b_t"},
    {30, "DT_UINT1", 1, "uint8_t"},
    {33, "DT_COMPLEX32", 32, "complex32"},
    {34, "DT_HIFLOAT8", 8, "hifloat8_t"},
    {35, "DT_FLOAT8_E5M2", 8, "fp8_e5m2_t"},
    {36, "DT_FLOAT8_E4M3FN", 8, "fp8_e4m3fn_t"},
    {37, "DT_FLOAT8_E8M0", 8, "fp8_e8m0_t"},
    {40, "DT_FLOAT4_E2M1", 4, "fp4x2_e2m1_t"},
    {41, "DT_FLOAT4_E1M2", 4, "fp4x2_e1m2_t"},
};

constexpr ElementType element_type(ge::DataType type) {
  for (const ElementType& row : kElementTypes) {
    if (row.code == type) return row;
  }
  return {type, "DT_UNDEFINED", 0, ""};
}

}  // namespace ascsim::operators

namespace ge {

inline constexpr int kDataTypeSizeBitOffset = 1000;

// In bytes. A type smaller than a byte gives kDataTypeSizeBitOffset plus its bits, and an unknown
// type gives -1.
inline int GetSizeByDataType(DataType type) {
  const int bits = ascsim::operators::element_type(type).bits;
  if (bits == 0) return -1;
  return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

inline std::int64_t GetSizeInBytes(std::int64_t elements, DataType type) {
  const int bits = ascsim::operators::element_type(type).bits;
  return bits == 0 || elements < 0 ? -1 : (elements * bits + 7) / 8;
}

inline std::int32_t GetPrimaryFormat(std::int32_t format) { return format & 0xFF; }

}  // namespace ge
