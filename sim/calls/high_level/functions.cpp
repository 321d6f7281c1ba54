// Sigmoid and the rounding family.
#include "sim/calls/high_level/operand_rules.h"
#include "sim/calls/high_level/sequence.h"
#include "sim/calls/vector/overlap.h"

namespace ascsim {
namespace {

abi::CastMode rounding_of(abi::VectorCall id) {
  using enum abi::VectorCall;
  if (id == Floor) return abi::CastMode::floor;
  if (id == Ceil) return abi::CastMode::ceil;
  return id == Round || id == Rint ? abi::CastMode::rint : abi::CastMode::trunc;
}

}  // namespace

void abi::apply_function(const Call& call, const LocalRef& dst, const LocalRef& src,
                         std::int64_t count) {
  perform(call.name, call.site, [&](Operation& op) {
    using namespace vector;
    using enum VectorCall;
    const DataType type = src.type;
    Sequence sequence(op, call.id, type);
    const std::int64_t bytes = op.in_range("count", count, 0, INT32_MAX) * size_of(type);
    if (dst.address != src.address || call.id == Frac) {
      check_apart(op, "dst", bytes_from(dst.address, bytes), "src", bytes_from(src.address, bytes));
    } else if (call.id != Trunc && call.id != Round) {
      warn_of_work_in_place(op);
    }

    if (call.id == Sigmoid) {
      sequence.lanewise(Mul, dst, tensor(src), scalar(-1, type), count);
      sequence.lanewise(Exp, dst, tensor(dst), {}, count);
      sequence.lanewise(Add, dst, tensor(dst), scalar(1, type), count);
      return sequence.lanewise(Div, dst, scalar(1, type), tensor(dst), count);
    }
    sequence.lanewise(Truncate, dst, tensor(src), {}, count, rounding_of(call.id));
    if (call.id == Frac) sequence.lanewise(Sub, dst, tensor(src), tensor(dst), count);
  });
}

}  // namespace ascsim
