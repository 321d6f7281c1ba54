// The values of ORIG_DTYPE_<argument>.
//
// Kernels test them with #if, so they are macros, and there the enumerator DT_FLOAT counts as 0.
// Host code in the same file writes ge::DT_INT8;
// python/ascsim/_toolchain/rewriting/builtin_names.py then removes the qualifier.
#pragma once

namespace ascsim::element_codes {

enum DataType : int { DT_FLOAT };

constexpr DataType operator+(DataType first, int steps) {
  return static_cast<DataType>(static_cast<int>(first) + steps);
}

}  // namespace ascsim::element_codes

using ascsim::element_codes::DT_FLOAT;

#define DT_FLOAT16 (DT_FLOAT + 1)
#define DT_INT8 (DT_FLOAT + 2)
#define DT_INT32 (DT_FLOAT + 3)
#define DT_UINT8 (DT_FLOAT + 4)
#define DT_INT16 (DT_FLOAT + 6)
#define DT_UINT16 (DT_FLOAT + 7)
#define DT_UINT32 (DT_FLOAT + 8)
#define DT_INT64 (DT_FLOAT + 9)
#define DT_UINT64 (DT_FLOAT + 10)
#define DT_DOUBLE (DT_FLOAT + 11)
#define DT_BOOL (DT_FLOAT + 12)
#define DT_STRING (DT_FLOAT + 13)
#define DT_COMPLEX64 (DT_FLOAT + 16)
#define DT_COMPLEX128 (DT_FLOAT + 17)
#define DT_QINT8 (DT_FLOAT + 18)
#define DT_QINT16 (DT_FLOAT + 19)
#define DT_QINT32 (DT_FLOAT + 20)
#define DT_QUINT8 (DT_FLOAT + 21)
#define DT_QUINT16 (DT_FLOAT + 22)
#define DT_BF16 (DT_FLOAT + 27)
#define DT_UNDEFINED (DT_FLOAT + 28)
#define DT_INT4 (DT_FLOAT + 29)
#define DT_UINT1 (DT_FLOAT + 30)
#define DT_INT2 (DT_FLOAT + 31)
#define DT_UINT2 (DT_FLOAT + 32)
#define DT_COMPLEX32 (DT_FLOAT + 33)
#define DT_HIFLOAT8 (DT_FLOAT + 34)
#define DT_FLOAT8_E5M2 (DT_FLOAT + 35)
#define DT_FLOAT8_E4M3FN (DT_FLOAT + 36)
#define DT_FLOAT8_E8M0 (DT_FLOAT + 37)
#define DT_FLOAT4_E2M1 (DT_FLOAT + 40)
#define DT_FLOAT4_E1M2 (DT_FLOAT + 41)
