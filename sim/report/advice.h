// What to change in a kernel, and what each change would gain.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/report/report.h"

namespace ascsim {

// A change that gains a smaller share of the task's time is not worth its paragraph.
inline constexpr double kLeastShareOfAdvice = 0.03;

struct Advice {
  std::string kind;  // docs/profiling.md lists them
  std::string file;
  std::uint32_t line = 0;
  std::string cause;   // whole sentences
  std::string change;  // likewise
  double gain_us = 0;  // from this change alone
};

// Finds the advice for one launch, by timing it again with changes. sim/advice implements it.
class Adviser {
 public:
  virtual ~Adviser() = default;

  // It takes a few times as long as the launch did, and waits while another launch runs.
  virtual std::vector<Advice> advise() const = 0;
  // All that it knows, for adviser_from_bytes() of the same release.
  virtual std::string to_bytes() const = 0;
};

// A launch that stands for those like it, whose time in all is `weight` times its own.
struct AdvisedLaunch {
  std::shared_ptr<const Adviser> adviser;
  double weight = 1;
};

// The few launches that stand for most of a report's time; none without a profile.
std::vector<AdvisedLaunch> launches_to_advise(const Report& report);

// The largest gain comes first. `task_us` is the time of all of the report's launches.
std::vector<Advice> advise(std::span<const AdvisedLaunch> launches, double task_us);
std::vector<Advice> advise(const Report& report);

}  // namespace ascsim
