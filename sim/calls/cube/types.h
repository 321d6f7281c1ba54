// The element types that the cube's calls take on each architecture.
#pragma once

#include "sim/abi/cube_sums.h"
#include "sim/calls/type_check.h"
#include "sim/calls/type_sets.h"

namespace ascsim::cube {

// The two matrices of an Mmad have one type, except that the 8-bit floats may be mixed.
constexpr TypeSet factor_types(Arch arch) {
  using enum DataType;
  return TypeSet(i8, f16, bf16, f32) |
         (arch == Arch::dav_2201 ? TypeSet(i4) : TypeSet(f8_e4m3, f8_e5m2));
}

constexpr DataType sum_type_of(DataType factor) {
  return is_signed_integer(factor) ? DataType::i32 : DataType::f32;
}

// `other` stands for the 950's hifloat8_t and fp8_e8m0_t.
inline void require_loadable(const Operation& op, DataType type) {
  using namespace type_sets;
  const TypeSet narrow = op.arch() == Arch::dav_2201 ? TypeSet(i4) : kTinyFloats | TypeSet(other);
  require_type(op, type, kWords | kInt8 | narrow);
}

struct QuantisationRow {
  enum class Scales : std::uint8_t { none, one, by_column };

  const char* name;
  DataType source;
  DataType result;  // int8_t also stands for uint8_t
  Scales scales = Scales::none;
};

// By QuantMode_t. NoQuant keeps either type of sum.
#define ASCSIM_ROWS(name, source, result)                                    \
  {#name, DataType::source, DataType::result, QuantisationRow::Scales::one}, \
      {"V" #name, DataType::source, DataType::result, QuantisationRow::Scales::by_column},
inline constexpr QuantisationRow kQuantisations[] = {{"NoQuant", DataType::f32, DataType::f32},
                                                     {"F322F16", DataType::f32, DataType::f16},
                                                     {"F322BF16", DataType::f32, DataType::bf16},
                                                     ASCSIM_SCALED_MODES(ASCSIM_ROWS)};
#undef ASCSIM_ROWS

constexpr QuantMode_t last_quantisation(Arch arch) {
  return arch == Arch::dav_2201 ? VREQ8 : VQF322F32_PRE;
}

}  // namespace ascsim::cube
