// Emits the data flow of one Reg:: call. Each register is given an address of its own for this.
#pragma once

#include <vector>

#include "sim/abi/reg.h"
#include "sim/calls/reg/view.h"
#include "sim/exec/operation.h"

namespace ascsim::vf {

class RegisterFlow {
 public:
  // Before the call changes the register.
  void read(Core& core, const abi::reg::Register& from, bool is_mask);
  void wrote(const abi::reg::Register& to) { results_.push_back(&to); }
  // `offset` is where in the result the bytes go, if the call loads several pieces.
  void loaded(Range bytes, int offset = 0) {
    loads_.push_back(bytes);
    load_offsets_.push_back(offset);
  }
  void stored(Range bytes) { stores_.push_back(bytes); }

  // Divides each register, the loaded bytes and `stored` into `count` equal lanes. Each lane of a
  // result then depends on the same lane of each source. Without this call, it depends on all
  // lanes.
  void in_lanes(std::int64_t count, Range stored = {}) {
    lanes_ = count;
    extent_ = stored;
  }

  void commit(const Operation& op, const abi::reg::Form& form, Opcode opcode);

 private:
  struct KnownRegister {
    const abi::reg::Register* holder;
    std::uint64_t id;  // of the value that the watch knows to be there
  };
  struct SourceRegister {
    Range bytes;
    bool is_mask;
  };

  std::size_t slot_of(const abi::reg::Register& holder);
  void clear();

  std::vector<KnownRegister> slots_;
  std::vector<SourceRegister> sources_;
  std::vector<const abi::reg::Register*> results_;
  std::vector<Range> loads_;
  std::vector<int> load_offsets_;
  std::vector<Range> stores_;
  std::int64_t lanes_ = 1;
  Range extent_{};
};

}  // namespace ascsim::vf
