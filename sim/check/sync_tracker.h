// Follows the flags and barriers of a launch, to know which cores can go on. Every launch has one,
// since a deadlock must be found with checks off too. It passes the work on to the checker.
#pragma once

#include <memory>

#include "sim/check/access.h"
#include "sim/check/checker.h"
#include "sim/isa/block_layout.h"
#include "sim/isa/instruction.h"

namespace ascsim {

class SyncTracker {
 public:
  // `checker` is null with checks off.
  SyncTracker(const BlockLayout& layout, Checker* checker);
  // For a launch on vector cores alone.
  SyncTracker(int cores, int blocks, Checker* checker)
      : SyncTracker({.groups = blocks, .slots = cores}, checker) {}
  ~SyncTracker();

  // A core runs one block at a time, and keeps its kind. A block ends with every pipe drained.
  void begin_block(int core, int block, const CoreKind& kind);
  void end_block(int core);

  // An instruction's accesses come first, then its record. All accesses of a vector function come
  // before its one record. Returns false if the core is now stuck.
  bool instruction(int core, const Instruction& instruction);
  // These two are only for a tracker that has a checker.
  void access(int core, const Access& access);
  // A LocalMemBar inside the open vector function: one of the Opcode::barrier_* values.
  void memory_barrier(int core, Opcode barrier);

  // Whether the core can never continue: its scalar unit waits for something that only its own
  // later code could provide, or its block has ended with a blocked pipe.
  bool stuck(int core) const;
  // Whether the core waits at a cross-core flag that its senders have not all set. It must be given
  // no more work until they have.
  bool waits_for_others(int core) const;
  // Lists what each blocked pipe of each core waits for. Call it when a core is stuck, or when no
  // core can continue.
  Finding deadlock() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> state_;
};

}  // namespace ascsim
