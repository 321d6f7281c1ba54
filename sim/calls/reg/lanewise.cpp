// The Reg:: calls that compute each lane from the same lane of their sources.
#include <fmt/core.h>

#include "sim/calls/reg/shortcuts.h"
#include "sim/calls/type_check.h"
#include "sim/calls/vector/registers.h"
#include "sim/isa/lanes.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace vf {
namespace {

constexpr int kRefinementSteps = 4;  // assumed, for the slower algorithms of Exp, Div and the like

LaneMode rounding_mode(const RegisterCall& step, CastModes allowed) {
  const int mode = step.form.option;
  if (allowed == 0) return vector::cast_mode(step.op);
  if (mode < 8 && (allowed >> mode & 1) != 0) {
    return vector::cast_mode(step.op, static_cast<abi::CastMode>(mode));
  }
  refuse(step.op,
         fmt::format("this RoundMode from {} to {}; it takes {}", name_of(step.form.source.type),
                     name_of(step.form.result.type), offered_modes(allowed)));
}

LaneMode cast_mode(const RegisterCall& step) {
  const Form& form = step.form;
  const RegisterConversionRow& row =
      *find_conversion(Call::Cast, form.result.type, form.source.type);
  LaneMode mode = rounding_mode(step, row.roundings);
  if (form.merge == MaskMergeMode::MERGING) {
    step.op.warn(
        FindingKind::unsupported,
        "does not take MaskMergeMode::MERGING; use ZEROING, and join two results with Reg::Or");
  }
  if (!row.chooses_saturation) {
    mode.saturate_integer = true;
  } else if (form.saturation == SatMode::UNKNOWN) {
    refuse(step.op, fmt::format("SatMode::UNKNOWN from {} to {}; it takes SAT or NO_SAT",
                                name_of(row.source), name_of(row.result)));
  } else if (!step.op.core.control().saturation_is_global()) {
    mode.saturate_integer = mode.saturate_float16 = form.saturation == SatMode::SAT;
  }
  return mode;
}

// Also records the instructions that the call needs beyond its first.
LaneMode mode_of(RegisterCall& step) {
  const Form& form = step.form;
  if (form.call == Call::Cast) return cast_mode(step);
  if (form.call == Call::Truncate) return rounding_mode(step, cast_modes::kEither);
  LaneMode mode = step.function.arithmetic;
  if (form.call == Call::Compare || form.call == Call::Compares) {
    mode.comparison = form.mode<Comparison>();
  } else if (form.call == Call::MulsCast) {
    mode.rounding = Rounding::nearest_away;
  } else if (form.call == Call::Mul) {
    mode.saturate_integer = false;
  } else if (form.option != 0) {
    if (form.source.type != DataType::f32 &&
        ((form.option & kExact) != 0 || !is_float(form.source.type))) {
      refuse(step.op, fmt::format("this algorithm for {}", name_of(form.source.type)));
    }
    mode.flush_subnormals = (form.option & kKeepsSubnormals) == 0;
    step.guess(kRefinementSteps, Opcode::mul_add);
  }
  return mode;
}

void multiply_and_cast(void* result, const void* a, const void* b, const void* /*c*/,
                       std::size_t lanes, const LaneMode& mode) {
  float products[kBytes / sizeof(float)];
  find_lanes(Opcode::mul, DataType::f32, DataType::f32)(products, a, b, nullptr, lanes, mode);
  find_lanes(Opcode::cast, DataType::f16, DataType::f32)(result, products, b, b, lanes, mode);
}

// In the merging mode, the other slots of each lane keep their values, so that two casts can fill
// one register.
void write_narrow(RegisterCall& step, Register* dst, const View& units, shuffle::Slot slot,
                  const Mask& mask) {
  const int lanes = kBytes / slot.wide;
  Data spread;
  spread.rearrange(
      [&](std::byte* to, const std::byte* from) { shuffle::spread(to, from, slot, lanes); }, units);
  if (step.form.merge != MaskMergeMode::MERGING) return step.write(dst, spread, mask);
  Data chosen;
  chosen.rearrange(
      [&](std::byte* to, const std::byte* flags) {
        std::memset(to, 0, kBytes);
        for (int at = 0; at < kBytes; at += slot.wide)
          to[at + slot.position * slot.narrow] = flags[at];
      },
      mask.flags);
  step.write(dst, spread, {chosen, slot.narrow, 0, -1}, step.read(dst));
}

// The source or the result of a call. A unit is one element, or two elements in a cast of 4-bit
// elements.
struct Side {
  int size;    // of a unit
  int stride;  // the same in one register
};

// If the source and the result differ in width, the wider type determines the lanes. The layout
// then says where the narrower element lies within each lane. The mask refers to the source. If `b`
// is null, the second source is `scalar` in every lane, or there is no second source.
void apply(RegisterCall& step, Register* dst, Register* a, Register* b, const std::byte* scalar,
           Register* mask_register) {
  const Form& form = step.form;
  const Opcode opcode = step.record->opcode;
  Data scratch[3];
  View sources[3] = {step.read(a, form.source, scratch[0])};
  if (b != nullptr) sources[1] = step.read(b, form.source, scratch[1]);
  if (scalar != nullptr) sources[1] = {scalar};
  if (has_trait(opcode, op_traits::kReadsResult)) {
    sources[2] = step.read(dst, form.source, scratch[2]);
    if (form.call == Call::MulDstAdd) std::swap(sources[1], sources[2]);
  }
  const bool pairs = bit_width_of(form.source.type) == 4 || bit_width_of(form.result.type) == 4;
  const auto side_of = [&](const Element& element) {
    const int per_unit = pairs && bit_width_of(element.type) != 4 ? 2 : 1;
    return Side{element.size * per_unit, element.stride() * per_unit};
  };
  const Side in = side_of(form.source);
  const Side out = side_of(form.result);
  const int wide = std::max(in.stride, out.stride);
  const int units = kBytes / wide;
  const int ratio = wide / std::min(in.stride, out.stride);
  const int position = ratio == 1 ? 0 : static_cast<int>(form.layout);
  if (position < 0 || position >= ratio) {
    refuse(step.op, fmt::format("this RegLayout from {} to {}; it takes ZERO to {}",
                                name_of(form.source.type), name_of(form.result.type),
                                ratio == 2 ? "ONE" : "THREE"));
  }
  const Mask mask = step.mask(mask_register, wide, in.stride < wide ? position * in.size : 0);
  step.uses_only(mask.leading);
  const LaneMode mode = mode_of(step);
  if (form.source.size == 8 && form.call != Call::Cast) step.guess(1, opcode);
  // The hardware can only set masked-off lanes to zero. So merging always costs an extra move, even
  // if the mask is full.
  if (form.merge == MaskMergeMode::MERGING) step.then(Opcode::move);

  for (int i = 0; i < (b != nullptr ? 2 : 1) && in.stride < wide; ++i) {
    const auto pick = [&](std::byte* to, const std::byte* from) {
      shuffle::pick(to, from, {in.size, wide, position}, units);
    };
    sources[i] = scratch[i].rearrange(pick, sources[i]);
  }
  const LaneFunction function = opcode == Opcode::mul_cast
                                    ? multiply_and_cast
                                    : find_lanes(opcode, form.result.type, form.source.type);
  Data result;
  function(result.bytes, sources[0].bytes, sources[1].bytes, sources[2].bytes,
           pairs ? 2 * units : units, mode);
  const bool by_byte =
      opcode == Opcode::bit_and || opcode == Opcode::bit_or || opcode == Opcode::bit_xor;
  for (const View& source : sources) {
    if (source.clean) continue;
    if (by_byte) {
      shuffle::merge_flags(result.flags(), 1, source.uninit, 1, units * in.size);
    } else {
      shuffle::merge_flags(result.flags(), out.size, source.uninit, in.size, units);
    }
  }
  if (out.stride == wide) return step.write(dst, form.result, result, mask);
  write_narrow(step, dst, result, {out.size, wide, position}, mask);
}

void require_apart(const RegisterCall& step, const Register* dst, const Register* a,
                   const Register* b) {
  if (dst != a && dst != b) return;
  step.op.report(FindingKind::operand_overlap, [&] {
    return fmt::format("{} from {} to {} must not have a source as its dstReg", step.op.call,
                       name_of(step.form.source.type), name_of(step.form.result.type));
  });
}

}  // namespace
}  // namespace vf

