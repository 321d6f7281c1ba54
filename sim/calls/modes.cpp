#include "sim/calls/modes.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/isa/float16.h"

namespace ascsim {
namespace {

using Control = ControlRegister;

struct ModeRow {
  const char* name;
  const char* restorer;
  std::optional<Control::Field> bits{};  // if CTRL holds it
};

// In the order of Mode.
constexpr ModeRow kRows[kModeCount] = {
    {"the mask mode", "SetMaskNorm"},
    {"the mask", "ResetMask"},
    {"the atomic mode", "DisableDmaAtomic", Control::kAtomicType},
    {"CTRL bit 48", nullptr, Control::kFloat16Overflows},
    {"CTRL bit 50", nullptr, Control::kFp8KeepsNan},
    {"CTRL bit 53", nullptr, Control::kIntegersSaturate},
    {"CTRL bit 59", nullptr, Control::kCastsWrap},
    {"CTRL bit 60", nullptr, Control::kGlobalSaturation},
    {"the HF32 mode", "SetHF32Mode(HF32Mode::DISABLE)", Control::kHf32},
    {"the loop mode of copies to GM", "ResetLoopModePara"},
    {"the loop mode of copies to UB", "ResetLoopModePara"},
    {"the AR register", "ClearSpr"},
};

bool has_default(const CoreState& core, Mode mode) {
  if (const auto bits = kRows[static_cast<int>(mode)].bits) return core.control.has_default(*bits);
  if (mode == Mode::counter) return !core.vector.counter_mode;
  if (mode == Mode::mask) return (core.vector.mask.words[0] & core.vector.mask.words[1]) == ~0ULL;
  return std::ranges::all_of(core.copy.loops[mode == Mode::loops_to_ub ? 1 : 0],
                             [](const abi::CopyLoop& loop) { return loop.count == 1; });
}

}  // namespace

void Modes::set(const CallContext& op, Control::Field bits) {
  for (int mode = 0; mode < kModeCount; ++mode) {
    const std::optional<Control::Field> held = kRows[mode].bits;
    if (held && (held->mask() & bits.mask()) != 0) set(op, static_cast<Mode>(mode));
  }
}

void Modes::initialise(CoreState& core) {
  core.control.reset(Control::kAtomicType);
  core.vector.counter_mode = false;
  core.vector.mask = ByteMask::full();
  if (core.arch == Arch::dav_3510) {
    core.control.reset({0, Control::kFloat16Overflows.first - 1});
    core.control.reset({Control::kFloat16Overflows.last + 1, 63});
    core.vector.dequant_scale = float_to_half(1);
    core.vector.dequant_scale_is_half = true;
    for (auto& loops : core.copy.loops) loops = {};
  }
  for (int mode = 0; mode < static_cast<int>(Mode::squeezed_bytes); ++mode) {
    settings_[mode].known = true;
  }
}

void Modes::report_inherited(const CallContext& op, Mode mode) {
  const bool needs_own_call = mode == Mode::squeezed_bytes;
  const ModeRow& row = kRows[static_cast<int>(mode)];
  op.report(FindingKind::inherited_state, [&] {
    return fmt::format("{} depends on {}, which a device keeps from the kernel before; call {}",
                       op.call, row.name,
                       needs_own_call ? "ClearSpr first" : "InitSocState as the kernel starts");
  });
  // One call mends all of them, so one finding is enough.
  for (Setting& setting : settings_) setting.known = true;
}

void Modes::report_left_on(Core& core) const {
  for (int mode = 0; mode < kModeCount; ++mode) {
    const Setting& setting = settings_[mode];
    if (setting.call == nullptr || has_default(core.state, static_cast<Mode>(mode))) continue;
    const ModeRow& row = kRows[mode];
    CallContext(core, setting.call, setting.site).report(FindingKind::mode_left_on, [&] {
      return fmt::format(
          "{} changes {}, which a device keeps for the next kernel; {} before the end",
          setting.call, row.name,
          row.restorer != nullptr ? fmt::format("call {}", row.restorer) : "restore it");
    });
  }
}

}  // namespace ascsim
