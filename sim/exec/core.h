// One core as a kernel sees it: its UB, its registers and its stream of instructions.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "models/workload.h"
#include "sim/exec/launch_state.h"
#include "sim/exec/narrowed_fields.h"
#include "sim/lowering/auto_sync.h"
#include "sim/machine/control_register.h"
#include "sim/machine/ub_layout.h"
#include "sim/machine/unified_buffer.h"
#include "sim/support/fiber.h"

namespace ascsim {

class Operation;

// Cores outlive launches, since mapping their memory costs more than a small launch does.
class Core {
 public:
  // The core whose kernel this thread is running, if any.
  static Core* current() { return current_; }

  // ---- For the launch.

  void begin_block(LaunchState& launch, int index, int block);
  // Runs the kernel until it has a batch, which lasts until the second next. `cycle` is what the
  // kernel's clock reads.
  Batch run(std::uint64_t cycle);
  // Where the kernel is: inside this call or, if null, in its own code.
  const Operation* operation() const { return operation_.load(std::memory_order_relaxed); }
  // Whether it is safe to abandon the kernel at any instruction.
  bool in_kernel_code() const { return in_body_ && operation() == nullptr; }
  Site last_site() const { return last_site_; }
  Fiber& fiber() { return fiber_; }

  // ---- For API calls.

  LaunchState& launch() const { return *launch_; }
  Arch arch() const { return arch_; }
  bool checks() const { return checks_; }
  bool timed() const { return timed_; }
  int index() const { return index_; }
  int block() const { return block_; }
  std::uint64_t cycle() const { return cycle_; }  // exact only just after wait_for_turn()

  UnifiedBuffer& ub() { return ub_; }
  UbLayout& layout() { return layout_; }
  ControlRegister& control() { return control_; }
  NarrowedFields& narrowed_fields() { return narrowed_fields_; }
  AutoSync& auto_sync() { return auto_sync_; }
  // "bytes 0..63 of argument 'x'", for UB offsets or simulated GM addresses.
  std::string describe(Range bytes) const;
  // Offers the present buffers as the report's UB budget. Called before any are dropped.
  void record_budget();

  // What a family of calls keeps between calls. Each block starts with a default-constructed T.
  template <class T>
  T& state() {
    std::shared_ptr<void>& slot = states_[kStateSlot<T>];
    if (!slot) slot = std::make_shared<T>();
    return *static_cast<T*>(slot.get());
  }

  // Appends to the stream. Throws Fault if the core can now never go on.
  void issue(const Instruction& instruction);
  // Takes a vector function's ops, leaving `ops` empty, and keeps them for as long as its record.
  std::span<const RegisterOp> hold(std::vector<RegisterOp>& ops);
  std::uint64_t issued(Pipe pipe) const { return issued_[pipe]; }
  // Makes the scalar unit wait for these instructions, unless it already has.
  void await(const PerPipe<std::uint64_t>& counts, const char* call, Site site);

  // Returns once the scalar unit has issued everything so far, in order of simulated time among
  // the cores. Whatever reads the clock or another core's work calls this first.
  void wait_for_turn();
  // Before a plain GM access, which may be one end of a hand-written signal if it is the line's
  // first or the scalar unit has waited since its last. Such an access does not run ahead.
  void before_possible_signal(Site site);
  // Where the core polled in vain since the launch last made progress; empty if it did not.
  std::optional<Site> idle_at() const;
  void note_vain_poll(Site site);

  // Ends the launch with this finding. The kernel is then left through abandon().
  void stop(Finding finding);
  [[noreturn]] void abandon() { fiber_.abandon(); }

  // Brackets of an API call, which perform() places. leave() may let other cores run.
  const Operation* enter(const Operation* operation, Site site) {
    const Operation* outer = this->operation();
    operation_.store(operation, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    last_site_ = site;
    return outer;
  }
  void leave(const Operation* outer) {
    if (batch_weight_ >= batch_limit_ && outer == nullptr) yield(Batch::Then::more);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    operation_.store(outer, std::memory_order_relaxed);
  }

 private:
  static constexpr std::size_t kStateSlots = 32;
  static std::size_t new_state_slot();
  template <class T>
  static inline const std::size_t kStateSlot = new_state_slot();
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Core* current_ = nullptr;

  struct Records {
    std::vector<Instruction> instructions;
    std::vector<std::vector<RegisterOp>> held_ops;
  };
  // How often the scalar unit had waited when a line last made an access that may be a signal.
  struct SignalSite {
    std::uint32_t line = 0;
    std::uint64_t waits = 0;
  };

  static void run_block();
  void yield(Batch::Then then);

  LaunchState* launch_ = nullptr;
  Arch arch_ = Arch::dav_2201;
  bool checks_ = true;
  bool timed_ = true;
  int index_ = 0;
  int block_ = 0;
  std::uint64_t cycle_ = 0;

  Fiber fiber_;
  std::atomic<const Operation*> operation_ = nullptr;
  std::atomic<bool> in_body_ = false;
  Site last_site_{};
  std::optional<std::pair<Site, std::uint64_t>> vain_poll_;  // with the launch's progress then

  UnifiedBuffer ub_;
  UbLayout layout_;
  ControlRegister control_;
  NarrowedFields narrowed_fields_;
  AutoSync auto_sync_;
  std::array<std::shared_ptr<void>, kStateSlots> states_;

  PerPipe<std::uint64_t> issued_{};
  PerPipe<std::uint64_t> awaited_{};
  std::uint64_t scalar_waits_ = 0;
  std::array<SignalSite, 32> signal_sites_{};
  Records batch_;
  Records last_batch_;  // which the chip may still be reading
  std::size_t held_count_ = 0;
  std::size_t batch_weight_ = 0;
  std::size_t batch_limit_ = 0;
  bool runs_ahead_ = false;  // this batch was asked for before the last was used up
  Batch::Then then_ = Batch::Then::more;
};

// Thrown inside the runtime for what stops a launch. It never passes through a kernel's frames.
struct Fault {
  Finding finding;
};

}  // namespace ascsim
