#include "sim/runtime/device.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "sim/machine/deferred_stores.h"
#include "sim/runtime/chip_runner.h"
#include "sim/runtime/kernel_run.h"
#include "sim/runtime/recorded_workload.h"
#include "sim/runtime/wave_file.h"
#include "sim/support/launch_lock.h"

namespace ascsim {
namespace {

// The writable buffers as they were, to take a rehearsal's results back.
class MemorySnapshot {
 public:
  explicit MemorySnapshot(GlobalMemory& memory) {
    for (const auto& buffer : memory.buffers()) {
      if (buffer->freed || !buffer->writable || buffer->bytes == 0) continue;
      saved_.push_back({buffer.get(), Mapping(buffer->bytes), buffer->unwritten});
      std::memcpy(saved_.back().contents.data(), buffer->data, buffer->bytes);
    }
  }

  void restore() const {
    for (const Saved& saved : saved_) {
      std::memcpy(saved.buffer->data, saved.contents.data(), saved.buffer->bytes);
      saved.buffer->unwritten = saved.unwritten;
    }
  }

 private:
  struct Saved {
    GmBuffer* buffer;
    Mapping contents;
    RangeSet unwritten;
  };
  std::vector<Saved> saved_;
};

void check_launch(const Chip& chip, const Kernel& kernel, std::int64_t blocks,
                  const LaunchOptions& options) {
  if (Core::current() != nullptr) throw std::invalid_argument("a kernel cannot launch a kernel");
  if (SignalGuard::is_in_handler()) {
    throw std::invalid_argument("a signal handler cannot launch a kernel during a launch");
  }
  if (blocks < 1 || blocks > kMaxBlocks) {
    throw std::invalid_argument(
        fmt::format("blocks is {}, and must lie in 1..{}", blocks, kMaxBlocks));
  }
  if (kernel.arch != chip.arch()) {
    throw std::invalid_argument(fmt::format("{} was compiled for {}, and cannot run on {}",
                                            kernel.name, name_of(kernel.arch), chip.name()));
  }
  if (options.timeout_s && !(*options.timeout_s > 0)) {
    throw std::invalid_argument(
        fmt::format("timeout_s is {}, and must be positive", *options.timeout_s));
  }
  if (!options.watch.empty() && !options.checks) {
    throw std::invalid_argument("watch needs checks, which follow each value");
  }
}

}  // namespace

Report Device::launch(const Kernel& kernel, std::int64_t blocks, const LaunchOptions& options) {
  return launch(kernel, blocks, options, nullptr);
}

Report Device::launch_on(const ChipTimer& timer, const Kernel& kernel, std::int64_t blocks,
                         const LaunchOptions& options, const SignalGuard& signals) {
  check_launch(chip_, kernel, blocks, options);
  VcdWriter* const waves =
      options.waves && options.timing ? &options.waves->writer_for(chip_) : nullptr;
  simulator_->record(waves);
  // A kernel declares its type as it runs, and the type says how many cores a block has.
  for (CoreRequest cores;;) {
    KernelRun attempt(chip_, vector_core(chip_.ub_bytes()), memory_, kernel,
                      static_cast<int>(blocks), options, signals, cores);
    Report report = attempt.run(timer);
    if (!attempt.restart_as()) {
      if (waves != nullptr) waves->end_launch(report.timing ? report.task_us() : 0);
      return report;
    }
    if (waves != nullptr) waves->drop_launch();
    cores = *attempt.restart_as();
  }
}

void Device::run_together(const Simulator& chip, std::span<Simulator::Overlapping> launches) {
  const LaunchLock lock;
  Simulator(chip).run_together(launches);
}

Report Device::launch(const Kernel& kernel, std::int64_t blocks, const LaunchOptions& options,
                      RecordedWorkload* recording) {
  check_launch(chip_, kernel, blocks, options);
  const LaunchLock lock;
  const SignalGuard signals(options.timeout_s);
  const auto run = [&](LaunchOptions chosen) {
    DeferredStores stores;  // all are complete when it goes out of scope
    chosen.deferred_stores = &stores;
    const auto timer = [&](Workload& kernels, int cores, std::span<Listener* const> listeners) {
      if (recording != nullptr) recording->record(kernels);
      Timing timing = ChipRunner(*simulator_, recording != nullptr ? *recording : kernels, cores,
                                 listeners, [&] { return stores.carry_out_some(); })
                          .run();
      if (recording != nullptr) recording->stop_recording();
      return timing;
    };
    return launch_on(timer, kernel, blocks, chosen, signals);
  };
  if (options.clear_l2) simulator_.emplace(chip_, make_gm_);
  if (options.starts_process) simulator_->start_process();
  if (options.warm_l2 && options.timing) {
    const MemorySnapshot snapshot(memory_);
    LaunchOptions rehearsal = options;
    rehearsal.echo = rehearsal.profile = false;
    rehearsal.trace.reset();
    rehearsal.waves.reset();
    rehearsal.listeners.clear();
    if (Report report = run(rehearsal); !report.timing) {
      if (options.echo) std::fwrite(report.printed.data(), 1, report.printed.size(), stdout);
      return report;
    }
    snapshot.restore();
  }
  return run(options);
}

}  // namespace ascsim
