// LoadAlign, in each of its distribution modes (LoadDist).
#include "sim/calls/reg/register_access.h"
#include "sim/calls/reg/shortcuts.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace vf {
namespace {

struct LoadShape {
  enum class Kind : std::uint8_t { plain, repeat, pick, spread, split };

  Kind kind;
  int bytes;  // read from UB
  int size;   // of an element
  int alignment;
};

using enum LoadShape::Kind;

// By LoadDist.
// clang-format off
constexpr LoadShape kLoadShapes[] = {
    {plain, 256, 1, 32},                                                    // NORM
    {repeat, 1, 1, 1},    {repeat, 2, 2, 2},    {repeat, 4, 4, 4},          // BRC
    {repeat, 128, 1, 32}, {repeat, 128, 2, 32},                             // US
    {pick, 512, 1, 32},   {pick, 512, 2, 32},                               // DS
    {spread, 128, 1, 32}, {spread, 128, 2, 32}, {spread, 128, 4, 32},       // UNPACK
    {spread, 64, 1, 32},                                                    // UNPACK4
    {repeat, 32, 32, 32},                                                   // BLK
    {repeat, 16, 2, 16},  {repeat, 32, 4, 32},                              // E2B
    {split, 512, 1, 32},  {split, 512, 2, 32},  {split, 512, 4, 32},        // DINTLV
};
// clang-format on

// Fills a register from the `bytes` bytes at `from`, by repeating each element equally often.
void repeat_elements(std::byte* to, const std::byte* from, int bytes, int size) {
  const int times = kBytes / bytes;
  if (times == 2) return shuffle::interleave(to, from, from, size, bytes / size);
  if (size == kBlockBytes) {
    for (int i = 0; i < times; ++i) std::memcpy(to + i * kBlockBytes, from, kBlockBytes);
    return;
  }
  for (int i = 0; i * size < bytes; ++i) {
    shuffle::fill(to + i * size * times, View{from}.lane(i, size), size, times);
  }
}

void distribute(RegisterCall& step, Register* dst, Register* second, const LoadShape& shape,
                View loaded) {
  const int size = shape.size;
  for (int half = 0; half < (shape.kind == split ? 2 : 1); ++half) {
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          if (shape.kind == repeat) return repeat_elements(to, from, shape.bytes, size);
          if (shape.kind == spread) {
            return shuffle::spread(to, from, {size, size * kBytes / shape.bytes},
                                   shape.bytes / size);
          }
          shuffle::pick(to, from, {size, 2 * size, half}, kBytes / size);
        },
        loaded);
    step.write(half == 0 ? dst : second, result);
  }
}

}  // namespace
}  // namespace vf

using namespace vf;

[[gnu::flatten]] void abi::reg::load(const Form& form, Register* dst, Register* second,
                                     const void* from, std::int64_t step_bytes, const Site& site) {
  if (second == nullptr && Shortcut(form, site).load(dst, from, step_bytes)) return;
  perform_step(form, site, [=, &form](RegisterCall& step) {
    const Element& element = form.result;
    const LoadShape& shape = kLoadShapes[form.option];
    if ((shape.kind == split) != (second != nullptr)) {
      refuse(step.op, "this dist with this many registers; DIST_DINTLV loads two, the others one");
    }
    if (shape.kind != plain &&
        (element.registers == 2 || (element.size == 8 && second == nullptr))) {
      refuse(step.op, "this dist for a 64-bit type or RegTraitNumTwo; it takes DIST_NORM");
    }
    RegisterAccess place(step, from, dst, AccessMode::read, shape.alignment);
    place.check_step(step_bytes);
    Data scratch;
    const int bytes = shape.bytes * element.registers;
    if (bytes > kBytes) step.record->opcode = Opcode::load_pair;
    place.in_lanes(shape.kind == plain ? element.lanes() : std::min(bytes, kBytes) / shape.size);
    const View loaded = place.load(bytes, scratch);
    if (shape.kind != plain) return distribute(step, dst, second, shape, loaded);
    if (element.registers == 1) return step.write(dst, loaded);
    step.write(dst, element, loaded);
  });
}

void abi::reg::load_blocks(const Form& form, Register* dst, const void* from,
                           std::int64_t block_stride, Register* mask_register, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    if (form.result.size == 8 || form.result.registers == 2) refuse(step.op, "a block stride here");
    step.record->block_stride = step.op.narrow<std::uint16_t>("dataBlockStride", block_stride);
    const Mask mask = step.mask(mask_register, form.result.size);
    const int block_lanes = kBlockBytes / form.result.size;
    Footprint footprint{.bytes = kBlockBytes,
                        .inner = {kBlocksPerVector, step.record->block_stride * kBlockBytes}};
    Data result;
    std::memset(result.bytes, 0, kBytes);
    for (int block = 0; block < kBlocksPerVector && !mask.full(); ++block) {
      bool active = false;
      for (int lane = block * block_lanes; lane < (block + 1) * block_lanes; ++lane) {
        if (mask.unknown(lane)) std::memset(result.flags() + lane * mask.stride, 1, mask.stride);
        active |= mask.active(lane);
      }
      if (!active) footprint.mask.words[block / 2] &= 0xFFFFFFFF00000000 >> 32 * (block % 2);
    }
    if (!footprint.empty()) {
      RegisterAccess place(step, from, dst, AccessMode::read, kBlockBytes);
      footprint.address = place.address();
      place.declare(footprint);
      for (int block = 0; block < kBlocksPerVector; ++block) {
        if (!footprint.mask.test(block * kBlockBytes)) continue;
        place.get(footprint.address + block * footprint.inner.stride, kBlockBytes, result,
                  block * kBlockBytes);
      }
    }
    step.write(dst, result);
  });
}

void abi::reg::load_mask(const Form& form, Register* dst, const void* from, std::int64_t step_bytes,
                         Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const auto dist = form.mode<MaskDist>();
    if (dist == MaskDist::DIST_PACK) refuse(step.op, "MaskDist::DIST_PACK, which is for stores");
    const int bytes = dist == MaskDist::DIST_US ? 16 : dist == MaskDist::DIST_DS ? 64 : 32;
    RegisterAccess place(step, from, dst, AccessMode::read, std::min<int>(bytes, kBlockBytes));
    place.check_step(step_bytes);
    Data scratch;
    Data flags;
    const View loaded = place.load(bytes, scratch);
    unpack_bits(flags, loaded, bytes);
    if (dist == MaskDist::DIST_NORM) return step.write(dst, flags);
    distribute(step, dst, nullptr, {dist == MaskDist::DIST_US ? repeat : pick, 8 * bytes, 1, 1},
               flags);
  });
}

}  // namespace ascsim
