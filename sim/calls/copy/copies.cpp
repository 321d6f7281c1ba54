// DataCopy and DataCopyPad: their fields, units and modes.
#include "sim/abi/copies.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/abi/cube_loads.h"
#include "sim/calls/copy/transfer.h"
#include "sim/calls/cube/l1_copies.h"
#include "sim/calls/library_state.h"
#include "sim/calls/type_check.h"
#include "sim/calls/vector/stream.h"
#include "sim/check/overlap.h"

namespace ascsim::abi {
namespace {

using Form = Bursts::Form;

bool moves_whole_blocks(Form form) { return form == Form::count || form == Form::blocks; }

const char* call_of(Form form) { return moves_whole_blocks(form) ? "DataCopy" : "DataCopyPad"; }

// The fields as the device sees them, with the length in bytes.
Bursts narrowed(const Operation& op, Bursts given, DataType type, bool gm_is_source) {
  Bursts bursts = given;
  if (given.form == Form::count) {
    op.in_range("the count in bytes", given.length, 0, UINT32_MAX);
    bursts.length -= given.length % kBlockBytes;
    if (bursts.length != given.length) {
      op.report(FindingKind::copy_rounds_down, [&] {
        return fmt::format(
            "DataCopy moves whole 32-byte blocks: {} bytes requested, {} moved; use "
            "DataCopyPad for an exact count",
            given.length, bursts.length);
      });
    }
    return bursts;
  }
  bursts.count = op.narrow<std::uint16_t>("blockCount", given.count, "split the copy", 12);
  const bool has_gaps = bursts.count > 1;
  if (given.form == Form::blocks || given.form == Form::narrow_bytes) {
    const char* advice = "use the 32-bit fields of DataCopyExtParams, or split the copy";
    bursts.length = op.narrow<std::uint16_t>("blockLen", given.length, advice) *
                    (given.form == Form::blocks ? kBlockBytes : 1);
    bursts.source_gap = has_gaps ? op.narrow<std::uint16_t>("srcGap", given.source_gap, advice) : 0;
    bursts.destination_gap =
        has_gaps ? op.narrow<std::uint16_t>("dstGap", given.destination_gap, advice) : 0;
  } else {
    bursts.length = op.narrow<std::uint32_t>("blockLen", given.length, "split the copy", 21);
    const auto gap = [&](const char* name, std::int64_t value, bool in_gm, std::int64_t least) {
      if (!has_gaps) return std::int64_t{0};
      if (op.arch() == Arch::dav_2201) return std::int64_t{op.narrow<std::uint32_t>(name, value)};
      return in_gm ? op.in_range(name, value, least, (std::int64_t{1} << 40) - 1)
                   : op.narrow<std::uint16_t>(name, value);
    };
    bursts.source_gap = gap("srcStride", given.source_gap, gm_is_source, -bursts.length);
    bursts.destination_gap = gap("dstStride", given.destination_gap, !gm_is_source, 0);
  }
  if (given.form == Form::compact) op.require(Arch::dav_3510, "PaddingMode::Compact");
  if (bursts.length % size_of(type) != 0) {
    op.report(FindingKind::invalid_argument, [&] {
      return fmt::format(
          "DataCopyPad: blockLen is in bytes; {} is not a whole number of {} elements",
          bursts.length, name_of(type));
    });
  }
  return bursts;
}

// `padding` is the bytes that surround each burst in UB.
BurstShape shape_of(const Bursts& bursts, DataType type, bool gm_is_source, std::int64_t padding) {
  const std::int64_t gm_gap = gm_is_source ? bursts.source_gap : bursts.destination_gap;
  const std::int64_t ub_gap = gm_is_source ? bursts.destination_gap : bursts.source_gap;
  const bool in_blocks = moves_whole_blocks(bursts.form);
  return {
      .count = bursts.count,
      .bytes = bursts.length,
      .gm_stride = bursts.length + gm_gap * (in_blocks ? kBlockBytes : 1),
      .local_stride = bursts.form == Form::compact
                          ? bursts.length
                          : round_up(bursts.length + padding, kBlockBytes) + ub_gap * kBlockBytes,
      .gm_alignment = in_blocks ? size_of(type) : 1};
}

BurstFill fill_of(const Operation& op, const Bursts& bursts, const Padding& padding,
                  DataType type) {
  if (moves_whole_blocks(bursts.form)) return {};
  const int size = size_of(type);
  BurstFill fill{.last_only = bursts.form == Form::compact};
  if (!fill.last_only) {
    fill.left = op.in_range("leftPadding", padding.left, 0, kBlockBytes / size) * size;
    fill.right = op.in_range("rightPadding", padding.right, 0, kBlockBytes / size) * size;
  }
  const bool has_pads = padding.left != 0 || padding.right != 0;
  const std::optional<std::uint64_t> value =
      padding.has_value ? padding.value : op.core.state.copy.pad_value;
  if (padding.has_value && size == 8 && padding.value != 0) {
    op.stop(FindingKind::unsupported, "DataCopyPad: paddingValue must be 0 for a 64-bit type");
  }
  if (!has_pads && !fill.last_only) {
    fill.with = BurstFill::With::first_element;
  } else if (value) {
    fill.with = BurstFill::With::value;
    fill.value = *value;
  }
  const std::int64_t used =
      fill.left + bursts.length * (fill.last_only ? bursts.count : 1) + fill.right;
  fill.right += round_up(used, kBlockBytes) - used;
  return fill;
}

// Calls step(source offset, destination offset) for each pass of SetLoopModePara's loops.
template <class Step>
void for_each_pass(const Operation& op, bool to_ub, BurstShape& shape, Step step) {
  if (op.arch() == Arch::dav_2201 || op.core.state.cube) return step(0, 0);
  const auto [inner, outer] = op.core.state.copy.loops[to_ub ? 1 : 0];
  for (std::int64_t j = 0; j < outer.count; ++j) {
    for (std::int64_t i = 0; i < inner.count; ++i) {
      step(j * outer.source_stride + i * inner.source_stride,
           j * outer.destination_stride + i * inner.destination_stride);
      shape.continued = true;
    }
  }
}

void check_loop_alignment(const Operation& op, bool to_ub, const GmRef& gm) {
  const auto [inner, outer] = op.core.state.copy.loops[to_ub ? 1 : 0];
  if (inner.count * outer.count <= 1 || peek(op, "GM", gm, 0).address() % kBlockBytes == 0) return;
  op.warn(FindingKind::misaligned, "in loop mode needs its GM address aligned to 32 bytes");
}

// A copy towards higher addresses may read what it has written. Here it never does.
void warn_of_overlap(const Operation& op, const Footprint& to, const Footprint& from) {
  const Range shared = check::first_overlap(to, from);
  if (shared.empty()) return;
  const auto message = [&] {
    return fmt::format("DataCopy: dst and src share {}, which a device may write before it reads",
                       op.core.describe(shared));
  };
  op.report(FindingKind::operand_overlap, message, {}, Severity::warning);
}

void check_l1_route(const Operation& op, const LocalRef& ref, Form form, bool to_l1) {
  require_own_memory(op, ref.space);
  ascsim::cube::require_space(op, to_l1 ? "dst" : "src", ref, {Space::ub, Space::l1});
  if (!to_l1) op.require(Arch::dav_2201, "the path from L1 to GM");
  if (moves_whole_blocks(form)) return;
  if (!to_l1) op.stop(FindingKind::unsupported, "DataCopyPad cannot read L1; use DataCopy");
  op.require(Arch::dav_3510, "DataCopyPad into L1");
}

}  // namespace

void copy(const LocalRef& to, const GmRef& from, const Bursts& given, const Padding& padding,
          Site site) {
  perform(call_of(given.form), site, [&](Operation& op) {
    if (to.space != Space::ub) check_l1_route(op, to, given.form, true);
    const Bursts bursts = narrowed(op, given, to.type, true);
    if (bursts.count == 0 || bursts.length == 0) return op.issue_scalar();
    if (op.arch() == Arch::dav_3510) {
      check_loop_alignment(op, true, from);
    } else if (!moves_whole_blocks(given.form) &&
               static_cast<Position>(to.position) == Position::VECCALC) {
      op.warn(FindingKind::unsupported,
              "from GM takes a VECIN or VECOUT tensor on dav-2201, and not a VECCALC one");
    }
    const BurstFill fill = fill_of(op, bursts, padding, to.type);
    BurstShape shape = shape_of(bursts, to.type, true, fill.left + fill.right);
    for_each_pass(op, true, shape, [&](std::int64_t source, std::int64_t destination) {
      transfer_in(op, to.advanced(destination), from.advanced(source), shape, fill);
    });
  });
}

void copy(const GmRef& to, const LocalRef& from, const Bursts& given, Site site) {
  perform(call_of(given.form), site, [&](Operation& op) {
    require_own_memory(op, from.space);
    if (from.space != Space::ub) check_l1_route(op, from, given.form, false);
    const Bursts bursts = narrowed(op, given, from.type, false);
    if (bursts.count == 0 || bursts.length == 0) return op.issue_scalar();
    if (op.arch() == Arch::dav_3510) check_loop_alignment(op, false, to);
    BurstShape shape = shape_of(bursts, from.type, false, 0);
    for_each_pass(op, false, shape, [&](std::int64_t source, std::int64_t destination) {
      transfer_out(op, to.advanced(destination), from.advanced(source), shape);
    });
  });
}

void copy(const LocalRef& to, const LocalRef& from, const Bursts& given, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    const Bursts bursts = narrowed(op, given, from.type, false);
    if (bursts.count == 0 || bursts.length == 0) return op.issue_scalar();
    if (to.space != Space::ub || from.space != Space::ub) {
      return ascsim::cube::copy_between_memories(op, to, from, bursts);
    }
    if (size_of(to.type) != size_of(from.type)) {
      op.stop(FindingKind::unsupported, "DataCopy converts only from L1 to BT; use Cast");
    }
    const Steps reads{bursts.count, bursts.length + bursts.source_gap * kBlockBytes};
    const Steps writes{bursts.count, bursts.length + bursts.destination_gap * kBlockBytes};
    op.on(Pipe::vector);
    const std::byte* source = op.read("src", from, {0, bursts.length, reads});
    std::byte* destination = op.write("dst", to, {0, bursts.length, writes});
    if (to.address > from.address) {
      warn_of_overlap(op, {to.address, bursts.length, writes},
                      {from.address, bursts.length, reads});
    }
    op.flow([&](Flow& flow) {
      for (std::int64_t i = 0; i < bursts.count; ++i) {
        flow.copy(to.address + i * writes.stride, from.address + i * reads.stride, bursts.length);
      }
    });
    for (std::int64_t i = 0; i < bursts.count; ++i) {
      std::memmove(destination + i * writes.stride, source + i * reads.stride, bursts.length);
    }
    const std::int64_t repeats = bursts.count * ceil_div(bursts.length, kVectorBytes);
    VectorOp record =
        vector::dense_record(Opcode::copy_ub, from.type, repeats, to.address, from.address);
    record.result_type = to.type;
    op.issue(record);
  });
}

