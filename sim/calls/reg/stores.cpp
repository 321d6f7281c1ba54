// StoreAlign, in each of its distribution modes (StoreDist).
#include <bit>

#include "sim/calls/reg/register_access.h"
#include "sim/calls/reg/shortcuts.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace vf {
namespace {

struct StoreShape {
  enum class Kind : std::uint8_t { lanes, first, weave };

  Kind kind;
  int size;  // of a lane of the register; 0 for the call's own type
  int kept;  // of its bytes
};

// By StoreDist.
// clang-format off
constexpr StoreShape kStoreShapes[] = {
    {StoreShape::Kind::lanes, 0, 0},                                   // NORM
    {StoreShape::Kind::lanes, 1, 1}, {StoreShape::Kind::lanes, 2, 2},
    {StoreShape::Kind::lanes, 4, 4},
    {StoreShape::Kind::first, 1, 1}, {StoreShape::Kind::first, 2, 2},  // FIRST_ELEMENT
    {StoreShape::Kind::first, 4, 4},
    {StoreShape::Kind::lanes, 2, 1}, {StoreShape::Kind::lanes, 4, 2},  // PACK
    {StoreShape::Kind::lanes, 8, 4}, {StoreShape::Kind::lanes, 4, 1},
    {StoreShape::Kind::weave, 1, 1}, {StoreShape::Kind::weave, 2, 2},  // INTLV
    {StoreShape::Kind::weave, 4, 4},
};
// clang-format on

// Sets a flag for each byte of the active lanes, which have `size` bytes each in `image`. A lane
// whose mask bit is uninitialised becomes uninitialised.
void choose_bytes(Data& chosen, Data& image, const Mask& mask, int size) {
  const int lanes = kBytes / mask.stride;
  alignas(16) std::byte governing[kBytes];
  std::memset(chosen.bytes, 0, kPairBytes);
  const auto add = [&](std::byte* to, const std::byte* flags) {
    shuffle::pick(governing, flags, {1, mask.stride}, lanes);
    shuffle::merge_flags(to, size, governing, 1, lanes);
  };
  add(chosen.bytes, mask.flags.bytes);
  if (!mask.flags.clean) add(image.flags(), mask.flags.uninit);
}

// `shape` has the address, and says how the bytes of one register lie.
void store_active(RegisterAccess& place, Footprint shape, View lanes, int size, const Mask& mask) {
  const int bytes = kBytes / mask.stride * size;
  Data image;
  Data chosen;
  image.rearrange([&](std::byte* to, const std::byte* from) { std::memcpy(to, from, bytes); },
                  lanes);
  choose_bytes(chosen, image, mask, size);
  for (int offset = 0; offset < bytes; offset += kBytes) {
    shape.mask = shuffle::pack_flags(chosen.bytes + offset);
    if (offset == 0 || !shape.mask.none()) place.store(shape, View(image) + offset);
    shape.address += kBytes;
  }
}

}  // namespace
}  // namespace vf

using namespace vf;

[[gnu::flatten]] void abi::reg::store(const Form& form, void* to, Register* src, Register* second,
                                      Register* mask_register, std::int64_t step_bytes,
                                      const Site& site) {
  if (second == nullptr && Shortcut(form, site).store(to, src, mask_register, step_bytes)) return;
  perform_step(form, site, [=, &form](RegisterCall& step) {
    using enum StoreShape::Kind;
    const Element& element = form.source;
    const StoreShape& shape = kStoreShapes[form.option];
    if ((shape.kind == weave) != (second != nullptr)) {
      refuse(step.op, "this dist with this many registers; DIST_INTLV stores two, the others one");
    }
    if (shape.size != 0 &&
        (element.registers == 2 || (element.size == 8 && shape.size != 8 && second == nullptr))) {
      refuse(step.op, "this dist for a 64-bit type or RegTraitNumTwo; it takes DIST_NORM");
    }
    RegisterAccess place(step, to, src, AccessMode::write,
                         shape.kind == first ? shape.size : kBlockBytes);
    place.check_step(step_bytes);
    Data scratch;
    View values = step.read(src, element, scratch);
    if (shape.kind != lanes) {
      place.in_lanes(kBytes / shape.size, shape.kind == weave ? 2 * shape.size : shape.size);
    }
    if (shape.kind == first) return place.store(values, shape.size);
    if (shape.kind == weave || element.registers == 2) step.record->opcode = Opcode::store_pair;
    if (shape.kind == weave) {
      const auto interleave = [&](std::byte* into, const std::byte* even, const std::byte* odd) {
        shuffle::interleave(into, even, odd, shape.size, kBytes / shape.size);
      };
      return place.store(scratch.rearrange(interleave, values, step.read(second)), kPairBytes);
    }
    const Mask mask = step.mask(mask_register, shape.size != 0 ? shape.size : element.stride());
    step.uses_only(mask.leading);
    const int kept = shape.size != 0 ? shape.kept : element.size;
    place.in_lanes(kBytes / mask.stride, kept);
    if (kept < mask.stride) {
      values = scratch.rearrange(
          [&](std::byte* into, const std::byte* from) {
            shuffle::pick(into, from, {kept, mask.stride}, kBytes / mask.stride);
          },
          values);
    }
    if (mask.leading < 0) return store_active(place, {place.address(), kBytes}, values, kept, mask);
    place.store(values, (mask.leading >> std::countr_zero<unsigned>(mask.stride)) * kept);
  });
}

void abi::reg::store_blocks(const Form& form, void* to, Register* src, std::int64_t block_stride,
                            Register* mask_register, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const int size = form.source.size;
    if (size == 8 || form.source.registers == 2) refuse(step.op, "a block stride here");
    step.record->block_stride = step.op.narrow<std::uint16_t>("dataBlockStride", block_stride);
    const View values = step.read(src);
    const Mask mask = step.mask(mask_register, size);
    bool any_active = false;
    for (int lane = 0; lane < kBytes / size && !any_active; ++lane) any_active = mask.active(lane);
    if (!any_active) return;
    RegisterAccess place(step, to, src, AccessMode::write, kBlockBytes);
    Footprint shape{
        place.address(), kBlockBytes, {kBlocksPerVector, step.record->block_stride * kBlockBytes}};
    if (mask.leading < 0) return store_active(place, shape, values, size, mask);
    shape.mask = ByteMask::first(mask.leading);
    place.store(shape, values);
  });
}

void abi::reg::store_mask(const Form& form, void* to, Register* src, std::int64_t step_bytes,
                          Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const auto dist = form.mode<MaskDist>();
    if (dist != MaskDist::DIST_NORM && dist != MaskDist::DIST_PACK) {
      refuse(step.op, "this MaskDist; it takes DIST_NORM and DIST_PACK");
    }
    const int stride = dist == MaskDist::DIST_PACK ? 2 : 1;
    RegisterAccess place(step, to, src, AccessMode::write, kBlockBytes / stride);
    place.check_step(step_bytes);
    Data bits;
    place.store(pack_bits(bits, step.read(src), stride), kBlockBytes / stride);
  });
}

}  // namespace ascsim
