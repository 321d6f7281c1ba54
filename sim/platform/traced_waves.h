// Waves whose signals follow SystemC's clock, so that sc_trace can sample them.
#pragma once

#include <cmath>
#include <systemc>

#include "models/memory/ticks.h"
#include "models/waves.h"

namespace ascsim::platform {

class TracedWaves final : public sc_core::sc_module, public Waves {
 public:
  TracedWaves(const sc_core::sc_module_name& name, const Chip& chip, const std::set<int>& cores)
      : sc_module(name), Waves(chip, cores) {
    SC_METHOD(apply_changes);
    sensitive << due_;
    dont_initialize();
  }

  void add_to(sc_core::sc_trace_file* file, const std::string& scope) const {
    for (const Signal& signal : signals()) {
      sc_core::sc_trace(file, signal.value, scope + "." + signal.name, signal.bits);
    }
  }

  void on_clock(std::int64_t /*time*/) override {
    const std::optional<std::int64_t> next = next_change();
    if (!next) return;
    const models::Ticks now = sc_core::sc_time_stamp().value();
    due_.notify(sc_core::sc_time::from_value(std::max(*next * ticks_per_ps_, now) - now));
  }

 private:
  using SC_CURRENT_USER_MODULE = TracedWaves;  // for SC_METHOD before SystemC 3

  void apply_changes() {
    const auto now = static_cast<std::int64_t>(sc_core::sc_time_stamp().value() / ticks_per_ps_);
    advance_to(now);
    on_clock(now);
  }

  models::Ticks ticks_per_ps_ = sc_core::sc_time(1, sc_core::SC_PS).value();
  sc_core::sc_event due_;
};

}  // namespace ascsim::platform