void cube::copy_to_ub(const LocalRef& to, const LocalRef& from, const Bursts& given, int sub_block,
                      Site site) {
  perform("DataCopyL1ToUB", site, [&](Operation& op) {
    const Bursts bursts = narrowed(op, given, from.type, false);
    if (bursts.count == 0 || bursts.length == 0) return op.issue_scalar();
    ascsim::cube::copy_l1_to_ub(op, to, from, bursts, sub_block);
  });
}

void set_pad_value(std::uint64_t value, Site site) {
  perform("SetPadValue", site, [&](Operation& op) {
    op.core.state.copy.pad_value = value;
    op.issue_scalar();
  });
}

void set_copy_loops(const char* call, bool to_ub, CopyLoop inner, CopyLoop outer, Site site) {
  perform(call, site, [&](Operation& op) {
    op.require(Arch::dav_3510);
    constexpr std::int64_t kShort = (1 << 21) - 1;
    constexpr std::int64_t kLong = (std::int64_t{1} << 40) - 1;
    for (const CopyLoop& loop : {inner, outer}) {
      op.in_range("a loop size", loop.count, 0, kShort);
      op.in_range("a source stride", loop.source_stride, 0, to_ub ? kLong : kShort);
      op.in_range("a destination stride", loop.destination_stride, 0, to_ub ? kShort : kLong);
    }
    op.core.state.copy.loops[to_ub ? 1 : 0] = {inner, outer};
    op.core.library.modes.set(op, to_ub ? Mode::loops_to_ub : Mode::loops_to_gm);
    op.issue_scalar();
  });
}

void set_atomic(const char* call, AtomicCopy operation, DataType type, Site site) {
  perform(call, site, [&](Operation& op) {
    using enum DataType;
    ControlRegister& control = op.core.control();
    if (operation == AtomicCopy::none) {
      control.set(ControlRegister::kAtomicType, 0);
    } else {
      require_type(op, type, TypeSet(i8, i16, i32, f16, bf16, f32));
      control.set(ControlRegister::kAtomicType,
                  std::ranges::find(kAtomicTypes, type) - kAtomicTypes);
    }
    if (operation != AtomicCopy::unchanged && operation != AtomicCopy::none) {
      control.set(ControlRegister::kAtomicOperation, static_cast<std::uint64_t>(operation));
    }
    op.core.library.modes.set(op, Mode::atomics);
    op.issue_scalar();
  });
}

}  // namespace ascsim::abi
