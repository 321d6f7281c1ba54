// The one stream of accesses and records that a core emits. On its way to the listeners it passes
// the compiler's automatic sync, which puts an Await before a scalar access that needs one.
#pragma once

#include "sim/exec/execution_listener.h"
#include "sim/lowering/auto_sync.h"

namespace ascsim {

class ExecutionStream {
 public:
  explicit ExecutionStream(const CoreState& core) : core_(core) {}

  // `instructions` counts those of the whole launch.
  void begin_block(const ExecutionListeners& listeners, bool auto_sync, std::int64_t& instructions);
  void end_block();

  // `hull` is the footprint's, and is not empty. An access that is not `timed` has no record.
  void access(const Access& access, Range hull, bool timed = true) {
    if (syncs_) synchronize(access, hull, timed);
    for (ExecutionListener* listener : listeners_->accesses) listener->on_access(core_, access);
  }
  void memory_barrier(Opcode barrier);

  // Throws Fault if the core can now never go on.
  void issue(const Instruction& record);
  // Issues the plain C++ that has run so far. It counts in size(), but not among the instructions.
  void issue_scalar_work();
  // Gives the scalar unit a wait that only the chip sees.
  void pass_time(std::uint32_t cycles, Site site);
  // Issues a vector function, and leaves `ops` empty.
  void issue_function(const char* call, Site site, std::vector<RegisterOp>& ops,
                      const RegisterNames* names);
  // Makes the scalar unit wait for the first counts[pipe] records of each pipe, unless it has.
  void await(const PerPipe<std::uint64_t>& counts, const char* call, Site site);
  // Makes it wait for the records that use these bytes of local memory.
  void await_users_of(Range bytes, const char* call, Site site) {
    await_conflicts(/*write=*/true, bytes, call, site);
  }

  bool wants_data_flow() const { return !listeners_->data_flow.empty(); }
  // For example, data_flow(&ExecutionListener::on_operand, operand).
  template <class Event, class... Arguments>
  void data_flow(Event event, const Arguments&... arguments) const {
    for (ExecutionListener* listener : listeners_->data_flow) {
      (listener->*event)(core_, arguments...);
    }
  }

  // These count from the start of the block.
  std::uint64_t issued(Pipe pipe) const { return issued_[pipe]; }
  std::uint64_t scalar_waits() const { return scalar_waits_; }
  // How much memory the records take, in units of one record.
  std::uint64_t size() const { return size_; }

 private:
  void await_conflicts(bool write, Range bytes, const char* call, Site site) {
    if (auto_sync_.needs_no_wait(write, bytes, awaited_)) return;
    await(auto_sync_.needs_in_local(write, bytes, awaited_), call, site);
  }
  void synchronize(const Access& access, Range hull, bool timed);

  const CoreState& core_;
  const ExecutionListeners* listeners_ = nullptr;
  std::int64_t* instructions_ = nullptr;
  bool syncs_ = true;
  lowering::AutoSync auto_sync_;
  PerPipe<std::uint64_t> issued_{};
  PerPipe<std::uint64_t> awaited_{};
  std::uint64_t scalar_waits_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace ascsim
