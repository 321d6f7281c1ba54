// How many bytes moved in each step of time, in bounded memory. Times are in core cycles.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ascsim {

// The steps grow as the run does. Transfers may be added in any order.
class ByteHistogram {
 public:
  // The bytes are spread evenly over the time.
  void add(double start, double end, double bytes) {
    while (end >= step_ * kMostSteps) double_steps();
    const auto last = static_cast<std::size_t>(end / step_);
    if (last >= bytes_.size()) bytes_.resize(last + 1);
    if (end <= start) {
      bytes_[last] += bytes;
      return;
    }
    for (auto at = static_cast<std::size_t>(std::max(start, 0.0) / step_); at <= last; ++at) {
      const double from = static_cast<double>(at) * step_;
      bytes_[at] += bytes * (std::min(end, from + step_) - std::max(start, from)) / (end - start);
    }
  }

  double step() const { return step_; }
  const std::vector<double>& bytes() const { return bytes_; }

 private:
  static constexpr double kMostSteps = 4096;

  void double_steps() {
    std::vector<double> halved((bytes_.size() + 1) / 2);
    for (std::size_t at = 0; at < bytes_.size(); ++at) halved[at / 2] += bytes_[at];
    bytes_.swap(halved);
    step_ *= 2;
  }

  double step_ = 64;
  std::vector<double> bytes_;
};

}  // namespace ascsim
