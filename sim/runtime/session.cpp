#include "sim/runtime/session.h"

#include <stdexcept>
#include <utility>

#include "sim/runtime/immediate_queue.h"

namespace ascsim {
namespace {

thread_local Session* thread_session = nullptr;

}  // namespace

Session::Session(Chip chip, LaunchOptions options, MemoryFactory make_gm)
    : device_(std::make_shared<Device>(std::move(chip), std::move(make_gm))),
      streams_(
          std::make_shared<Streams>(device_->memory(), std::make_unique<ImmediateQueue>(*device_))),
      options_(std::move(options)),
      outer_(std::exchange(thread_session, this)) {}

Session::Session(Session& whole, LaunchOptions options)
    : device_(whole.device_),
      streams_(whole.streams_),
      whole_(&whole),
      options_(std::move(options)),
      began_us_(whole.elapsed_us() + whole.began_us_),
      outer_(std::exchange(thread_session, this)) {
  streams_->host_waits(streams_->order().end_of_all());
}

Session::~Session() {
  // Whoever made a part has its results now.
  if (whole_ != nullptr) streams_->order().host_waits(streams_->order().end_of_all());
  leave_thread();
}

void Session::use_queue(std::unique_ptr<LaunchQueue> queue) {
  streams_ = std::make_shared<Streams>(device_->memory(), std::move(queue));
}

double Session::elapsed_us() const {
  return streams_->queue().end_us(streams_->order().end_of_all()) - began_us_;
}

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
  StreamOrder& order = streams_->order();
  streams_->host_waits(order.end_of_all());
  std::exception_ptr failure;
  std::size_t index = 0;
  const auto run = [&](const QueuedLaunch::Launcher& launch) {
    try {
      keep(launch(kernel, blocks, options_));
      index = reports_.size() - 1;
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  };
  streams_->queue().check_may_wait();
  streams_->queue().submit({order.add_task(nullptr), order.host(), false, run});
  streams_->host_waits(order.end_of(nullptr));
  if (failure) std::rethrow_exception(failure);
  return reports_[index];
}

void Session::enqueue(const Kernel& kernel, std::int64_t blocks, Site site, const void* stream) {
  if (stopped_) return;
  StreamOrder& order = streams_->order();
  const bool may_overlap = streams_->may_overlap(stream);
  const StreamTask task = order.add_task(stream);
  const TaskUse use{task, kernel.name, site, nullptr,
                    GmUse(may_overlap ? GmUse::Detail::exact : GmUse::Detail::hulls)};
  const auto run = [=, this, options = options_](const QueuedLaunch::Launcher& launch) {
    if (!stopped_) run_enqueued(launch, kernel, blocks, options, use);
  };
  streams_->queue().submit({task, order.host(), may_overlap, run});
}

void Session::run_enqueued(const QueuedLaunch::Launcher& launch, const Kernel& kernel,
                           std::int64_t blocks, LaunchOptions options, TaskUse use) {
  options.gm_use = &use.use;
  Report report;
  try {
    report = launch(kernel, blocks, options);
  } catch (const std::exception& error) {  // host code may be called from Python, through C
    report = refusal(kernel, use.site, error);
  }
  stopped_ |= report.stopped;
  if (std::optional<Finding> race = streams_->add_use(std::move(use))) {
    if ((race = with_policy(std::move(*race)))) report.findings.push_back(std::move(*race));
  }
  keep(std::move(report));
}

Report Session::refusal(const Kernel& kernel, Site site, const std::exception& error) const {
  const bool misuse = dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
  Report refused = blank_report();
  refused.kernel = kernel.name;
  refused.stopped = true;
  refused.findings.push_back({.kind = misuse ? FindingKind::invalid_argument : FindingKind::crash,
                              .site = site,
                              .message = error.what(),
                              .severity = Severity::error});
  return refused;
}

bool Session::synchronize() { return synchronize(streams_->order().end_of_all()); }

bool Session::synchronize(const StreamClock& tasks) {
  streams_->host_waits(tasks);
  return !std::exchange(stopped_, false);
}

void Session::throw_if_faulted() {
  synchronize();
  if (reports_.empty() || !reports_.back().has_errors()) return;
  std::string message;
  for (const Finding& finding : reports_.back().findings) message += to_string(finding) + "\n";
  message.erase(message.find_last_not_of('\n') + 1);
  if (may_throw(message)) throw std::runtime_error(message);
}

std::optional<Finding> Session::with_policy(Finding finding) const {
  if (options_.policy.ignored.contains(finding.kind)) return std::nullopt;
  if (!finding.severity || options_.policy.fatal.contains(finding.kind)) {
    finding.severity = Severity::error;
  }
  return finding;
}

void Session::add_host_finding(Finding finding) {
  std::optional<Finding> kept = with_policy(std::move(finding));
  if (!kept) return;
  if (whole_ != nullptr) whole_->host_findings_.push_back(*kept);
  on_host_finding(host_findings_.emplace_back(std::move(*kept)));
}

const Report& Session::keep(Report report) {
  if (whole_ != nullptr) whole_->reports_.push_back(report);
  on_report(reports_.emplace_back(std::move(report)));
  return reports_.back();
}

}  // namespace ascsim
