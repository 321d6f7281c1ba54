// Calls functions at given simulated times, from one SC_METHOD.
#pragma once

#include <functional>
#include <map>
#include <systemc>

#include "models/memory/ticks.h"

namespace ascsim::models {

// Calls that are due at the same time keep their order.
class TimedCalls : public sc_core::sc_module {
 public:
  explicit TimedCalls(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(call_due);
    sensitive << due_;
  }

  void after(Ticks delay, std::function<void()> call) {
    calls_.emplace(now() + delay, std::move(call));
    if (simcontext()->elaboration_done()) due_.notify(sc_core::sc_time::from_value(delay));
  }

 private:
  using SC_CURRENT_USER_MODULE = TimedCalls;  // for SC_METHOD before SystemC 3

  Ticks now() const { return simcontext()->time_stamp().value(); }

  void call_due() {
    while (!calls_.empty() && calls_.begin()->first <= now()) {
      calls_.extract(calls_.begin()).mapped()();
    }
    if (!calls_.empty()) due_.notify(sc_core::sc_time::from_value(calls_.begin()->first - now()));
  }

  std::multimap<Ticks, std::function<void()>> calls_;
  sc_core::sc_event due_;
};

}  // namespace ascsim::models
