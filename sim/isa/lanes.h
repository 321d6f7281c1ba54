// What each lane-wise instruction computes, on plain arrays. The same bits on every host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/isa/data_type.h"
#include "sim/isa/lane_mode.h"
#include "sim/isa/opcode.h"

namespace ascsim {

// result[i] = f(a[i], b[i], c[i]) for i < lanes. Sources that the opcode lacks are ignored.
// `result` may be exactly a source of the same element size; no array need be aligned.
// compare writes a byte, 0 or 1, for each lane (result type boolean).
// select reads such bytes from c and takes a where they are 1.
// mul_add, mul_add_relu and axpy read c in the result's type, and round once, as the 3510 does.
// mul_wide gives the whole product, in a type of twice the size.
// cast packs two 4-bit elements into a byte, the first in the low bits.
// Every NaN that arithmetic gives has all bits but the sign set, as on the device.
using LaneFunction = void (*)(void* result, const void* a, const void* b, const void* c,
                              std::size_t lanes, const LaneMode& mode);

// Null if no architecture has this combination. Which one does is for the caller to check.
LaneFunction find_lanes(Opcode opcode, DataType result, DataType source);

// The host instructions that lanes may use. Each level gives the same bits.
enum class HostSimd : std::uint8_t { portable, avx2, avx512 };

// The highest level that this host runs, which is what find_lanes takes unless told.
HostSimd host_simd();
LaneFunction find_lanes(Opcode opcode, DataType result, DataType source, HostSimd level);

}  // namespace ascsim
