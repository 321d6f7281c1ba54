#include "sim/report/report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

#include "sim/report/profile.h"

namespace ascsim {
namespace {

template <class Cycles>
double mean_us(const Report& report, bool cube, Cycles cycles) {
  double sum = 0;
  for (const CoreTiming& core : report.timing.value().cores) {
    if (core.cube == cube) sum += cycles(core);
  }
  return sum == 0 ? 0 : sum / report.cores_used(cube) / report.clock_mhz;
}

void add_core(CoreTiming& sum, const CoreTiming& next) {
  sum.blocks += next.blocks;
  sum.cycles += next.cycles;
  sum.conflict_cycles += next.conflict_cycles;
  sum.matrix_cycles += next.matrix_cycles;
  for (const Pipe pipe : kAllPipes) {
    sum.busy[pipe] += next.busy[pipe];
    sum.unit_flag_cycles[pipe] += next.unit_flag_cycles[pipe];
  }
}

// Each core meets the one with its number among those of its kind.
void add_cores(std::vector<CoreTiming>& sum, const std::vector<CoreTiming>& next) {
  auto place = sum.begin();
  for (const CoreTiming& core : next) {
    while (core.cube && place != sum.end() && !place->cube) ++place;
    if (place == sum.end() || place->cube != core.cube) {
      place = sum.insert(place, {.cube = core.cube});
    }
    add_core(*place++, core);
  }
}

double busy_cycles(const Timing& timing) {
  double sum = 0;
  for (const CoreTiming& core : timing.cores) {
    for (const double cycles : core.busy) sum += cycles;
  }
  return sum;
}

void add_timing(Timing& sum, const Timing& next) {
  const double before = busy_cycles(sum);
  const double added = busy_cycles(next);
  if (before + added > 0) {
    sum.assumed_share =
        (sum.assumed_share * before + next.assumed_share * added) / (before + added);
  }
  sum.task_us += next.task_us;
  sum.hbm_busy_us += next.hbm_busy_us;
  sum.cold_us += next.cold_us;
  add_cores(sum.cores, next.cores);
  for (const auto bytes : {&Traffic::read_bytes, &Traffic::written_bytes, &Traffic::l2_hit_bytes,
                           &Traffic::hbm_read_bytes, &Traffic::hbm_written_bytes}) {
    sum.traffic.*bytes += next.traffic.*bytes;
  }
}

}  // namespace

// Where buffers overlap, as static tensors may, those bytes count once.
std::int64_t total_bytes(std::span<const UbBuffer> budget) {
  std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
  ranges.reserve(budget.size());
  for (const UbBuffer& line : budget) {
    ranges.emplace_back(line.address, line.address + line.bytes * line.count);
  }
  std::ranges::sort(ranges);
  std::int64_t bytes = 0;
  std::int64_t reached = 0;
  for (const auto& [begin, end] : ranges) {
    bytes += std::max<std::int64_t>(0, end - std::max(begin, reached));
    reached = std::max(reached, end);
  }
  return bytes;
}

bool Report::has_errors() const {
  return std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

std::int64_t Report::cycles() const {
  double most = 0;
  for (const CoreTiming& core : timing.value().cores) most = std::max(most, core.cycles);
  return std::llround(most);
}

int Report::cores_used(bool cube) const {
  return static_cast<int>(std::ranges::count(timing.value().cores, cube, &CoreTiming::cube));
}

double Report::core_us() const {
  return mean_us(*this, cores_used(false) == 0, std::mem_fn(&CoreTiming::cycles));
}

double Report::cube_core_us() const {
  return mean_us(*this, true, std::mem_fn(&CoreTiming::cycles));
}

double Report::pipe_us(Pipe pipe) const {
  return mean_us(*this, false, [&](const CoreTiming& core) { return core.busy[pipe]; });
}

double Report::cube_pipe_us(Pipe pipe) const {
  return mean_us(*this, true, [&](const CoreTiming& core) { return core.busy[pipe]; });
}

double Report::cube_utilization() const {
  const double ran_us = cube_core_us() * cores_used(true);
  return ran_us > 0 && chip_cube_cores > 0 ? ran_us / (task_us() * chip_cube_cores) : 0;
}

const char* distinct_name(Pipe pipe, bool cube) {
  if (cube && pipe == Pipe::scalar) return "cube_scalar";
  if (cube && pipe == Pipe::mte2) return "cube_mte2";
  return cube && pipe == Pipe::mte3 ? "cube_mte3" : name_of(pipe);
}

Report total(std::span<const Report> reports) {
  if (reports.empty()) throw std::invalid_argument("there is no launch to total");
  Report sum = reports.front();
  std::set<std::string> kernels{sum.kernel};
  for (const Report& next : reports.subspan(1)) {
    if (kernels.insert(next.kernel).second) sum.kernel += " + " + next.kernel;
    sum.blocks = std::max(sum.blocks, next.blocks);
    if (sum.not_covered.empty()) sum.not_covered = next.not_covered;
    sum.chip_cube_cores = std::max(sum.chip_cube_cores, next.chip_cube_cores);
    sum.stopped = sum.stopped || next.stopped;
    sum.launches += next.launches;
    sum.instructions += next.instructions;
    if (sum.timing && next.timing) {
      add_timing(*sum.timing, *next.timing);
      sum.task_us_range.low += next.task_us_range.low;
      sum.task_us_range.high += next.task_us_range.high;
    } else {
      sum.timing.reset();
    }
    sum.findings.insert(sum.findings.end(), next.findings.begin(), next.findings.end());
    if (next.watch && !next.watch->steps.empty()) sum.watch = next.watch;
    sum.printed += next.printed;
    sum.dumps.insert(sum.dumps.end(), next.dumps.begin(), next.dumps.end());
    sum.approximate_calls.insert(next.approximate_calls.begin(), next.approximate_calls.end());
    if (total_bytes(next.ub_buffers) > total_bytes(sum.ub_buffers))
      sum.ub_buffers = next.ub_buffers;
  }
  sum.profile = total_profile(reports);
  return sum;
}

}  // namespace ascsim
