#include "sim/abi/element_loop.h"

#include <cstring>
#include <map>
#include <tuple>
#include <vector>

#include "sim/calls/cast_modes.h"
#include "sim/calls/library_state.h"
#include "sim/calls/vector/table.h"
#include "sim/exec/operation.h"
#include "sim/exec/segment_counts.h"
#include "sim/isa/lanes.h"

namespace ascsim::abi {
namespace {

// Counts `length` operations of one kind, of which each needs the one before.
void count_chain(ScalarOperation operation, int length, Site site) {
  struct Chain {
    Segment segment{};
    std::vector<ScalarStep> steps;
  };
  using Key = std::tuple<const char*, std::uint32_t, ScalarOperation, int>;
  // Records point at the steps, so these are never freed.
  static thread_local auto& chains = *new std::map<Key, Chain>;
  Chain& chain = chains[{site.file, site.line, operation, length}];
  if (chain.steps.empty()) {
    chain.steps.assign(length, {site.file, site.line, operation, {1}});
    chain.steps.front().inputs = {};
    chain.segment.steps = chain.steps.data();
    chain.segment.step_count = length;
  }
  ascsim_count(&chain.segment, 1);
}

// The scalar unit has no functions beyond division. These are the lengths of the polynomials and
// the Newton steps that the vendor's library for Triton has in their place.
void count_arithmetic(VectorCall call, DataType type, Site site) {
  using enum ScalarOperation;
  const auto count = [&](int divisions, int others) {
    if (divisions > 0) count_chain(float_divide, divisions, site);
    if (others > 0) count_chain(floating, others, site);
  };
  if (!is_float(type)) return count_chain(call == VectorCall::Mul ? multiply : integer, 1, site);
  if (size_of(type) == 2) count_chain(convert, 2, site);
  switch (call) {
    case VectorCall::Div:
    case VectorCall::Reciprocal:
      return count(1, 0);
    case VectorCall::Exp:
      return count(0, 18);
    case VectorCall::Ln:
      return count(1, 12);
    case VectorCall::Sqrt:
      return count(3, 12);
    case VectorCall::Rsqrt:
      return count(0, 9);
    default:
      return count(0, 1);
  }
}

HeldElement apply(Opcode opcode, DataType result, DataType source, HeldElement a, HeldElement b,
                  const LaneMode& mode) {
  HeldElement found = HeldElement{0, a.unwritten_at}.also_from(b);
  find_lanes(opcode, result, source)(&found.bits, &a.bits, &b.bits, nullptr, 1, mode);
  return found;
}

std::int64_t widened(std::uint64_t bits, DataType type) {
  const int unused = 64 - bit_width_of(type);
  return is_signed_integer(type) ? static_cast<std::int64_t>(bits << unused) >> unused
                                 : static_cast<std::int64_t>(bits << unused >> unused);
}

void note_if_unwritten(Operation& op, HeldElement& element, Range bytes) {
  op.flow([&](Flow& flow) {
    if (!flow.written(bytes)) element.unwritten_at = bytes.begin;
  });
}

void pass_on_unwritten(Operation& op, const HeldElement& element, Range bytes) {
  if (element.unwritten_at == HeldElement::kWritten) return;
  op.flow([&](Flow& flow) { flow.compute(bytes, {bytes_from(element.unwritten_at, 1)}); }, true);
}

}  // namespace

HeldElement read_element(const LocalRef& from, Site site) {
  return perform("GetValue", site, [&](Operation& op) {
    const int bytes = size_of(from.type);
    HeldElement element;
    std::memcpy(&element.bits, op.use_element("the tensor", from, bytes, AccessMode::read), bytes);
    note_if_unwritten(op, element, bytes_from(from.address, bytes));
    op.issue(ScalarAccess{from.address});
    return element;
  });
}

HeldElement read_element(const GmRef& from, Site site) {
  return perform("GetValue", site, [&](Operation& op) {
    const int bytes = size_of(from.type);
    const GmOperand gm = op.use("the tensor", from, {.bytes = bytes}, AccessMode::read,
                                {.cached = true, .discarded = op.core.library.discards_loads});
    HeldElement element;
    gm.load(&element.bits, 0, bytes);
    note_if_unwritten(op, element, bytes_from(gm.address(), bytes));
    op.issue(ScalarAccess{gm.address(), Space::gm, false, true});
    return element;
  });
}

void write_element(const LocalRef& to, HeldElement element, Site site) {
  perform("SetValue", site, [&](Operation& op) {
    const int bytes = size_of(to.type);
    std::memcpy(op.use_element("the tensor", to, bytes, AccessMode::write), &element.bits, bytes);
    pass_on_unwritten(op, element, bytes_from(to.address, bytes));
    op.issue(ScalarAccess{to.address, Space::ub, true});
  });
}

void write_element(const GmRef& to, HeldElement element, Site site) {
  perform("SetValue", site, [&](Operation& op) {
    const int bytes = size_of(to.type);
    const GmOperand gm =
        op.use("the tensor", to, {.bytes = bytes}, AccessMode::write, {.cached = true});
    gm.store(0, &element.bits, bytes);
    pass_on_unwritten(op, element, bytes_from(gm.address(), bytes));
    op.issue(ScalarAccess{gm.address(), Space::gm, true, true});
  });
}

HeldElement compute_element(VectorCall call, DataType type, HeldElement a, HeldElement b,
                            Site site) {
  count_arithmetic(call, type, site);
  return apply(vector::row_of(call).opcode, type, type, a, b, {});
}

HeldElement compare_elements(Comparison comparison, DataType type, HeldElement a, HeldElement b,
                             Site site) {
  count_arithmetic(VectorCall::Compare, type, site);
  return apply(Opcode::compare, DataType::boolean, type, a, b, {.comparison = comparison});
}

HeldElement cast_element(DataType to, DataType from, CastMode mode, HeldElement element,
                         Site site) {
  if (!is_float(from)) {
    element.bits = widened(element.bits, from);
    if (!is_float(to)) return element;
    from = DataType::i64;
  }
  count_chain(ScalarOperation::convert, 1, site);
  const LaneMode lane_mode{.rounding = rounding_of(mode), .saturate_integer = true};
  // The lanes lack some pairs of types. Each of those has one step that is exact or that rounds.
  if (find_lanes(Opcode::cast, to, from) == nullptr) {
    element = apply(Opcode::cast, DataType::f32, from, element, {}, lane_mode);
    from = DataType::f32;
  }
  return apply(Opcode::cast, to, from, element, {}, lane_mode);
}

void integer_operations(int count, Site site) {
  count_chain(ScalarOperation::integer, count, site);
}

}  // namespace ascsim::abi
