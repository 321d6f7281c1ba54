#include "sim/isa/lanes/table.h"

namespace ascsim {

lanes::Table::Table(HostSimd level) : level_(level) {
  add_float_lanes(*this);
  add_integer_lanes(*this);
  add_cast_lanes(*this);
}

namespace {

template <HostSimd kLevel>
const lanes::Table& table_at() {
  static const lanes::Table table(kLevel);
  return table;
}

const lanes::Table& table_at(HostSimd level) {
  if (level == HostSimd::avx512) return table_at<HostSimd::avx512>();
  return level == HostSimd::avx2 ? table_at<HostSimd::avx2>() : table_at<HostSimd::portable>();
}

}  // namespace

HostSimd host_simd() {
#if defined(__x86_64__)
  // Every processor with AVX2 has F16C too, which not every compiler can ask about.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    return wide ? HostSimd::avx512 : HostSimd::avx2;
  }
#endif
  return HostSimd::portable;
}

LaneFunction find_lanes(Opcode opcode, DataType result, DataType source) {
  static const lanes::Table& table = table_at(host_simd());
  return table.find(opcode, result, source);
}

LaneFunction find_lanes(Opcode opcode, DataType result, DataType source, HostSimd level) {
  return table_at(level).find(opcode, result, source);
}

}  // namespace ascsim
