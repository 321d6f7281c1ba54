// What must happen before a core gives work to one of its pipes. Usually that is nothing.
//
// On the 3510, a cross-core wait holds back only one pipe. The kernel goes on past such a wait, and
// waits for the flag when it next has work for that pipe. So its other pipes can still signal.
#pragma once

#include <vector>

#include "sim/isa/core_kind.h"
#include "sim/isa/instruction.h"

namespace ascsim {

class Core;

class PipeGates {
 public:
  void begin_block(const CoreKind& kind);

  // May let other cores run. Throws ForeignCall if the core lacks the pipe.
  void pass(Core& core, Pipe pipe) {
    if ((closed_ & bit_of(pipe)) != 0) [[unlikely]] {
      open(core, pipe);
    }
  }
  // Before anything that waits for all pipes.
  void pass_all(Core& core) {
    while (has_waits()) finish_wait(core, 0);
  }
  bool has(Pipe pipe) const { return (lacking_ & bit_of(pipe)) == 0; }
  bool has_waits() const { return !waits_.empty(); }

  void wait(Core& core, const char* call, Site site, WaitCrossCore wait);

 private:
  static constexpr unsigned bit_of(Pipe pipe) { return 1U << index_of(pipe); }

  void open(Core& core, Pipe pipe);
  void finish_wait(Core& core, std::size_t index);

  unsigned lacking_ = 0;            // a bit for each pipe
  unsigned closed_ = 0;             // those pipes, and the ones that `waits_` hold
  std::vector<Instruction> waits_;  // not issued yet; at most one for each counter
};

}  // namespace ascsim
