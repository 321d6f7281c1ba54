#include "sim/host/process_session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "sim/abi/host.h"
#include "sim/host/environment.h"
#include "sim/report/explain.h"
#include "sim/report/format.h"
#include "sim/report/running_details.h"
#include "sim/runtime/deferred_handlers.h"
#include "sim/runtime/trace_file.h"
#include "sim/runtime/wave_file.h"
#include "sim/support/output_file.h"

namespace ascsim {
namespace {

constexpr int kErrorFindingStatus = 1;
constexpr int kUsageStatus = 2;
// Later launches are summarised only if they have findings, and saved only at exit.
constexpr std::size_t kLaunchesReportedAtOnce = 16;

void tell_user(const std::string& text) {
  std::fflush(stdout);  // keeps the order where both streams go to one place
  fmt::print(stderr, "{}{}", text, text.ends_with('\n') ? "" : "\n");
}

class ProcessSession final : public Session {
 public:
  explicit ProcessSession(const Environment& environment)
      : Session(environment.chip, environment.options),
        json_path_(environment.json_path),
        trace_(environment.options.trace),
        waves_(environment.options.waves),
        explains_(environment.explain) {
    if (environment.saves_profile) details_.emplace();
    leave_thread();
    save();  // a path that cannot be written is refused before any work
  }

  // The status with which the process should end, if its own is 0.
  int finish() {
    if (reports().size() > kLaunchesReportedAtOnce) {
      Report all = total();
      all.findings.clear();  // each has been printed
      tell_user(summary(all));
    }
    attempt([&] { tell_of_overlap(); });
    if (explains_) tell_user("\n" + explain(total(), device().chip()));
    const bool traced = !trace_ || attempt([&] { trace_->close(); });
    const bool has_waves = !waves_ || attempt([&] { waves_->close(); });
    if (!try_to_save() || !traced || !has_waves) return kUsageStatus;
    const bool failed =
        std::ranges::count(host_findings(), Severity::error, &Finding::severity) > 0 ||
        std::ranges::any_of(reports(), &Report::has_errors);
    return failed ? kErrorFindingStatus : 0;
  }

 private:
  void on_report(Report& report) override {
    if (details_) details_->take_from(report);
    // These have been shown, and a program may launch without end.
    report.printed = std::string();
    report.dumps.clear();
    const bool early = reports().size() <= kLaunchesReportedAtOnce;
    if (early || !report.findings.empty()) tell_user(summary(report));
    // A program that aborts, say on a wrong value, leaves a whole report or none.
    if (early) {
      try_to_save();
    } else if (reports().size() == kLaunchesReportedAtOnce + 1 && !json_path_.empty()) {
      remove_output_file(json_path_);
    }
    if (!has_deferred_handlers() &&
        std::ranges::count(report.findings, FindingKind::interrupted, &Finding::kind) > 0) {
      std::raise(SIGINT);  // now for the program's own handler
    }
  }

  void tell_of_overlap() {
    double alone_us = 0;
    for (const Report& report : reports()) alone_us += report.timing ? report.task_us() : 0;
    if (std::abs(elapsed_us() - alone_us) <= 1e-6 * alone_us) return;
    tell_user(
        fmt::format("ascsim: the streams overlap, and take {:.2f} us together; one after another, "
                    "the launches take {:.2f} us",
                    elapsed_us(), alone_us));
  }

  void on_host_finding(const Finding& finding) override { tell_user(to_string(finding)); }

  void save() {
    if (json_path_.empty()) return;
    const Chip& chip = device().chip();
    write_output_file(json_path_, details_ ? to_detailed_json(chip, reports(), host_findings(),
                                                              details_->added_to(total()))
                                           : to_json(chip.name(), reports(), host_findings()));
  }

  bool try_to_save() {
    return attempt([&] { save(); });
  }

  template <class Write>
  static bool attempt(Write write) {
    try {
      write();
      return true;
    } catch (const std::exception& error) {
      tell_user(fmt::format("ascsim: {}", error.what()));
      return false;
    }
  }

  std::string json_path_;
  std::shared_ptr<TraceFile> trace_;
  std::shared_ptr<WaveFile> waves_;
  bool explains_;
  std::optional<RunningDetails> details_;
};

struct DeclaredTarget {
  const char* chip = "A2";
  std::optional<Arch> arch;
};

constinit DeclaredTarget declared_target;

ProcessSession* start_process_session() {
  try {
    Environment environment = read_environment(declared_target.chip);
    const Arch arch = environment.chip.arch();
    if (declared_target.arch.value_or(arch) != arch) {
      throw std::invalid_argument(
          fmt::format("ASCSIM_CHIP names {}, but this program was compiled for {}",
                      environment.chip.name(), name_of(declared_target.arch.value_or(arch))));
    }
    if (!environment.trace_path.empty()) {
      environment.options.trace =
          std::make_shared<TraceFile>(environment.trace_path, environment.trace_cores);
      environment.options.trace->writer()->begin_launch(environment.chip);  // checks the cores
    }
    if (!environment.waves_path.empty()) {
      environment.options.waves =
          std::make_shared<WaveFile>(environment.waves_path, environment.trace_cores);
      environment.options.waves->writer_for(environment.chip);  // checks the cores
    }
    return new ProcessSession(environment);
  } catch (const std::exception& error) {
    tell_user(fmt::format("ascsim: {}", error.what()));
    std::fflush(nullptr);
    std::_Exit(kUsageStatus);  // exit handlers may make acl calls, which would come back here
  }
}

// Never destroyed: the program's static destructors may still free device memory.
ProcessSession& the_process_session() {
  static ProcessSession* const session = start_process_session();
  return *session;
}

void finish_process(int status, void* /*unused*/) {
  const int ours = the_process_session().finish();
  // glibc runs the remaining handlers when exit() is called from one of them.
  if (status == 0 && ours != 0) std::exit(ours);
}

}  // namespace

Session& process_session() {
  Session& session = the_process_session();
  // Registered after the session's start, so that it runs before the statics that it needs die.
  [[maybe_unused]] static const int registered = on_exit(finish_process, nullptr);
  return session;
}

void abi::declare_target(Arch arch, const char* chip) {
  if (!declared_target.arch) {
    declared_target = {chip, arch};
    // The files are written even if nothing is launched.
    if (std::getenv("ASCSIM_JSON") != nullptr || std::getenv("ASCSIM_TRACE") != nullptr ||
        std::getenv("ASCSIM_WAVES") != nullptr) {
      process_session();
    }
  }
}

}  // namespace ascsim
