// A data path that all cores share, first come first served.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ascsim::models {

// Times are in picoseconds.
class SharedChannel {
 public:
  explicit SharedChannel(double gb_s) : ps_per_byte_(1000 / gb_s) {}

  // The delay from `now` after which the bytes have passed. A request that a core announces
  // `delay` ahead joins the queue at once, so that the channel never idles while it has work.
  std::uint64_t pass(double bytes, std::uint64_t now, std::uint64_t delay) {
    const double service = bytes * ps_per_byte_;
    backlog_ = std::max(0.0, backlog_ - static_cast<double>(now - updated_)) + service;
    updated_ = now;
    busy_ += service;
    return static_cast<std::int64_t>(std::max(backlog_, static_cast<double>(delay) + service));
  }

  double busy() const { return busy_; }

 private:
  double ps_per_byte_;
  double backlog_ = 0;
  double busy_ = 0;
  std::uint64_t updated_ = 0;
};

}  // namespace ascsim::models
