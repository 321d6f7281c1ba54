#include "sim/runtime/chip_runner.h"

#include <sched.h>

#include <system_error>
#include <utility>

namespace ascsim {
namespace {

// In a short launch, starting a thread would cost more than it saves.
constexpr std::size_t kRecordsWorthAThread = 4096;
// Waking a thread is costly too, so it is woken for several batches at once.
constexpr std::size_t kBatchesWorthWaking = 6;

ChipRunner* current = nullptr;

Fiber& chip_fiber() {
  static Fiber& fiber = *new Fiber;
  return fiber;
}

bool has_second_cpu() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) != 0 || CPU_COUNT(&cpus) > 1;
}

}  // namespace

ChipRunner::ChipRunner(Simulator& simulator, Workload& kernels, int cores,
                       std::span<Listener* const> listeners, std::function<bool()> spare_work)
    : simulator_(simulator),
      kernels_(kernels),
      listeners_(listeners),
      spare_work_(std::move(spare_work)),
      fiber_(chip_fiber()),
      answers_(cores) {
  settings_ = WorkloadSettings::of(kernels);
}

ChipRunner::~ChipRunner() {
  wake_helper_.notify_one();
  while (helper_.joinable() && spare_work_ && spare_work_()) continue;
  if (helper_.joinable()) helper_.join();
}

Timing ChipRunner::run() {
  current = this;
  fiber_.start(run_chip);
  Lock lock(mutex_);
  std::optional<Batch::Then> last;
  // What the chip asked for and did not need is answered too, however late it ends.
  while (chip_is_ != ChipIs::done || !requests_.empty()) {
    if (!requests_.empty()) {
      // A full batch may have left spare work.
      const bool has_work = chip_can_run() || last == Batch::Then::more;
      if (has_work && answers_waiting_ >= kBatchesWorthWaking) call_helper();
      last = answer(lock);
    } else if (chip_can_run()) {
      is_on_caller_ = true;
      resume_chip(lock);
      is_on_caller_ = false;
    } else if (!do_spare_work(lock) && chip_is_ == ChipIs::running && requests_.empty()) {
      wake_caller_.wait(lock);
    }
  }
  if (kernel_failure_) std::rethrow_exception(kernel_failure_);
  if (chip_failure_) std::rethrow_exception(chip_failure_);
  return std::move(timing_).value();
}

void ChipRunner::run_chip() {
  ChipRunner& runner = *current;
  try {
    runner.timing_ = runner.simulator_.run(runner, runner.listeners_);
  } catch (...) {
    runner.chip_failure_ = std::current_exception();
  }
  runner.fiber_.abandon();
}

void ChipRunner::begin_block(int core, int block) {
  const Lock lock(mutex_);
  ask({.core = core, .block = block});
}

Batch ChipRunner::next_batch(int core, std::uint64_t cycle) {
  Lock lock(mutex_);
  Answer& answer = answers_[core];
  if (!answer.asked) ask({.core = core, .cycle = cycle});
  // On the caller's thread, the chip would keep the kernels from the work that has piled up.
  const bool gives_way =
      is_on_caller_ && helper_.joinable() && requests_.size() >= kBatchesWorthWaking;
  if (!answer.batch || gives_way) {
    awaited_core_ = core;
    lock.unlock();
    fiber_.suspend();
    lock.lock();
  }
  const Batch batch = std::exchange(answer, {}).batch.value();
  --answers_waiting_;
  if (batch.then == Batch::Then::more) ask({.core = core, .cycle = cycle});
  return batch;
}

void ChipRunner::ask(const Request& request) {
  answers_[request.core].asked = true;
  requests_.push_back(request);
  if (requests_.size() == kBatchesWorthWaking) wake_caller_.notify_one();
}

bool ChipRunner::chip_can_run() const {
  return chip_is_ == ChipIs::parked && (!awaited_core_ || answers_[*awaited_core_].batch);
}

void ChipRunner::resume_chip(Lock& lock) {
  chip_is_ = ChipIs::running;
  awaited_core_.reset();
  lock.unlock();
  fiber_.resume();
  lock.lock();
  chip_is_ = awaited_core_ ? ChipIs::parked : ChipIs::done;
}

Batch::Then ChipRunner::answer(Lock& lock) {
  const Request request = requests_.front();
  requests_.pop_front();
  lock.unlock();
  Batch batch{{}, Batch::Then::stop};
  try {
    if (!kernel_failure_) {
      if (request.block) kernels_.begin_block(request.core, *request.block);
      batch = kernels_.next_batch(request.core, request.cycle);
    }
  } catch (...) {
    kernel_failure_ = std::current_exception();
  }
  records_ += batch.instructions.size();
  lock.lock();
  answers_[request.core].batch = batch;
  ++answers_waiting_;
  return batch.then;
}

// It unlocks the mutex for a while, whatever it returns.
bool ChipRunner::do_spare_work(Lock& lock) {
  lock.unlock();
  const bool has_worked = spare_work_ && spare_work_();
  lock.lock();
  return has_worked;
}

void ChipRunner::call_helper() {
  if (helper_.joinable()) return wake_helper_.notify_one();
  if (records_ < kRecordsWorthAThread || !std::exchange(may_start_helper_, false)) return;
  try {
    if (has_second_cpu()) helper_ = std::thread(&ChipRunner::help, this);
  } catch (const std::system_error&) {
    return;  // the caller then does all of the work
  }
}

void ChipRunner::help() {
  Lock lock(mutex_);
  while (chip_is_ != ChipIs::done) {
    if (chip_can_run()) {
      resume_chip(lock);
      wake_caller_.notify_one();
    } else if (!do_spare_work(lock) && !chip_can_run() && chip_is_ != ChipIs::done) {
      wake_helper_.wait(lock);
    }
  }
  while (do_spare_work(lock)) continue;
}

}  // namespace ascsim
