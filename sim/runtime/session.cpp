#include "sim/runtime/session.h"

#include <stdexcept>
#include <utility>

namespace ascsim {
namespace {

thread_local Session* thread_session = nullptr;

}  // namespace

Session::Session(Chip chip, LaunchOptions options, MemoryFactory make_gm)
    : device_(std::make_shared<Device>(std::move(chip), std::move(make_gm))),
      options_(std::move(options)),
      outer_(std::exchange(thread_session, this)) {}

Session::Session(Session& whole, LaunchOptions options)
    : device_(whole.device_),
      whole_(&whole),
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
  report.chip = device_->chip().name();
  report.chip_changes = device_->chip().changes();
  report.clock_mhz = device_->chip().clock_mhz();
  report.ub_bytes = device_->chip().ub_bytes();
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
  return keep(device_->launch(kernel, blocks, options_));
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

void Session::throw_if_faulted() {
  synchronize();
  if (reports_.empty() || !reports_.back().has_errors()) return;
  std::string message;
  for (const Finding& finding : reports_.back().findings) message += to_string(finding) + "\n";
  message.erase(message.find_last_not_of('\n') + 1);
  if (may_throw(message)) throw std::runtime_error(message);
}

void Session::add_host_finding(Finding finding) {
  if (options_.policy.ignored.contains(finding.kind)) return;
  if (!finding.severity || options_.policy.fatal.contains(finding.kind)) {
    finding.severity = Severity::error;
  }
  if (whole_ != nullptr) whole_->host_findings_.push_back(finding);
  on_host_finding(host_findings_.emplace_back(std::move(finding)));
}

const Report& Session::keep(Report report) {
  const double task_us = report.timing ? report.task_us() : 0;
  elapsed_us_ += task_us;
  if (whole_ != nullptr) {
    whole_->elapsed_us_ += task_us;
    whole_->reports_.push_back(report);
  }
  on_report(reports_.emplace_back(std::move(report)));
  return reports_.back();
}

}  // namespace ascsim
