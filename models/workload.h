// Where the chip's scalar units get their instructions.
#pragma once

#include <cstdint>
#include <span>

#include "sim/isa/block_layout.h"
#include "sim/isa/core_kind.h"
#include "sim/isa/instruction.h"

namespace ascsim {

struct Batch {
  enum class Then : std::uint8_t {
    more,           // ask again at any time; the answer does not depend on the clock
    more_if_used,   // ask again only once this batch is used up, so that its size cannot matter
    more_in_order,  // ask again exactly when the scalar unit has issued this batch
    block_ends,     // the core is free once its pipes drain
    stop,           // the launch has failed; end the simulation now
  };

  std::span<const Instruction> instructions;  // valid until this core's next batch
  Then then = Then::more;
};

class Workload {
 public:
  virtual ~Workload() = default;

  // The blocks that the launch asks for, each of which is a group of cores.
  virtual int block_count() const = 0;
  // The cores of each group. The chip decides the number of slots.
  virtual BlockLayout layout() const { return {.groups = block_count()}; }
  // Whether the device compiler puts a barrier before each memory-based vector instruction.
  virtual bool auto_sync() const = 0;
  // Whether it lets neighbouring memory-based calls share a loop, where the chip allows that.
  virtual bool vf_fusion() const { return true; }
  // The size of the kernel's arguments, which each block reads as it starts, or 0 if unknown.
  virtual int argument_bytes() const { return 0; }
  // The kind of a core, or null for the chip's vector core. It must outlive the run.
  virtual const CoreKind* core_kind(int /*core*/) const { return nullptr; }

  // Groups start in ascending order. All members of one start together, on the cores of one slot.
  virtual void begin_block(int core, int block) = 0;
  // `cycle` is the core-clock time, from the launch, at which the scalar unit finished the last
  // batch. After more_in_order, the calls of all cores come in order of that time.
  virtual Batch next_batch(int core, std::uint64_t cycle) = 0;
};

}  // namespace ascsim
