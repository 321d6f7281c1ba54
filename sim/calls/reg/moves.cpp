// The Reg:: calls that fill a register, or move lanes between registers. Masks move as flags.
#include <fmt/core.h>

#include "sim/calls/library_state.h"
#include "sim/calls/reg/register_call.h"
#include "sim/isa/convert.h"
#include "sim/isa/lanes.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace vf {
namespace {

struct Ramps {
  std::byte lanes[2][kPairBytes];  // by IndexOrder
};

// 0, 1, 2, ... up to the last lane, or from there down.
const std::byte* ramp(const Element& element, IndexOrder order) {
  static std::optional<Ramps> made[kDataTypeCount][2];
  std::optional<Ramps>& ramps = made[static_cast<int>(element.type)][element.registers - 1];
  if (!ramps) {
    ramps.emplace();
    const int last = element.lanes() - 1;
    for (int lane = 0; lane <= last; ++lane) {
      const std::uint64_t value = convert(lane, DataType::i32, element.type, {});
      std::memcpy(ramps->lanes[0] + lane * element.size, &value, element.size);
      std::memcpy(ramps->lanes[1] + (last - lane) * element.size, &value, element.size);
    }
  }
  return ramps->lanes[static_cast<int>(order)];
}

// The byte offset of the half of the narrow register that the call selects. A pair of 64-bit
// registers corresponds to the whole narrow register.
int half_of(const RegisterCall& step, const Element& wide) {
  const bool high = step.form.mode<HighLowPart>() == HighLowPart::HIGHEST;
  if (high && wide.registers == 2) refuse(step.op, "HIGHEST with RegTraitNumTwo");
  return high ? kBytes / 2 : 0;
}

// The first lane whose mask bit is uninitialised, or `lanes` if there is none.
int first_unknown(const Mask& mask, int lanes) {
  int lane = mask.flags.clean ? lanes : 0;
  while (lane < lanes && !mask.unknown(lane)) ++lane;
  return lane;
}

}  // namespace
}  // namespace vf

using namespace vf;

void abi::reg::select(const Form& form, Register* dst, Register* on, Register* off,
                      Register* mask_register, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    if (off == nullptr && form.merge != MaskMergeMode::MERGING) refuse(step.op, "ZEROING");
    if (form.source.size == 8) step.guess(0, step.record->opcode);
    const Mask mask = step.mask(mask_register, form.source.stride());
    for (int half = 0; half < form.source.registers; ++half) {
      const View chosen = step.read(&on[half]);
      const bool needs_other = off != nullptr || !mask.full();
      const View other = needs_other ? step.read(&(off != nullptr ? off : dst)[half]) : View{};
      step.write(&dst[half], chosen, mask, other);
    }
  });
}

void abi::reg::duplicate(const Form& form, Register* dst, Register* src, std::uint64_t scalar,
                         Register* mask, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& element = form.result;
    if (form.mode<HighLowPart>() == HighLowPart::HIGHEST) refuse(step.op, "HighLowPart::HIGHEST");
    if (src == nullptr) step.note_scalar(&scalar);
    Data scratch;
    const View first = src != nullptr ? step.read(src, element, scratch)
                                      : View{reinterpret_cast<const std::byte*>(&scalar)};
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          shuffle::fill(to, View{from}.lane(0, element.size), element.size, element.lanes());
        },
        first);
    step.write(dst, element, result, step.mask(mask, element.stride()));
  });
}

void abi::reg::arange(const Form& form, Register* dst, std::uint64_t start, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& element = form.result;
    Data result;
    step.note_scalar(&start);
    shuffle::fill(result.bytes, start, element.size, element.lanes());
    find_lanes(Opcode::add, element.type, element.type)(result.bytes, result.bytes,
                                                        ramp(element, form.mode<IndexOrder>()),
                                                        nullptr, element.lanes(), {});
    if (element.size == 8) step.guess(1, Opcode::add_carry);
    step.write(dst, element, result);
  });
}