using namespace vf;

[[gnu::flatten]] void abi::reg::compute(const Form& form, Register* dst, Register* a, Register* b,
                                        Register* mask, const Site& site) {
  if (Shortcut(form, site).compute(dst, a, b, nullptr, mask)) return;
  perform_step(form, site, [=, &form](RegisterCall& step) {
    if (form.call == Call::ExpSub && form.source.size == 2) require_apart(step, dst, a, b);
    apply(step, dst, a, b, nullptr, mask);
  });
}

[[gnu::flatten]] void abi::reg::compute_with_scalar(const Form& form, Register* dst, Register* a,
                                                    std::uint64_t scalar, Register* mask,
                                                    const Site& site) {
  const bool shifts = form.call == Call::ShiftLefts || form.call == Call::ShiftRights;
  alignas(64) std::byte lanes[kPairBytes];
  shuffle::fill(lanes, shifts ? std::min<std::uint64_t>(scalar, 64) : scalar, form.source.size,
                form.source.lanes());
  const bool is_valid = !shifts || scalar <= INT16_MAX;
  if (is_valid && Shortcut(form, site).compute(dst, a, nullptr, lanes, mask)) return;
  perform_step(form, site, [&](RegisterCall& step) {
    if (form.call == Call::MulsCast) require_apart(step, dst, a, nullptr);
    if (shifts) step.op.in_range("the distance", static_cast<std::int64_t>(scalar), 0, INT16_MAX);
    step.note_scalar(lanes);
    apply(step, dst, a, nullptr, lanes, mask);
  });
}

}  // namespace ascsim
