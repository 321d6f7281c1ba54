// One API call in progress. Every exported call has this shape:
//
//   perform("Abs", site, [&](Operation& op) {
//     op.on(Pipe::vector);
//     const std::byte* in = op.read("src", src, {.bytes = bytes});  // bounds, alignment, races
//     std::byte* out = op.write("dst", dst, {.bytes = bytes});
//     op.flow([&](Flow& flow) { flow.lanes({dst.address, 32}, {{src.address, 32}}, count); });
//     ... compute the values ...
//     op.issue(VectorOp{...});
//   });
#pragma once

#include <optional>
#include <type_traits>

#include "sim/abi/refs.h"
#include "sim/exec/call_context.h"
#include "sim/exec/flow.h"
#include "sim/exec/placement.h"

namespace ascsim {

struct LocalAccessOptions {
  std::int64_t alignment = kBlockBytes;
  const char* advice = nullptr;           // follows a fault in an operand of several bursts
  const void* vector_register = nullptr;  // that a vector function loads or stores
  bool timed = true;                      // false if the access has no record
  bool in_order = false;                  // as Access::in_order
  bool completes_loads = true;  // if false, the caller deals with the memory's deferred loads
};

struct GmAccessOptions {
  std::int64_t alignment = 1;
  bool cached = false;                  // a scalar access through the core's data cache
  bool signal = false;                  // it sends or polls a signal between blocks
  std::optional<Opcode> combination{};  // of an atomic copy: add, max or min
  bool timed = true;                    // false if the access has no record
  bool discarded = false;               // a read whose value has no effect, so that it cannot race
};

// Takes an instruction from its operands to its record. The checks of each step are in
// placement.h and init_tracking.h, and all else that must know listens to the core's stream.
class Operation : public CallContext {
 public:
  using CallContext::CallContext;

  // The pipe of the operands and the record that follow. It is the scalar pipe at first. This may
  // let other cores run, and it ends the call on a core that lacks the pipe.
  void on(Pipe pipe) {
    core.gates.pass(core, pipe);
    pipe_ = pipe;
  }

  // ---- Operands. `role` is the parameter's name. A footprint's address counts from the reference,
  // and the result points at the reference. Bytes outside the memory stop the launch, so the result
  // is always safe to use within the footprint. An empty footprint still has its address checked.

  const std::byte* read(const char* role, const abi::LocalRef& ref, const Footprint& footprint,
                        std::int64_t alignment = kBlockBytes) {
    return use(role, ref, footprint, AccessMode::read, {alignment});
  }
  std::byte* write(const char* role, const abi::LocalRef& ref, const Footprint& footprint,
                   std::int64_t alignment = kBlockBytes) {
    return use(role, ref, footprint, AccessMode::write, {alignment});
  }
  std::byte* use(const char* role, const abi::LocalRef& ref, const Footprint& footprint,
                 AccessMode mode, const LocalAccessOptions& options);
  // The same for the scalar unit's access to the first `bytes` bytes, at any address.
  std::byte* use_element(const char* role, const abi::LocalRef& ref, std::int64_t bytes,
                         AccessMode mode, bool timed = true);
  GmOperand use(const char* role, const abi::GmRef& ref, const Footprint& footprint,
                AccessMode mode, const GmAccessOptions& options = {});

  // ---- The written bit.

  // Marks the results of write(). describe(Flow&) is called only if an operand holds uninitialised
  // data, a value is watched, or `always`. Without a call to flow(), issue() marks the results as
  // written.
  template <class Describe>
  void flow(Describe&& describe, bool always = false) {
    if (!core.checks()) return;
    if (reads_uninit_ || always || watched_) {
      Flow flow(*this, core.pending_results.uninit());
      describe(flow);
    }
    commit_results();
  }
  // Reports uninitialised data in bytes whose value steers the kernel: a scalar that it reads, or
  // an address.
  void require_written(Range bytes) const {
    if (reads_uninit_) report_uninit_in(*this, bytes);
  }

  // ---- The record.

  void issue(const Instruction::Work& work) { issue(pipe_, work); }
  void issue(Pipe pipe, const Instruction::Work& work) {
    if (has_results_) commit_results();
    core.gates.pass(core, pipe);
    core.stream.issue({call, site, pipe, work});
  }
  void issue_scalar(ScalarCall::Job job = ScalarCall::Job::simple) {
    issue(Pipe::scalar, ScalarCall{job});
  }

 private:
  void announce_operand(const char* role, DataType type, const Access& access);
  void commit_results();

  Pipe pipe_ = Pipe::scalar;
  bool reads_uninit_ = false;
  bool has_results_ = false;
  bool watched_ = false;  // a listener to the data flow has been told of an operand
};

// Runs body(Operation&) as one API call and returns its result. Calls may nest. After a fault it
// does not return: the kernel's frames are dropped without unwinding.
// Other cores may run as the call ends, unless `kMayYield` is false.
template <bool kMayYield = true, class Body>
auto perform(const char* call, Site site, Body&& body) {
  Core* const core = Core::current();
  if (core == nullptr) fail_outside_kernel(call, site);
  site.caller = core->callers;
  Operation operation(*core, call, site);
  const CallContext* const outer = core->enter(&operation, site);
  try {
    if constexpr (std::is_void_v<decltype(body(operation))>) {
      body(operation);
      return core->leave(outer, kMayYield);
    } else {
      const auto result = body(operation);
      core->leave(outer, kMayYield);
      return result;
    }
  } catch (...) {
    if (outer != nullptr) throw;
    handle_exception(operation);
  }
  leave_failed_call(*core);
  return decltype(body(operation))();
}

}  // namespace ascsim