void abi::reg::interleave(const Form& form, Register* dst0, Register* dst1, Register* src0,
                          Register* src1, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const int size = form.source.stride();
    const int lanes = form.source.lanes();
    if (size == 8) refuse(step.op, "a 64-bit type in one register; use RegTraitNumTwo");
    if (dst0 == dst1) {
      step.op.report(FindingKind::operand_overlap, [&] {
        return fmt::format("{} has one register for both of its results", step.op.call);
      });
    }
    const bool weaves = form.call == Call::Interleave || form.call == Call::MaskInterleave;
    const auto move = [&](std::byte* to, const std::byte* a, const std::byte* b) {
      if (weaves) return shuffle::interleave(to, a, b, size, lanes);
      for (int part = 0; part < 4; ++part) {
        shuffle::pick(to + part * kBytes / 2, part % 2 == 0 ? a : b, {size, 2 * size, part / 2},
                      lanes / 2);
      }
    };
    for (int half = 0; half < form.source.registers; ++half) {
      if (half == 1) step.guess(1, step.record->opcode);
      Data result;
      const View a = step.read(&src0[half]);
      const View both = result.rearrange(move, a, step.read(&src1[half]));
      step.write(&dst0[half], both);
      step.write(&dst1[half], both + kBytes);
    }
  });
}

void abi::reg::pack(const Form& form, Register* dst, Register* src, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& wide = form.source;
    const int offset = half_of(step, wide);
    Data scratch;
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          std::memset(to, 0, kBytes);
          shuffle::pick(to + offset, from, {wide.size / 2, wide.size}, wide.lanes());
        },
        step.read(src, wide, scratch));
    step.write(dst, result);
  });
}

void abi::reg::unpack(const Form& form, Register* dst, Register* src, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Element& wide = form.result;
    const int size = wide.size / 2;
    const View narrow = step.read(src) + half_of(step, wide);
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          shuffle::spread(to, from, {size, wide.size}, wide.lanes());
        },
        narrow);
    if (is_signed_integer(form.source.type)) {
      for (int lane = 0; lane < wide.lanes(); ++lane) {
        if (narrow.bytes[(lane + 1) * size - 1] < std::byte{0x80}) continue;
        std::memset(result.bytes + lane * wide.size + size, 0xFF, size);
      }
    }
    step.write(dst, wide, result);
  });
}

void abi::reg::squeeze(const Form& form, Register* dst, Register* src, Register* mask_register,
                       Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const int size = form.source.size;
    const int lanes = form.source.lanes();
    const View values = step.read(src);
    const Mask mask = step.mask(mask_register, size);
    const int known = first_unknown(mask, lanes);
    int kept = 0;
    int certain = kBytes;
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          std::memset(to, 0, kBytes);
          kept = 0;
          for (int lane = 0; lane < lanes; ++lane) {
            if (lane == known) certain = kept;
            if (!mask.active(lane)) continue;
            std::memcpy(to + kept, from + lane * size, size);
            kept += size;
          }
        },
        values);
    if (known < lanes) std::memset(result.flags() + certain, 1, kBytes - certain);
    step.write(dst, result);

    if (form.mode<GatherMaskMode>() == GatherMaskMode::NO_STORE_REG) return;
    if (known < lanes) step.report_steering("mask");
    if (step.function.to_store) {
      step.op.stop(FindingKind::invalid_argument,
                   "Reg::Squeeze with STORE_REG must alternate with StoreUnAlign");
    }
    step.op.core.library.modes.rely_on(step.op, Mode::squeezed_bytes);
    step.function.to_store = kept;
    step.op.core.state.vector.squeezed_bytes += kept;
  });
}

void abi::reg::unsqueeze(const Form& form, Register* dst, Register* mask_register, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const int size = form.result.size;
    const int lanes = form.result.lanes();
    const Mask mask = step.mask(mask_register, size);
    Data result;
    std::uint32_t before = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      std::memcpy(result.bytes + lane * size, &before, sizeof before);
      before += mask.active(lane) ? 1 : 0;
    }
    const int certain = (first_unknown(mask, lanes) + 1) * size;
    if (certain < kBytes) std::memset(result.flags() + certain, 1, kBytes - certain);
    step.write(dst, result);
  });
}

void abi::reg::gather_lanes(const Form& form, Register* dst, Register* src, Register* index,
                            Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const int size = form.source.size;
    const int lanes = form.source.lanes();
    if (!TypeSet(DataType::u8, DataType::u16, DataType::u32).contains(form.index.type) ||
        form.index.size != size || form.source.registers == 2) {
      refuse(step.op, "these indices; they are unsigned, and as wide as the lanes");
    }
    const View values = step.read(src);
    const View indices = step.read(index);
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          shuffle::permute(to, from, indices.bytes, size);
        },
        values);
    if (!indices.clean) shuffle::merge_flags(result.flags(), size, indices.uninit, size, lanes);
    step.write(dst, result);
  });
}

}  // namespace ascsim
