// Gather, GatherB and Scatter: loads and stores whose addresses come from a register.
#include <fmt/core.h>

#include "sim/calls/reg/register_access.h"
#include "sim/isa/sub_banks.h"

namespace ascsim {
namespace vf {
namespace {

// The active lanes of one call, and the `bytes` bytes of UB that each of them moves.
class Targets {
 public:
  // An index counts `unit` bytes from the place's address.
  Targets(RegisterCall& step, RegisterAccess& place, Register* index_register, const Mask& mask,
          int lanes, int unit, int bytes)
      : step_(step), place_(place), bytes_(bytes) {
    const Element& index = step.form.index;
    Data scratch;
    const View indices = step.read(index_register, index, scratch);
    for (int lane = 0; lane < lanes; ++lane) {
      if (!mask.full() && !mask.active(lane) && !mask.unknown(lane)) continue;
      if (mask.unknown(lane) || indices.any_uninit(lane * index.size, index.size)) {
        step.report_steering(mask.unknown(lane) ? "mask" : "index");
        continue;
      }
      const std::uint64_t value = indices.lane(lane, index.size);
      const std::int64_t address =
          place.address() +
          static_cast<std::int64_t>(std::min<std::uint64_t>(value, UINT32_MAX)) * unit;
      if (address < 0 || address + bytes > step.op.core.ub().size()) stop_outside(lane, value);
      hull_ = hull_ | bytes_from(address, bytes);
      lanes_[count_] = static_cast<std::uint8_t>(lane);
      addresses_[count_++] = static_cast<std::int32_t>(address);
    }
    step.record->conflicts = conflict_degree(std::span(addresses_, count_));
  }

  Range hull() const { return hull_; }
  // Calls visit(lane, address).
  template <class Visit>
  void for_each(Visit visit) const {
    for (int i = 0; i < count_; ++i) visit(lanes_[i], addresses_[i]);
  }

  // Declares the bytes of each lane. A load that cannot overlap the function's own stores declares
  // just its hull, which is faster.
  void declare(bool loads) const {
    if (count_ == 0) return place_.declare({place_.address()});
    if (loads && !step_.function.accesses.has_stored(hull_)) {
      return place_.declare({hull_.begin, hull_.size()});
    }
    if (hull_.size() > kBytes) {
      return for_each([&](int /*lane*/, std::int64_t address) {
        place_.declare({address, bytes_});
      });
    }
    ByteMask touched{};
    for_each([&](int /*lane*/, std::int64_t address) {
      for (int byte = 0; byte < bytes_; ++byte) touched.set(address - hull_.begin + byte);
    });
    place_.declare({.address = hull_.begin, .bytes = kBytes, .mask = touched});
  }

 private:
  [[noreturn]] void stop_outside(int lane, std::uint64_t index) const {
    step_.op.stop(FindingKind::out_of_bounds,
                  fmt::format("{}: lane {} has the index {}, which from UB byte {} lies outside UB",
                              step_.op.call, lane, index, place_.address()));
  }

