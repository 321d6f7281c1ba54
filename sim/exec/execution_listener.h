// The events that executing a kernel emits. The checker, the watch and the chip all listen to them.
#pragma once

#include <vector>

#include "sim/check/access.h"
#include "sim/check/finding.h"
#include "sim/isa/instruction.h"
#include "sim/machine/core_state.h"

namespace ascsim {

// Lane i of `to` comes from lane i of `from`.
struct LaneDependence {
  std::int64_t to;
  std::int64_t to_bits;
  std::int64_t from;
  std::int64_t from_bits;
  std::int64_t count;

  // The bytes of lanes [first, end).
  Range results(std::int64_t first, std::int64_t end) const {
    return {to + first * to_bits / 8, to + ceil_div(end * to_bits, 8)};
  }
  Range sources(std::int64_t first, std::int64_t end) const {
    return {from + first * from_bits / 8, from + ceil_div(end * from_bits, 8)};
  }
};

struct CallOperand {
  const char* role = "";  // the parameter's name
  DataType type = DataType::u8;
  bool written = false;
  Footprint footprint{};
};

// A register that a Reg:: call has written.
struct RegisterResult {
  Opcode opcode;
  Range bytes;
  const void* contents;
  const std::byte* uninit;  // a flag for each byte, or null if all hold values
};

// The events of one core come in program order, on the thread that runs the kernel. Addresses are
// those of sim/isa/address_map.h. A listener may stop the launch by throwing a Fault.
class ExecutionListener {
 public:
  virtual ~ExecutionListener() = default;

  // ---- For every listener.
  virtual void on_block_begin(const CoreState& /*core*/) {}
  virtual void on_block_end(const CoreState& /*core*/) {}

  // ---- Records.
  virtual void on_record(const CoreState& /*core*/, const Instruction& /*record*/) {}
  // Plain C++, which takes time and has no other effect.
  virtual void on_scalar_work(const CoreState& /*core*/, std::span<const ScalarWork> /*works*/) {}
  // A record that only lets simulated time pass, and orders nothing.
  virtual void on_idle(const CoreState& /*core*/, const Instruction& /*record*/) {}
  // Follows the record of a vector function, which points into `ops`. One listener may keep that
  // storage alive, by swapping it for another vector.
  virtual void on_function_end(const CoreState& /*core*/, std::vector<RegisterOp>& /*ops*/) {}

  // ---- Accesses. Those of an instruction come before its record.
  virtual void on_access(const CoreState& /*core*/, const Access& /*access*/) {}
  // A LocalMemBar inside a vector function: one of the Opcode::barrier_* values.
  virtual void on_memory_barrier(const CoreState& /*core*/, Opcode /*barrier*/) {}
  // The automatic sync before an access that takes no simulated time. It orders, and is not timed.
  virtual void on_untimed_await(const CoreState& /*core*/, const Instruction& /*await*/) {}

  // ---- Data flow: where the results of each instruction come from. These come before the
  // instruction changes memory. The operands of a call count for all of its instructions.
  virtual void on_call_begin(const CoreState& /*core*/) {}
  virtual void on_operand(const CoreState& /*core*/, const CallOperand& /*operand*/) {}
  virtual void on_scalar_operand(const CoreState& /*core*/, DataType /*type*/,
                                 const void* /*value*/) {}
  virtual void on_register_read(const CoreState& /*core*/, Range /*bytes*/,
                                const void* /*contents*/) {}
  virtual void on_dependence(const CoreState& /*core*/, const LaneDependence& /*dependence*/) {}
  virtual void on_results(const CoreState& /*core*/, const char* /*call*/, Site /*site*/) {}
  // Follows on_results.
  virtual void on_register_result(const CoreState& /*core*/, const RegisterResult& /*result*/) {}
};

// The listeners of a launch, by the group of events that they take. Events that nobody takes are
// not made.
struct ExecutionListeners {
  enum Events : std::uint8_t { kRecords = 1, kAccesses = 2, kDataFlow = 4 };

  void add(ExecutionListener& listener, int events) {
    all.push_back(&listener);
    if ((events & kRecords) != 0) records.push_back(&listener);
    if ((events & kAccesses) != 0) accesses.push_back(&listener);
    if ((events & kDataFlow) != 0) data_flow.push_back(&listener);
  }

  std::vector<ExecutionListener*> all;
  std::vector<ExecutionListener*> records;
  std::vector<ExecutionListener*> accesses;
  std::vector<ExecutionListener*> data_flow;
};

// Thrown inside the runtime for what stops a launch. It never passes through a kernel's frames.
struct Fault {
  Finding finding;
};

}  // namespace ascsim
