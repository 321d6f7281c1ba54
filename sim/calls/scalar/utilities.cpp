#include "sim/abi/utilities.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <limits>

#include "sim/abi/system.h"
#include "sim/calls/library_state.h"
#include "sim/exec/operation.h"
#include "sim/isa/convert.h"

namespace ascsim::abi {
namespace {

constexpr ControlRegister::Field kAllControlBits{0, 63};

// After the sign comes a prefix that gives the exponent's width, and then the exponent as a sign
// and a magnitude whose leading 1 is left out. The mantissa takes the remaining bits.
float decode_hifloat8(unsigned bits) {
  const unsigned body = bits & 0x7F;
  const float sign = bits == body ? 1 : -1;
  if (body == 0) return bits == 0 ? 0 : std::numeric_limits<float>::quiet_NaN();
  if (body == 0x6F) return sign * std::numeric_limits<float>::infinity();
  if (body < 0x08) return std::ldexp(sign, static_cast<int>(body) - 23);
  const int exponent_bits = body < 0x10 ? 0 : static_cast<int>(body >> 5) + 1;
  const int mantissa_bits = std::min(3, 5 - exponent_bits);
  int exponent = 0;
  if (exponent_bits > 0) {
    const unsigned top = 1U << (exponent_bits - 1);
    const unsigned field = body >> mantissa_bits;
    const auto magnitude = static_cast<int>(top | (field & (top - 1)));
    exponent = (field & top) != 0 ? -magnitude : magnitude;
  }
  const unsigned one = 1U << mantissa_bits;
  return std::ldexp(sign * static_cast<float>(one | (body & (one - 1))), exponent - mantissa_bits);
}

}  // namespace

LocalRef tensor_at(const char* call, const volatile void* pointer, Site site) {
  return perform(call, site, [&](Operation& op) {
    LocalRef ref = ref_at(op, "an operand", const_cast<const void*>(pointer));
    ref.position = static_cast<std::uint8_t>(Position::VECIN);
    return ref;
  });
}

std::int64_t pool_address(Handle pool, Site site) {
  return perform("InitBufPool", site,
                 [&](Operation& op) { return op.core.library.pools.at(op, pool).bytes.begin; });
}

bool write_to_file(const LocalRef& tensor, const char* path, Site site) {
  return perform("ToFile", site, [&](Operation& op) {
    const std::int64_t bytes = op.in_range("the size", tensor.bytes, 0, op.core.ub().size());
    const std::byte* data = peek(op, "the tensor", tensor, static_cast<int>(bytes));
    std::ofstream file(path, std::ios::binary);
    return file.write(reinterpret_cast<const char*>(data), bytes).flush().good();
  });
}

void set_system_workspace(std::uint8_t* workspace, Site site) {
  perform("SetSysWorkspace", site,
          [&](Operation& op) { op.core.library.system_workspace = workspace; });
}

std::uint8_t* get_system_workspace(Site site) {
  return perform("GetSysWorkSpacePtr", site,
                 [](Operation& op) { return op.core.library.system_workspace; });
}

std::uint64_t read_control(Site site) {
  return perform("get_ctrl", site, [](Operation& op) {
    op.issue_scalar();
    return op.core.control().get(kAllControlBits);
  });
}

void write_control(std::uint64_t bits, Site site) {
  perform("set_ctrl", site, [&](Operation& op) {
    op.core.control().set(kAllControlBits, bits);
    op.core.library.modes.set(op, kAllControlBits);
    op.issue_scalar();
  });
}

float small_float_value(std::uint8_t bits, DataType type, Site site) {
  return perform("Cast", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    op.issue_scalar();
    const bool is_pair = type == DataType::f4_e2m1 || type == DataType::f4_e1m2;
    const std::uint64_t wide = convert(is_pair ? bits & 0xF : bits, type, DataType::f32, {});
    return std::bit_cast<float>(static_cast<std::uint32_t>(wide));
  });
}

float hifloat8_value(std::uint8_t bits, Site site) {
  return perform("Cast", site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    op.issue_scalar();
    return decode_hifloat8(bits);
  });
}

void refuse_unmodelled(const char* what, Site site) { not_modelled(what, site); }

void retired_call(const char* call, Site site) {
  perform(call, site, [&](Operation& op) {
    op.stop(FindingKind::unsupported, fmt::format("{} exists only on chips older than A2", call));
  });
}

}  // namespace ascsim::abi
