// A data path that all cores share, first come first served.
#pragma once

#include <algorithm>

#include "models/memory/ticks.h"

namespace ascsim::models {

class SharedChannel {
 public:
  explicit SharedChannel(double gb_s) : ticks_per_byte_(ticks_per_ns() / gb_s) {}

  // The delay from `now` after which the bytes have passed. A request that a core announces
  // `delay` ahead joins the queue at once, so that the channel never idles while it has work.
  Ticks pass(double bytes, Ticks now, Ticks delay) {
    const double service = bytes * ticks_per_byte_;
    backlog_ = std::max(0.0, backlog_ - static_cast<double>(now - updated_)) + service;
    updated_ = now;
    busy_ += service;
    return static_cast<std::int64_t>(std::max(backlog_, static_cast<double>(delay) + service));
  }

  double busy() const { return busy_; }
  void reset() {
    backlog_ = busy_ = 0;
    updated_ = 0;
  }

 private:
  double ticks_per_byte_;
  double backlog_ = 0;
  double busy_ = 0;
  Ticks updated_ = 0;
};

}  // namespace ascsim::models
