#include "sim/runtime/session.h"

#include <stdexcept>
#include <utility>

namespace ascsim {
namespace {

thread_local Session* thread_session = nullptr;

}  // namespace

Session::Session(Chip chip, LaunchOptions options, MemoryFactory make_gm)
    : device_(std::move(chip), std::move(make_gm)),
      options_(std::move(options)),
      outer_(std::exchange(thread_session, this)) {}

Session::~Session() { leave_thread(); }

void Session::leave_thread() {
  for (Session** link = &thread_session; *link != nullptr; link = &(*link)->outer_) {
    if (*link == this) {
      *link = outer_;
      return;
    }
  }
}

Session* Session::of_this_thread() { return thread_session; }

Report Session::blank_report() const {
  Report report;
  report.chip = device_.chip().name();
  report.clock_mhz = device_.chip().clock_mhz();
  report.ub_bytes = device_.chip().ub_bytes();
  return report;
}

Report Session::total() const {
  Report all = reports_.empty() ? blank_report() : ascsim::total(reports_);
  if (reports_.empty()) {
    all.launches = 0;
    if (options_.timing) all.timing.emplace();
  }
  all.findings.insert(all.findings.begin(), host_findings_.begin(), host_findings_.end());
  return all;
}

const Report& Session::launch(const Kernel& kernel, std::int64_t blocks) {
  return keep(device_.launch(kernel, blocks, options_));
}

void Session::enqueue(const Kernel& kernel, std::int64_t blocks, Site site) {
  if (stopped_) return;
  try {
    stopped_ = launch(kernel, blocks).stopped;
  } catch (const std::exception& error) {  // host code may be called from Python, through C
    const bool misuse = dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
    Report refused = blank_report();
    refused.kernel = kernel.name;
    refused.stopped = stopped_ = true;
    refused.findings.push_back({.kind = misuse ? FindingKind::invalid_argument : FindingKind::crash,
                                .site = site,
                                .message = error.what(),
                                .severity = Severity::error});
    keep(std::move(refused));
  }
}

bool Session::synchronize() { return !std::exchange(stopped_, false); }

void Session::add_host_finding(Finding finding) {
  if (options_.policy.ignored.contains(finding.kind)) return;
  finding.severity = Severity::error;
  on_host_finding(host_findings_.emplace_back(std::move(finding)));
}

const Report& Session::keep(Report report) {
  if (report.timing) elapsed_us_ += report.task_us();
  on_report(reports_.emplace_back(std::move(report)));
  return reports_.back();
}

}  // namespace ascsim
