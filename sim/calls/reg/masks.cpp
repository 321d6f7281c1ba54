// The Reg:: calls that make masks, and the logic on them.
#include "sim/calls/reg/shortcuts.h"
#include "sim/calls/vector/registers.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace vf {
namespace {

void write_first_lanes(const RegisterCall& step, Register* dst, int count) {
  dst->head = first_lanes(step.id(), step.form.result.stride(), count);
}

int lanes_in(MaskPattern pattern, int lanes) {
  using enum MaskPattern;
  const int code = static_cast<int>(pattern);
  if (pattern == ALL) return lanes;
  if (pattern == H || pattern == Q) return lanes / (pattern == H ? 2 : 4);
  if (pattern == ALLF) return 0;
  return std::min(pattern <= VL4 ? code : 4 << (code - static_cast<int>(VL4)), lanes);
}

}  // namespace
}  // namespace vf

using namespace vf;

void abi::reg::create_mask(const Form& form, Register* dst, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const auto pattern = form.mode<MaskPattern>();
    if (pattern != MaskPattern::M3 && pattern != MaskPattern::M4) {
      return write_first_lanes(step, dst, lanes_in(pattern, form.result.lanes()));
    }
    const int period = form.result.stride() * (pattern == MaskPattern::M3 ? 3 : 4);
    std::memset(dst->bytes, 0, kBytes);
    for (int at = 0; at < kBytes; at += period) dst->bytes[at] = std::byte{1};
    step.wrote(dst);
  });
}

[[gnu::flatten]] std::uint32_t abi::reg::update_mask(const Form& form, Register* dst,
                                                     std::uint32_t count, Site site) {
  const std::uint32_t active = std::min<std::uint32_t>(count, form.result.lanes());
  if (!Shortcut(form, site).update_mask(dst, active)) {
    perform_step(form, site, [=](RegisterCall& step) { write_first_lanes(step, dst, active); });
  }
  return count - active;
}

void abi::reg::widen_to_mask(const Form& form, Register* dst, Register* src, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const int size = form.source.size;
    const int lanes = form.source.lanes();
    const int bytes = lanes / 8;
    View bits{reinterpret_cast<const std::byte*>(&vector::registers(step.op).mask)};
    if (src != nullptr) {
      bits =
          step.read(src) + bytes * step.op.in_range("offset", form.option, 0, kBytes / bytes - 1);
    }
    Data flags;
    Data result;
    result.rearrange(
        [&](std::byte* to, const std::byte* from) {
          std::memset(to, 0, kBytes);
          shuffle::merge_flags(to, size, from, 1, lanes);
        },
        unpack_bits(flags, bits, bytes));
    step.write(dst, result);
  });
}

// A bit is uninitialised only if the known bits do not decide it.
void abi::reg::mask_logic(const Form& form, Register* dst, Register* a, Register* b,
                          Register* mask_register, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const View x = step.read(a);
    const View y = b != nullptr ? step.read(b) : View{};
    const Mask mask = step.mask(mask_register, 1);
    if (form.call == Call::MaskSelect) return step.write(dst, x, mask, y);
    Data result;
    const auto each = [&](std::byte* to, auto bit) {
      for (int i = 0; i < kBytes; i += sizeof(std::uint64_t)) {
        const auto word = [&](const std::byte* from) { return View{from + i}.lane(0, 8); };
        const std::uint64_t value =
            bit(word(x.bytes), word(y.bytes), word(x.uninit), word(y.uninit)) & word(kFlags.data());
        std::memcpy(to + i, &value, sizeof value);
      }
    };
    const Call call = form.call;
    each(result.bytes, [call](auto p, auto q, auto, auto) {
      if (call == Call::MaskAnd) return p & q;
      return call == Call::MaskOr ? p | q : call == Call::MaskNot ? ~p : p ^ q;
    });
    if (!x.clean || !y.clean) {
      each(result.flags(), [call](auto p, auto q, auto p_unknown, auto q_unknown) {
        const auto unknown = p_unknown | q_unknown;
        if (call == Call::MaskAnd) return unknown & (p | p_unknown) & (q | q_unknown);
        return call == Call::MaskOr ? unknown & (~p | p_unknown) & (~q | q_unknown) : unknown;
      });
    }
    step.write(dst, result, mask);
  });
}

}  // namespace ascsim
