#include "sim/exec/execution_stream.h"

#include "sim/exec/segment_counts.h"

namespace ascsim {
namespace {

bool is_wait(const Instruction::Work& work) {
  return std::holds_alternative<WaitFlag>(work) || std::holds_alternative<Await>(work) ||
         std::holds_alternative<Barrier>(work);
}

// Nothing else depends on when such an access happens. So the plain C++ between many of them can
// be timed in one piece after the last, which makes a loop over elements faster to simulate.
bool is_local_access(const Instruction::Work& work) {
  const auto* access = std::get_if<ScalarAccess>(&work);
  return access != nullptr && access->space != Space::gm;
}

}  // namespace

void ExecutionStream::begin_block(const ExecutionListeners& listeners, bool auto_sync,
                                  std::int64_t& instructions) {
  listeners_ = &listeners;
  instructions_ = &instructions;
  syncs_ = auto_sync;
  auto_sync_.reset(*core_.kind);
  issued_ = awaited_ = {};
  scalar_waits_ = size_ = 0;
  for (ExecutionListener* listener : listeners_->all) listener->on_block_begin(core_);
}

void ExecutionStream::end_block() {
  for (ExecutionListener* listener : listeners_->all) listener->on_block_end(core_);
}

void ExecutionStream::synchronize(const Access& access, Range hull, bool timed) {
  const bool write = access.mode != AccessMode::read;
  const bool in_gm = access.space == Space::gm;
  if (!in_gm && access.space != Space::ub) return;  // the scalar unit cannot reach it
  if (access.pipe != Pipe::scalar) {
    const std::uint64_t record = issued_[access.pipe] + 1;
    return in_gm ? auto_sync_.note_gm(access.pipe, write, access.gm_buffer, hull, record)
                 : auto_sync_.note_local(access.pipe, write, hull, record);
  }
  if (access.mode == AccessMode::atomic) return;
  if (timed && !in_gm) return await_conflicts(write, hull, access.call, access.site);
  const PerPipe<std::uint64_t> needs = in_gm ? auto_sync_.needs_in_gm(write, access.gm_buffer, hull)
                                             : auto_sync_.needs_in_local(write, hull);
  if (timed) return await(needs, access.call, access.site);
  for (const PipeSpec& spec : core_.kind->pipes) {
    const std::uint64_t count = std::min(needs[spec.pipe], issued_[spec.pipe]);
    if (count == 0) continue;
    const Instruction await{access.call, access.site, Pipe::scalar, Await{spec.pipe, count}};
    for (ExecutionListener* listener : listeners_->accesses) {
      listener->on_untimed_await(core_, await);
    }
  }
}

void ExecutionStream::memory_barrier(Opcode barrier) {
  for (ExecutionListener* listener : listeners_->accesses) {
    listener->on_memory_barrier(core_, barrier);
  }
}

void ExecutionStream::issue_scalar_work() {
  while (!SegmentCounts::empty()) {
    const std::span<const ScalarWork> works = SegmentCounts::pop();
    size_ += works.size();
    for (ExecutionListener* listener : listeners_->records) listener->on_scalar_work(core_, works);
  }
}

void ExecutionStream::issue(const Instruction& record) {
  if (!SegmentCounts::empty() && !is_local_access(record.work)) issue_scalar_work();
  ++issued_[record.pipe];
  ++size_;
  ++*instructions_;
  if (record.pipe == Pipe::scalar && is_wait(record.work)) ++scalar_waits_;
  for (ExecutionListener* listener : listeners_->records) listener->on_record(core_, record);
}

void ExecutionStream::pass_time(std::uint32_t cycles, Site site) {
  const Instruction record{"CrossCoreWaitFlag", site, Pipe::scalar, ScalarCycles{cycles}};
  for (ExecutionListener* listener : listeners_->records) listener->on_idle(core_, record);
}

void ExecutionStream::issue_function(const char* call, Site site, std::vector<RegisterOp>& ops,
                                     const RegisterNames* names) {
  constexpr std::size_t kOpsPerRecord = 4;  // by their size in memory
  size_ += ops.size() / kOpsPerRecord;
  *instructions_ += std::ssize(ops);
  issue({call, site, Pipe::vector, VectorFunction{ops, names}});
  for (ExecutionListener* listener : listeners_->records) listener->on_function_end(core_, ops);
  ops.clear();
}

void ExecutionStream::await(const PerPipe<std::uint64_t>& counts, const char* call, Site site) {
  for (const PipeSpec& spec : core_.kind->pipes) {
    // An open vector function's accesses are noted before its record is issued.
    const std::uint64_t count = std::min(counts[spec.pipe], issued_[spec.pipe]);
    if (count <= awaited_[spec.pipe]) continue;
    awaited_[spec.pipe] = count;
    auto_sync_.note_wait();
    issue({call, site, Pipe::scalar, Await{spec.pipe, count}});
  }
}

}  // namespace ascsim
