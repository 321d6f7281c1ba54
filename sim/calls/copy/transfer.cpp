#include "sim/calls/copy/transfer.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/calls/library_state.h"
#include "sim/exec/placement.h"
#include "sim/isa/lanes.h"
#include "sim/isa/prefetch.h"
#include "sim/support/debugger.h"

namespace ascsim {
namespace {

constexpr std::int64_t kPrefetchBytes = 512;

constexpr const char* kPitchAdvice =
    "Each burst starts on a 32-byte block in UB; if the rows are packed there, use one burst";

Transfer record_of(const BurstShape& shape, const GmOperand& gm, std::uint8_t hint,
                   const abi::LocalRef& local, Range local_hull) {
  return {.gm_address = gm.address(),
          .gm_stride = shape.gm_stride,
          .burst_bytes = static_cast<std::uint32_t>(shape.bytes),
          .bursts = static_cast<std::uint32_t>(shape.count),
          .hint = static_cast<CacheHint>(hint),
          .continued = shape.continued,
          .local = local.space,
          .local_address = static_cast<std::uint32_t>(local.address + local_hull.begin),
          .local_bytes = static_cast<std::uint32_t>(local_hull.size())};
}

void fill_with(std::byte* to, std::int64_t bytes, std::uint64_t element, int element_bytes) {
  for (std::int64_t at = 0; at < bytes; ++at) {
    to[at] = static_cast<std::byte>(element >> 8 * (at & (element_bytes - 1)));
  }
}

// The device adds in the type that CTRL names, whatever the tensor's is.
void check_atomic_type(const Operation& op, DataType held) {
  const DataType type = kAtomicTypes[op.core.control().get(ControlRegister::kAtomicType)];
  if (type == held || (!is_float(type) && !is_float(held))) return;
  const auto message = [&] {
    return fmt::format("{} moves {}, but atomics are on for {}; set them again, or turn them off",
                       op.call, name_of(held), name_of(type));
  };
  op.report(FindingKind::invalid_argument, message, {}, Severity::warning);
}

Opcode atomic_opcode(const ControlRegister& control) {
  constexpr Opcode kOpcodes[] = {Opcode::add, Opcode::max, Opcode::min, Opcode::add};
  return kOpcodes[control.get(ControlRegister::kAtomicOperation)];
}

void store_atomically(const Operation& op, const GmOperand& gm, std::int64_t offset,
                      const std::byte* from, std::int64_t bytes) {
  const ControlRegister& control = op.core.control();
  const DataType type = kAtomicTypes[control.get(ControlRegister::kAtomicType)];
  const LaneFunction combine = find_lanes(atomic_opcode(control), type, type);
  if (combine == nullptr) op.stop(FindingKind::invalid_argument, "CTRL names no atomic type");
  std::byte held[1024];
  for (std::int64_t at = 0; at < bytes; at += sizeof held) {
    const std::int64_t piece = std::min<std::int64_t>(sizeof held, bytes - at);
    gm.load(held, offset + at, piece);
    combine(held, held, from + at, nullptr, piece / size_of(type),
            {.saturate_float16 = control.saturates_float16(),
             .spares_bfloat16 = op.arch() == Arch::dav_3510});
    gm.store(offset + at, held, piece);
  }
}

// Whether GM already holds what the bursts from `ub` would write to these simulated addresses.
bool holds_already(const GmOperand& gm, const BurstShape& shape, const std::byte* ub, Range bytes) {
  std::vector<std::byte> held;
  for (std::int64_t burst = 0; burst < shape.count; ++burst) {
    const std::int64_t start = gm.address() + burst * shape.gm_stride;
    const Range common = bytes & Range{start, start + shape.bytes};
    if (common.empty()) continue;
    held.resize(common.size());
    gm.load(held.data(), common.begin - gm.address(), common.size());
    const std::byte* data = ub + burst * shape.local_stride + (common.begin - start);
    if (std::memcmp(held.data(), data, held.size()) != 0) return false;
  }
  return true;
}

// Where the bursts start on the host, if the host may copy them later; otherwise null. A write to
// that source must complete the load first, and only clang's hooks show every write. A debugger
// reads UB without asking.
const std::byte* deferrable_source(Core& core, const GmOperand& gm, const BurstShape& shape) {
  if (!core.ub().defers_loads() || core.memory_owners[index_of(Space::ub)] >= 0) return nullptr;
  if ((gm.buffer().writable && !core.launch().times_pointers) || is_debugged()) return nullptr;
  return gm.in_place(Footprint{0, shape.bytes, {shape.count, shape.gm_stride}}.hull());
}

void defer_bursts(LocalMemory& ub, std::int64_t to, const std::byte* from, const BurstShape& shape,
                  bool changeable) {
  for (std::int64_t burst = 0; burst < shape.count; ++burst) {
    ub.defer_load({bytes_from(to + burst * shape.local_stride, shape.bytes),
                   from + burst * shape.gm_stride, changeable});
  }
}

// Null unless the bursts may be written later, and in any order. Every later access to them must
// then be seen, as for a load, and nothing may be watching their values.
DeferredStores* deferred_stores_for(const Core& core, const BurstShape& shape) {
  const bool are_apart = shape.count == 1 || shape.gm_stride >= shape.bytes;
  const bool is_unobserved = core.launch().times_pointers && !core.stream.wants_data_flow();
  return are_apart && is_unobserved ? core.launch().options.deferred_stores : nullptr;
}

// The bytes of padding after a burst.
std::int64_t right_of(std::int64_t burst, const BurstShape& shape, const BurstFill& fill) {
  return fill.last_only && burst + 1 < shape.count ? 0 : fill.right;
}

void load_bursts(std::byte* to, const GmOperand& gm, const BurstShape& shape, const BurstFill& fill,
                 int element_bytes) {
  for (std::int64_t burst = 0; burst < shape.count; ++burst) {
    std::byte* data = to + burst * shape.local_stride + fill.left;
    gm.load(data, burst * shape.gm_stride, shape.bytes);
    if (fill.left + fill.right == 0) continue;
    std::uint64_t element = fill.with == BurstFill::With::value ? fill.value : ~std::uint64_t{0};
    if (fill.with == BurstFill::With::first_element) std::memcpy(&element, data, element_bytes);
    fill_with(data - fill.left, fill.left, element, element_bytes);
    fill_with(data + shape.bytes, right_of(burst, shape, fill), element, element_bytes);
  }
}

}  // namespace

GmStore::GmStore(Operation& op, DataType type, std::int64_t bytes, std::int64_t alignment)
    : op_(op), options_{.alignment = alignment} {
  op.core.library.modes.rely_on(op, Mode::atomics);
  if (op.core.control().get(ControlRegister::kAtomicType) != 0) {
    check_atomic_type(op, type);
    options_.combination = atomic_opcode(op.core.control());
  }
  op.core.scheduler().before_copy_to_gm(op.core, bytes, is_atomic());
}

void GmStore::write(const GmOperand& gm, std::int64_t offset, const std::byte* from,
                    std::int64_t bytes) const {
  is_atomic() ? store_atomically(op_, gm, offset, from, bytes) : gm.store(offset, from, bytes);
}

void transfer_in(Operation& op, const abi::LocalRef& to, const abi::GmRef& from,
                 const BurstShape& shape, const BurstFill& fill) {
  require_own_memory(op, to.space);
  const std::uintptr_t source = reinterpret_cast<std::uintptr_t>(from.base) + from.offset;
  op.core.scheduler().before_copy_from_gm(op.core, source);

  // The host fetches the first bytes while the operands are checked, unless it may defer the load.
  const bool is_long = shape.bytes >= DeferredLoads::kLeastBytes;
  prefetch(from.base, from.offset, is_long ? 1 : std::min(shape.bytes, kPrefetchBytes));

  op.on(Pipe::mte2);
  const GmOperand gm =
      op.use("src", from, {0, shape.bytes, {shape.count, shape.gm_stride}}, AccessMode::read,
             {.alignment = shape.gm_alignment, .discarded = op.core.library.discards_loads});
  const bool has_gaps = shape.bytes % kBlockBytes != 0 && !fill.last_only;
  const Footprint filled =
      fill.last_only
          ? Footprint{0, shape.count * shape.bytes + fill.right}
          : Footprint{0, fill.left + shape.bytes + fill.right, {shape.count, shape.local_stride}};
  const bool pads = fill.left + fill.right > 0;
  const bool is_plain = to.space == Space::ub && !pads && is_long;
  const std::byte* const deferred = is_plain ? deferrable_source(op.core, gm, shape) : nullptr;
  std::byte* ub = op.use("dst", to, filled, AccessMode::write,
                         {.alignment = shape.local_alignment,
                          .advice = has_gaps ? kPitchAdvice : nullptr,
                          .completes_loads = deferred == nullptr});

  const int element_bytes = size_of(to.type);
  op.flow(
      [&](Flow& flow) {
        for (std::int64_t burst = 0; burst < shape.count; ++burst) {
          const std::int64_t data = address_of(to) + burst * shape.local_stride + fill.left;
          const std::int64_t origin = gm.address() + burst * shape.gm_stride;
          const Range right = bytes_from(data + shape.bytes, right_of(burst, shape, fill));
          flow.copy(data, origin, shape.bytes);
          if (fill.with == BurstFill::With::first_element) {
            flow.compute(right, {{origin, origin + element_bytes}});
          } else if (fill.with == BurstFill::With::uninit) {
            flow.uninit({data - fill.left, data});
            flow.uninit(right);
          }
        }
      },
      pads && fill.with == BurstFill::With::uninit);
  if (deferred != nullptr) {
    defer_bursts(op.core.ub(), to.address, deferred, shape, gm.buffer().writable);
  } else {
    load_bursts(ub, gm, shape, fill, element_bytes);
  }
  op.issue(record_of(shape, gm, from.read_hint, to, filled.hull()));
}

void transfer_out(Operation& op, const abi::GmRef& to, const abi::LocalRef& from,
                  const BurstShape& shape) {
  const GmStore store(op, from.type, shape.count * shape.bytes, shape.gm_alignment);
  const bool atomic = store.is_atomic();
  op.on(Pipe::mte3);
  const bool has_gaps = shape.bytes % kBlockBytes != 0 && shape.local_stride != shape.bytes;
  const Footprint emptied{0, shape.bytes, {shape.count, shape.local_stride}};
  LibraryState& library = op.core.library;
  // An atomic store needs whole elements, and a piece of a load need not hold them.
  const std::byte* ub = op.use("src", from, emptied, AccessMode::read,
                               {.alignment = shape.local_alignment,
                                .advice = has_gaps ? kPitchAdvice : nullptr,
                                .completes_loads = atomic || library.is_from_triton});
  const Footprint written{0, shape.bytes, {shape.count, shape.gm_stride}};
  if (library.is_from_triton) {
    library.copy_keeps = [&](Range bytes) {
      return holds_already(locate(op, "dst", to, written, AccessMode::write, 1), shape, ub, bytes);
    };
  }
  const GmOperand gm = store.declare(to, written);
  library.copy_keeps = nullptr;
  op.flow([&](Flow& flow) {
    for (std::int64_t burst = 0; burst < shape.count; ++burst) {
      const std::int64_t target = gm.address() + burst * shape.gm_stride;
      flow.copy(target, address_of(from) + burst * shape.local_stride, shape.bytes);
      if (atomic) flow.copy(target, target, shape.bytes);
    }
  });
  DeferredStores* const later = deferred_stores_for(op.core, shape);
  const LocalMemory& memory = op.core.state.memory(from.space);
  for (std::int64_t burst = 0; burst < shape.count; ++burst) {
    const Range bytes = bytes_from(from.address + burst * shape.local_stride, shape.bytes);
    memory.for_each_piece(bytes, [&](Range piece, const std::byte* contents) {
      const std::int64_t offset = burst * shape.gm_stride + piece.begin - bytes.begin;
      if (later != nullptr && !memory.reserves(contents)) {
        gm.store(offset, contents, piece.size(), *later);
      } else {
        store.write(gm, offset, contents, piece.size());
      }
    });
  }
  Transfer record = record_of(shape, gm, to.write_hint, from, emptied.hull());
  record.atomic = atomic;
  op.issue(record);
}

}  // namespace ascsim
