// Watches a launch's instructions in program order and reports what their order does not make
// safe. It never sees simulated time, so a hazard is found on every run.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sim/check/access.h"
#include "sim/check/findings.h"
#include "sim/isa/instruction.h"

namespace ascsim {

struct CheckerOptions {
  int cores = 1;
  int blocks = 1;
  bool auto_sync = true;  // the device compiler orders vector work, and scalar accesses before all
  bool hazards = true;    // if false, only deadlock is looked for
  // Names bytes for a message: "bytes 0..63 of argument 'x'".
  std::function<std::string(int core, Range bytes)> describe;
  Arch arch = Arch::dav_2201;  // the 3510 runs its vector functions in order
  // For mutation tests: true for a wait or barrier that is to order nothing, as if it were removed.
  std::function<bool(const Instruction&)> disregards{};
};

class Checker {
 public:
  Checker(CheckerOptions options, Findings& findings);
  ~Checker();

  // A core runs one block at a time. A block ends with every pipe drained.
  void begin_block(int core, int block);
  void end_block(int core);

  // An instruction's accesses come first, then its record. All accesses of a vector function come
  // before its one record. Those through raw pointers have no record.
  void access(int core, const Access& access);
  void instruction(int core, const Instruction& instruction);
  // A LocalMemBar inside the open vector function: one of the Opcode::barrier_* values.
  void memory_barrier(int core, Opcode barrier);

  // Whether the core's scalar unit waits for something that only it could still provide, or its
  // block has ended with a pipe blocked. Cheap: the runtime asks after every instruction.
  bool stuck(int core) const;
  // Whether the core waits at a cross-core flag that the blocks of its group have not all set.
  // It must be given no more work until they have.
  bool waits_for_others(int core) const;
  // Says who waits for what, on every core. For when a core is stuck or none can go on.
  Finding deadlock() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ascsim
