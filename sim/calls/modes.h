// The modes that outlive a kernel. On a device, a kernel finds them as the one before it left them.
// Here they start at their defaults, so a kernel is warned if it relies on that, or changes them.
#pragma once

#include <array>

#include "sim/exec/call_context.h"

namespace ascsim {

enum class Mode : std::uint8_t {
  counter,
  mask,
  atomics,
  float16_saturation,
  fp8_nan,
  integer_saturation,
  cast_saturation,
  global_saturation,
  hf32,
  loops_to_gm,
  loops_to_ub,
  squeezed_bytes,
};
inline constexpr int kModeCount = static_cast<int>(Mode::squeezed_bytes) + 1;

class Modes {
 public:
  // The kernel sets the mode on purpose, and so must restore it.
  void set(const CallContext& op, Mode mode) { at(mode) = {true, op.call, op.site}; }
  void set(const CallContext& op, ControlRegister::Field bits);
  // A call sets the mode for its own use.
  void overwrite(Mode mode) { at(mode) = {true}; }

  void rely_on(const CallContext& op, Mode mode) {
    if (!at(mode).known) report_inherited(op, mode);
  }
  // Gives the core's modes the values that InitSocState does.
  void initialise(CoreState& core);
  // For the end of a block.
  void report_left_on(Core& core) const;

 private:
  struct Setting {
    bool known = false;
    const char* call = nullptr;
    Site site{};
  };

  Setting& at(Mode mode) { return settings_[static_cast<int>(mode)]; }
  void report_inherited(const CallContext& op, Mode mode);

  std::array<Setting, kModeCount> settings_{};
};

}  // namespace ascsim
