// The device that host code reaches through acl calls and <<<>>> launches, and their reports.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "sim/runtime/device.h"
#include "sim/runtime/streams.h"

namespace ascsim {

// While a session lives, it serves the host code of the thread that made it. Host code on a thread
// that has none is served by the process's session, which the environment configures.
class Session {
 public:
  explicit Session(Chip chip, LaunchOptions options = {}, MemoryFactory make_gm = {});
  // A part of `whole`, with options of its own. It uses the same device, and its reports are the
  // whole's too. It must end first.
  Session(Session& whole, LaunchOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session();

  static Session& current();

  Device& device() { return *device_; }
  LaunchOptions& options() { return options_; }
  const std::vector<Report>& reports() const { return reports_; }
  // Misuses of the acl calls, which belong to no launch.
  const std::vector<Finding>& host_findings() const { return host_findings_; }

  // All launches as one, with the host's findings. No launch takes no time.
  Report total() const;
  // Until the end of the last launch. It is less than their total where launches overlap.
  double elapsed_us() const;
  // When each launch on the device ran.
  const std::vector<ScheduledLaunch>& schedule() const { return streams_->queue().schedule(); }

  // Launches with the session's options, after all earlier launches, and keeps the report.
  const Report& launch(const Kernel& kernel, std::int64_t blocks);

  // As launch(), for a <<<>>> at `site`: bad arguments become a finding, and nothing is launched
  // between a kernel that stopped and the next synchronize().
  void enqueue(const Kernel& kernel, std::int64_t blocks, Site site, const void* stream = nullptr);
  // Waits for all streams. Returns whether every kernel enqueued since the last call ran to its
  // end.
  bool synchronize();
  bool synchronize(const StreamClock& tasks);
  // As synchronize(), for host code that can take an exception: throws std::runtime_error, with
  // the findings, if the last launch had an error.
  void throw_if_faulted();
  // It is an error unless it has a severity.
  void add_host_finding(Finding finding);
  // The number, from 1, by which messages name a new device allocation.
  int count_allocation() { return ++allocations_; }

  // For the acl calls, and free to change.
  Streams& streams() { return *streams_; }

  // Held by each call from host code, which may have several threads.
  std::recursive_mutex& mutex() { return mutex_; }

 protected:
  // Ends its service as the current session of this thread.
  void leave_thread();
  // Call it before the first launch.
  void use_queue(std::unique_ptr<LaunchQueue> queue);

 private:
  virtual void on_report(Report& /*report*/) {}
  virtual void on_host_finding(const Finding& /*finding*/) {}
  virtual bool may_throw(const std::string& /*message*/) { return true; }

  static Session* of_this_thread();
  Report blank_report() const;
  const Report& keep(Report report);
  Report refusal(const Kernel& kernel, Site site, const std::exception& error) const;
  std::optional<Finding> with_policy(Finding finding) const;
  void run_enqueued(const QueuedLaunch::Launcher& launch, const Kernel& kernel, std::int64_t blocks,
                    LaunchOptions options, TaskUse use);

  std::shared_ptr<Device> device_;
  std::shared_ptr<Streams> streams_;
  Session* whole_ = nullptr;
  LaunchOptions options_;
  std::vector<Report> reports_;
  std::vector<Finding> host_findings_;
  double began_us_ = 0;
  bool stopped_ = false;
  int allocations_ = 0;
  std::recursive_mutex mutex_;
  Session* outer_;
};

}  // namespace ascsim
