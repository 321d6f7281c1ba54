// What a launch tells its user.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "models/chip_change.h"
#include "models/timing.h"
#include "sim/check/finding.h"
#include "sim/isa/data_type.h"
#include "sim/report/value_history.h"

namespace ascsim {

// One DumpTensor call.
struct TensorDump {
  Site site;
  int block = 0;
  std::uint32_t tag = 0;  // the call's `desc` argument
  DataType type = DataType::u8;
  std::vector<std::uint32_t> shape;
  std::string bytes;
};

// One line of the UB budget: `count` buffers of `bytes` each.
struct UbBuffer {
  Site site;
  std::string name;
  std::int64_t address = 0;
  std::int64_t bytes = 0;
  int count = 1;
};

std::int64_t total_bytes(std::span<const UbBuffer> budget);

struct Profile;

struct TimeRange {
  double low = 0;
  double high = 0;
};

struct Report {
  std::string kernel;
  std::string chip;
  double clock_mhz = 0;
  int blocks = 0;
  int launches = 1;
  bool stopped = false;           // by a fault, so that its results are incomplete
  std::optional<Timing> timing;   // absent with timing off, and for a launch that stopped
  std::int64_t instructions = 0;  // over all blocks, with those inside vector functions
  std::vector<Finding> findings;
  std::string printed;  // by the kernel's printf
  std::vector<TensorDump> dumps;
  std::set<std::string> approximate_calls;  // whose decomposition is ours, not the vendor's
  std::int64_t ub_bytes = 0;
  std::vector<UbBuffer> ub_buffers;        // of the block that used most
  std::shared_ptr<const Profile> profile;  // null without `timing`, or if it was turned off
  std::optional<ValueHistory> watch;
  std::string compiler{};     // that built the kernel, such as "clang 14.0.6"
  std::string not_covered{};  // what its build could not time or check; usually empty
  TimeRange task_us_range{};  // holds four in five of a device's times; it needs `timing`
  std::vector<ChipChange> chip_changes{};
  int chip_cube_cores = 0;
  double block_start_cycles = 0;  // for which each block sets itself up

  bool has_errors() const;

  // These need `timing`.
  double task_us() const { return timing.value().task_us; }
  std::int64_t cycles() const;  // of the slowest core
  int cores_used(bool cube) const;
  // Means over the cores used of one kind, which are 0 if there are none. A launch that has no
  // vector core gives its cube cores' time as core_us().
  double core_us() const;
  double cube_core_us() const;
  double pipe_us(Pipe pipe) const;  // busy time
  double cube_pipe_us(Pipe pipe) const;
  // The share of the task for which the chip's cube cores ran, as the profiler defines it.
  double cube_utilization() const;
  // What takes most of the critical path: a pipe's distinct_name(), "hbm" or "launch".
  std::string bottleneck() const;
};

// A name that no pipe of the other kind of core has, such as "mte2", "cube_mte2" or "mac".
const char* distinct_name(Pipe pipe, bool cube);

// One report for launches that ran one after another on one chip.
Report total(std::span<const Report> reports);

}  // namespace ascsim
