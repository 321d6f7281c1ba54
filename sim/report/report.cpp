#include "sim/report/report.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sim/report/profile.h"

namespace ascsim {
namespace {

// HBM is the limit, rather than the pipe that waits for it, once it is this busy.
constexpr double kHbmBoundShare = 0.8;

template <class Cycles>
double mean_us(const Report& report, Cycles cycles) {
  const std::vector<CoreTiming>& cores = report.timing.value().cores;
  double sum = 0;
  for (const CoreTiming& core : cores) sum += cycles(core);
  return cores.empty() ? 0 : sum / static_cast<double>(cores.size()) / report.clock_mhz;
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
  sum.cores.resize(std::max(sum.cores.size(), next.cores.size()));
  for (std::size_t index = 0; index < next.cores.size(); ++index) {
    CoreTiming& core = sum.cores[index];
    core.blocks += next.cores[index].blocks;
    core.cycles += next.cores[index].cycles;
    core.conflict_cycles += next.cores[index].conflict_cycles;
    for (const Pipe pipe : kAllPipes) core.busy[pipe] += next.cores[index].busy[pipe];
  }
  for (const auto bytes : {&Traffic::read_bytes, &Traffic::written_bytes, &Traffic::l2_hit_bytes,
                           &Traffic::hbm_read_bytes, &Traffic::hbm_written_bytes}) {
    sum.traffic.*bytes += next.traffic.*bytes;
  }
}

}  // namespace

std::int64_t total_bytes(std::span<const UbBuffer> budget) {
  std::int64_t bytes = 0;
  for (const UbBuffer& line : budget) bytes += line.bytes * line.count;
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

double Report::core_us() const {
  return mean_us(*this, [](const CoreTiming& core) { return core.cycles; });
}

double Report::pipe_us(Pipe pipe) const {
  return mean_us(*this, [&](const CoreTiming& core) { return core.busy[pipe]; });
}

std::string Report::bottleneck() const {
  const Pipe busiest = std::ranges::max(kPipes, {}, [&](Pipe pipe) { return pipe_us(pipe); });
  const double running_us = static_cast<double>(cycles()) / clock_mhz - timing.value().cold_us;
  if (task_us() - running_us > pipe_us(busiest)) return "launch";
  const bool moves_data = busiest == Pipe::mte2 || busiest == Pipe::mte3;
  if (moves_data && timing.value().hbm_busy_us >= kHbmBoundShare * core_us()) return "hbm";
  return name_of(busiest);
}

Report total(std::span<const Report> reports) {
  if (reports.empty()) throw std::invalid_argument("there is no launch to total");
  Report sum = reports.front();
  std::set<std::string> kernels{sum.kernel};
  for (const Report& next : reports.subspan(1)) {
    if (kernels.insert(next.kernel).second) sum.kernel += " + " + next.kernel;
    sum.blocks = std::max(sum.blocks, next.blocks);
    if (sum.not_covered.empty()) sum.not_covered = next.not_covered;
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
