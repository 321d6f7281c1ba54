// The element-wise operations: the vector call of each, and what the scalar unit does in its place.
#pragma once

#include "sim/ascendc/triton/engine/elements.h"

namespace ascsim::triton {

// The compiler's names, without their "v". The bitwise ones come last.
enum class Op : uint8_t {
  add,
  sub,
  mul,
  div,
  max,
  min,
  shl,
  shr,
  abs,
  relu,
  exp,
  ln,
  sqrt,
  rsqrt,
  rec,
  bit_and,
  bit_or,
  bit_not,
  bit_xor
};

constexpr bool is_bitwise(Op op) { return op >= Op::bit_and; }

// Every operation but bit_xor has one. With a scalar on the right, some have a second.
inline abi::Call call_of(Op op, bool with_scalar, Site site) {
  struct Named {
    abi::VectorCall id;
    const char* name;
  };
#define ASCSIM_NAMED(Name) \
  { abi::VectorCall::Name, #Name }
#define ASCSIM_ONE_FORM(Name) \
  { ASCSIM_NAMED(Name), ASCSIM_NAMED(Name) }
#define ASCSIM_TWO_FORMS(Name) \
  { ASCSIM_NAMED(Name), ASCSIM_NAMED(Name##s) }
  // clang-format off
  static constexpr Named kCalls[][2] = {
      ASCSIM_TWO_FORMS(Add), ASCSIM_ONE_FORM(Sub), ASCSIM_TWO_FORMS(Mul), ASCSIM_ONE_FORM(Div),
      ASCSIM_TWO_FORMS(Max), ASCSIM_TWO_FORMS(Min), ASCSIM_ONE_FORM(ShiftLeft),
      ASCSIM_ONE_FORM(ShiftRight), ASCSIM_ONE_FORM(Abs), ASCSIM_ONE_FORM(Relu),
      ASCSIM_ONE_FORM(Exp), ASCSIM_ONE_FORM(Ln), ASCSIM_ONE_FORM(Sqrt), ASCSIM_ONE_FORM(Rsqrt),
      ASCSIM_ONE_FORM(Reciprocal), ASCSIM_ONE_FORM(And), ASCSIM_ONE_FORM(Or), ASCSIM_ONE_FORM(Not)};
  // clang-format on
#undef ASCSIM_TWO_FORMS
#undef ASCSIM_ONE_FORM
#undef ASCSIM_NAMED
  const Named& named = kCalls[static_cast<int>(op)][with_scalar ? 1 : 0];
  return {named.id, named.name, site};
}

constexpr bool takes_scalar(Op op) { return op != Op::sub && op != Op::div && !is_bitwise(op); }

ASCSIM_ROUTINE HeldElement combine(Op op, DataType type, HeldElement a, HeldElement b, Site site) {
  // The vector unit's left shift keeps the sign bit, and the scalar unit's does not.
  if (op == Op::shl) type = size_of(type) == 2 ? DataType::u16 : DataType::u32;
  if (!is_bitwise(op)) return abi::compute_element(call_of(op, false, site).id, type, a, b, site);
  abi::integer_operations(1, site);
  const uint64_t bits = op == Op::bit_and   ? a.bits & b.bits
                        : op == Op::bit_or  ? a.bits | b.bits
                        : op == Op::bit_xor ? a.bits ^ b.bits
                                            : ~a.bits;
  return {bits, a.also_from(b).unwritten_at};
}

}  // namespace ascsim::triton
