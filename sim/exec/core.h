// Runs one block of a kernel on a fiber, and gives its API calls the state that they work on.
#pragma once

#include <atomic>

#include "sim/exec/execution_stream.h"
#include "sim/exec/init_tracking.h"
#include "sim/exec/launch_state.h"
#include "sim/exec/pipe_gates.h"
#include "sim/machine/core_state.h"
#include "sim/support/fiber.h"

namespace ascsim {

class CallContext;
struct LibraryState;
namespace vf {
struct Function;
}

// What the checks of accesses through raw pointers remember.
struct RawAccessHistory {
  // An access in the code that last touched the final bytes of a UB buffer.
  struct BufferEnd {
    const void* instruction = nullptr;
    std::int32_t region = abi::LocalRef::kNoRegion;
    std::uint64_t calls = 0;  // the records of API calls that the block had issued by then
  };
  std::vector<BufferEnd> buffer_ends;
  std::uint64_t records = 0;      // that such accesses have issued
  std::vector<std::byte> padded;  // what the last read that ran into GM's padding gets
};

// Cores outlive launches, because mapping their memory costs more than a small launch does.
class Core {
 public:
  // sim/calls defines these two types, so their owner passes them in.
  Core(LibraryState& library, vf::Function& function) : library(library), function(function) {}

  // The core whose kernel this thread is running, if any.
  static Core* current() { return current_; }

  CoreState state;
  ExecutionStream stream{state};
  LibraryState& library;   // what TPipe, the queues and the other library classes remember
  vf::Function& function;  // the open vector function
  PipeGates gates;
  // By Space: the core whose memory a PartnerMemory has put there, or -1.
  std::array<int, kSpaceCount> memory_owners{};

  // What the checks remember from one call to the next.
  PendingResults pending_results;
  RawAccessHistory raw_accesses;
  std::uint32_t callers = 0;  // the Site::caller of the next API call

  // ---- For the launch.

  void begin_block(LaunchState& launch, const CoreKind& kind, int index, int block);
  // Runs the kernel until it yields, stops or ends. Returns whether the block has ended.
  bool resume();
  // Where the kernel is: inside this call or, if null, in its own code.
  const CallContext* operation() const { return operation_.load(std::memory_order_relaxed); }
  // Whether it is safe to abandon the kernel at any instruction.
  bool in_kernel_code() const { return in_body_ && operation() == nullptr; }
  Site last_site() const { return last_site_; }
  Fiber& fiber() { return fiber_; }

  // ---- For API calls.

  LaunchState& launch() const { return *launch_; }
  Scheduler& scheduler() const { return *launch_->scheduler; }
  bool checks() const { return checks_; }
  bool timed() const { return timed_; }

  // Short names for the parts of `state` that most calls use.
  Arch arch() const { return state.arch; }
  int index() const { return state.index; }
  int block() const { return state.block; }
  // How many blocks the launch has on this kind of core.
  int blocks_of_kind() const { return launch_->layout.blocks_like(block()).size(); }
  LocalMemory& ub() { return state.memory(Space::ub); }
  BufferLayout& layout() { return state.layout(Space::ub); }
  ControlRegister& control() { return state.control; }
  std::string describe(Range bytes) const { return state.describe(bytes, launch_->memory); }

  // Ends the launch with this finding. The kernel is then left through abandon().
  void stop(Finding finding);
  [[noreturn]] void abandon() { fiber_.abandon(); }

  // perform() calls these around each API call. leave() may let other cores run.
  const CallContext* enter(const CallContext* operation, Site site) {
    const CallContext* outer = this->operation();
    operation_.store(operation, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    last_site_ = site;
    return outer;
  }
  void leave(const CallContext* outer, bool may_yield) {
    if (outer == nullptr && may_yield) scheduler().after_call(index(), stream.size());
    std::atomic_signal_fence(std::memory_order_seq_cst);
    operation_.store(outer, std::memory_order_relaxed);
  }

 private:
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Core* current_ = nullptr;

  static void run_block();

  LaunchState* launch_ = nullptr;
  bool checks_ = true;
  bool timed_ = true;
  bool returned_ = false;  // the kernel's function has returned
  Fiber fiber_;
  std::atomic<const CallContext*> operation_ = nullptr;
  std::atomic<bool> in_body_ = false;
  Site last_site_{};
};

}  // namespace ascsim