  RegisterCall& step_;
  RegisterAccess& place_;
  int bytes_;
  int count_ = 0;
  Range hull_{};
  std::uint8_t lanes_[kBytes / 2];
  std::int32_t addresses_[kBytes / 2];
};

// `lanes` is the element that the register holds.
void require_index(const RegisterCall& step, const Element& lanes) {
  const Element& index = step.form.index;
  const bool fits = lanes.size <= 2   ? index.type == DataType::u16
                    : lanes.size == 4 ? index.type == DataType::u32
                                      : index.type == DataType::u32 || index.type == DataType::u64;
  if (fits && index.lanes() >= std::min(lanes.lanes(), kBytes / 2)) return;
  refuse(step.op, fmt::format("these {} indices for {}; they are unsigned, one for each lane, and "
                              "as wide as a lane but at least 16 bits",
                              name_of(index.type), name_of(lanes.type)));
}

// Lanes are `pitch` bytes apart in the result, and zero where nothing is loaded.
void load_targets(RegisterCall& step, RegisterAccess& place, const Targets& targets, int bytes,
                  int pitch, Data& result) {
  targets.declare(true);
  std::memset(result.bytes, 0, kPairBytes);
  const std::byte* const ub = step.op.core.ub().data();
  if (bytes == 4 && !targets.hull().empty() && place.holds_values(targets.hull())) {
    targets.for_each([&](int lane, int at) { std::memcpy(result.bytes + lane * 4, ub + at, 4); });
  } else {
    targets.for_each([&](int lane, int at) { place.get(at, bytes, result, lane * pitch); });
  }
}

}  // namespace
}  // namespace vf

using namespace vf;

void abi::reg::gather(const Form& form, Register* dst, const void* base, Register* index,
                      Register* mask, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& element = form.result;
    require_index(step, element);
    const int size = form.source.size;
    // The vendor requires an alignment of 32 bytes, but published kernels run without it.
    RegisterAccess place(step, base, dst, AccessMode::read, size);
    const Targets targets(step, place, index, step.mask(mask, element.stride()), element.lanes(),
                          size, size);
    Data result;
    load_targets(step, place, targets, size, element.size, result);
    if (size == 8) step.guess(1, Opcode::gather);
    step.write(dst, element, result);
  });
}

void abi::reg::gather_blocks(const Form& form, Register* dst, const void* base, Register* index,
                             Register* mask_register, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    if (form.index.type != DataType::u32 || form.result.registers == 2) {
      refuse(step.op, "these types; its indices are uint32_t, and its result is one register");
    }
    RegisterAccess place(step, base, dst, AccessMode::read, kBlockBytes);
    // As in a block-strided load, a data block is loaded completely if any of its lanes is active.
    const Mask lanes = step.mask(mask_register, form.result.size);
    Data blocks;
    blocks.rearrange(
        [&](std::byte* to, const std::byte* flags) {
          std::memset(to, 0, kBlocksPerVector);
          for (int at = 0; at < kBytes; at += lanes.stride) to[at / kBlockBytes] |= flags[at];
        },
        lanes.flags);
    const Targets targets(step, place, index, {blocks, 1, 0, -1}, kBlocksPerVector, 1, kBlockBytes);
    targets.for_each([&](int block, std::int64_t address) {
      if ((address - place.address()) % kBlockBytes == 0) return;
      step.op.report(FindingKind::misaligned, [&] {
        return fmt::format("{}: index {} is {}, and must be a multiple of 32 bytes", step.op.call,
                           block, address - place.address());
      });
    });
    Data result;
    load_targets(step, place, targets, kBlockBytes, kBlockBytes, result);
    step.write(dst, result);
  });
}

void abi::reg::scatter(const Form& form, void* base, Register* src, Register* index, Register* mask,
                       Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& element = form.source;
    require_index(step, element);
    RegisterAccess place(step, base, src, AccessMode::write, kBlockBytes);
    const int size = element.size;
    const int pitch = std::max(size, 2);  // of 8-bit lanes, only the even ones count
    const int stride = std::max(element.stride(), 2);
    const Targets targets(step, place, index, step.mask(mask, stride), kBytes / stride, size, size);
    Data scratch;
    const View values = step.read(src, element, scratch);
    targets.declare(false);
    targets.for_each([&](int lane, int at) { place.put(at, values + lane * pitch, size); });
    if (size == 8) step.guess(1, Opcode::scatter);
    if (!step.op.core.checks()) return;
    // If several lanes have the same index, it is undefined which of them the device stores.
    LocalMemory& ub = step.op.core.ub();
    targets.for_each([&](int lane, int at) {
      if (View{ub.data() + at}.lane(0, size) == (values + lane * pitch).lane(0, size)) return;
      ub.write_uninit({at, at + size}, {step.op.call, step.op.site});
    });
  });
}

}  // namespace ascsim
