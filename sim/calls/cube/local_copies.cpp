// DataCopy from L1 to BT and FB, and the 950's copies between L1 and UB.
#include <fmt/core.h>

#include <cstring>

#include "sim/calls/copy/transfer.h"
#include "sim/calls/cube/l1_copies.h"
#include "sim/calls/type_check.h"
#include "sim/exec/partner_memory.h"
#include "sim/isa/lanes.h"

namespace ascsim::cube {
namespace {

using abi::Bursts;
using abi::LocalRef;

// In bytes; strides run from start to start.
struct LocalBursts {
  std::int64_t count;
  std::int64_t bytes;  // of each, in the source
  std::int64_t source_stride;
  std::int64_t destination_stride;
  std::int64_t alignment = kBlockBytes;  // of the destination
  int growth = 1;                        // 2 if 16-bit floats become floats
};

LocalBursts in_blocks(const Bursts& bursts) {
  return {bursts.count, bursts.length, bursts.length + bursts.source_gap * kBlockBytes,
          bursts.length + bursts.destination_gap * kBlockBytes};
}

// Where blockLen counts `unit` bytes.
std::int64_t length_of(const Bursts& bursts, std::int64_t unit) {
  return bursts.form == Bursts::Form::count ? bursts.length : bursts.length / kBlockBytes * unit;
}

LocalTransfer move_bursts(Operation& op, const LocalRef& to, const LocalRef& from,
                          const LocalBursts& bursts) {
  const std::byte* const source =
      op.read("src", from, {0, bursts.bytes, {bursts.count, bursts.source_stride}});
  std::byte* const destination = op.write(
      "dst", to, {0, bursts.growth * bursts.bytes, {bursts.count, bursts.destination_stride}},
      bursts.alignment);
  const int bits = bursts.growth == 1 ? 8 : 16;
  op.flow([&](Flow& flow) {
    for (std::int64_t i = 0; i < bursts.count; ++i) {
      flow.lanes({address_of(to) + i * bursts.destination_stride, bursts.growth * bits},
                 {{address_of(from) + i * bursts.source_stride, bits}}, 8 * bursts.bytes / bits);
    }
  });
  for (std::int64_t i = 0; i < bursts.count; ++i) {
    std::byte* const out = destination + i * bursts.destination_stride;
    const std::byte* const in = source + i * bursts.source_stride;
    if (bursts.growth == 1) {
      std::memcpy(out, in, bursts.bytes);
    } else {
      find_lanes(Opcode::cast, to.type, from.type)(out, in, nullptr, nullptr, bursts.bytes / 2, {});
    }
  }
  return {from.space, to.space, LocalTransfer::Form::plain,
          static_cast<std::uint32_t>(bursts.count * bursts.growth * bursts.bytes),
          static_cast<std::uint32_t>(bursts.count)};
}

void copy_biases(Operation& op, const LocalRef& to, const LocalRef& from, const Bursts& bursts) {
  using enum DataType;
  op.on(Pipe::mte1);
  const bool on_2201 = op.arch() == Arch::dav_2201;
  require_type(op, from.type, on_2201 ? TypeSet(f16, i32, f32) : TypeSet(f16, bf16, i32, f32));
  const DataType result = from.type == i32 ? i32 : f32;
  if (to.type != result) {
    refuse_types(op, fmt::format("{} to {} into BT", name_of(from.type), name_of(to.type)),
                 fmt::format("{} to {}", name_of(from.type), name_of(result)));
  }
  const std::int64_t unit = on_2201 ? kSumRowBytes : kBlockBytes;
  const std::int64_t bytes = length_of(bursts, unit);
  const int growth = size_of(to.type) / size_of(from.type);
  if (bursts.form != Bursts::Form::count && growth * bytes % kSumRowBytes != 0) {
    op.warn(FindingKind::invalid_argument, "into BT needs an even blockLen on the 950");
  }
  op.issue(move_bursts(op, to, from,
                       {bursts.count, bytes, bytes + bursts.source_gap * kBlockBytes,
                        growth * bytes + bursts.destination_gap * unit, kSumRowBytes, growth}));
}

// Here the two gaps run from start to start.
void copy_scales(Operation& op, const LocalRef& to, const LocalRef& from, const Bursts& bursts) {
  constexpr std::int64_t kAlignment = 128;
  op.on(Pipe::fixpipe);
  require_type(op, from.type, TypeSet(DataType::u64));
  const std::int64_t unit = op.arch() == Arch::dav_2201 ? kAlignment : kAlignment / 2;
  op.issue(move_bursts(op, to, from,
                       {bursts.count, length_of(bursts, unit), bursts.source_gap * kBlockBytes,
                        bursts.destination_gap * unit, kAlignment}));
}

}  // namespace

void begin_copy_from_ub(Operation& op, const LocalRef& to, const LocalRef& from) {
  require_space(op, "dst", to, {Space::l1});
  require_space(op, "src", from, {Space::ub});
  require_own_memory(op, Space::ub);
  if (op.arch() == Arch::dav_2201) {
    op.stop(FindingKind::not_modelled,
            "ascsim does not model DataCopy from UB to L1 on A2 and A3, where it goes through the "
            "Matmul server; copy to GM, and let the cube core load from there");
  }
  op.on(Pipe::mte3);
}

void copy_between_memories(Operation& op, const LocalRef& to, const LocalRef& from,
                           const Bursts& bursts) {
  if (from.space == Space::l1 && to.space == Space::bias) return copy_biases(op, to, from, bursts);
  if (from.space == Space::l1 && to.space == Space::scale) return copy_scales(op, to, from, bursts);
  if (from.space == Space::l1 && to.space == Space::ub) {
    return copy_l1_to_ub(op, to, from, bursts, 0);
  }
  if (from.space != Space::ub || to.space != Space::l1) {
    const bool is_load = to.space == Space::l0a || to.space == Space::l0b;
    op.stop(FindingKind::unsupported,
            fmt::format("DataCopy in this form has no path from {} to {}{}", name_of(from.space),
                        name_of(to.space),
                        from.space == Space::l0c ? "; use Fixpipe"
                        : is_load                ? "; use LoadData"
                                                 : ""));
  }
  begin_copy_from_ub(op, to, from);
  op.issue([&] {
    const PartnerMemory l1(op, Space::l1);
    return move_bursts(op, to, from, in_blocks(bursts));
  }());
}

void copy_l1_to_ub(Operation& op, const LocalRef& to, const LocalRef& from, const Bursts& bursts,
                   int sub_block) {
  op.on(Pipe::mte1);
  op.require(Arch::dav_3510, "the path from L1 to UB");
  require_space(op, "dst", to, {Space::ub});
  require_space(op, "src", from, {Space::l1});
  op.issue([&] {
    const PartnerMemory ub(op, Space::ub, sub_block);
    return move_bursts(op, to, from, in_blocks(bursts));
  }());
}

}  // namespace ascsim::cube
