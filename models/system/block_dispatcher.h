// Hands the blocks of launches to free cores, and notices when a launch has ended.
#pragma once

#include <list>
#include <span>
#include <systemc>
#include <vector>

#include "models/core/core_clock.h"
#include "models/core/core_interfaces.h"
#include "models/system/chip_cores.h"
#include "models/system/chip_state.h"
#include "sim/isa/block_layout.h"

namespace ascsim::models {

inline BlockLayout layout_on(const Parameters& parameters, const Workload& workload) {
  return workload.layout().on_chip(parameters.core_count.whole(), parameters.cube_core_count());
}

// Nobody has published how this part of a task's time divides between its start and its end. It is
// taken to pass after the last block, and to leave the cores free for other launches.
inline Ticks overhead_of_launch(const Parameters& parameters) {
  return static_cast<Ticks>(parameters.launch_overhead_ns * ticks_per_ns());
}

// A launch has a number of slots, each of which runs one group of blocks at a time. Free cores fill
// the slots of the oldest launch first, and stay there until that launch has no more groups. So two
// launches never each hold a part of the cores that both need for a barrier.
class BlockDispatcher : public sc_core::sc_module, public DispatchInterface {
 public:
  sc_core::sc_port<CoreInterface, 0> cores{"cores"};  // bound in the order of `specs`

  BlockDispatcher(const sc_core::sc_module_name& name, const Parameters& parameters,
                  std::span<const CoreSpec> specs, ChipState& state);

  void submit(ChipLaunch& launch);
  // Stops every launch that has begun.
  void fail_running(const std::exception_ptr& failure);

  void end_block(int core, Moment end) override;
  void halt(int core) override;

 private:
  using SC_CURRENT_USER_MODULE = BlockDispatcher;  // for SC_METHOD before SystemC 3

  struct Slot {
    std::vector<int> cores;  // by member of the group; empty once they have left
    int blocks_running = 0;
    Moment end;  // of the latest of its blocks
  };

  struct Job {
    ChipLaunch& launch;
    BlockLayout layout;
    std::vector<Slot> slots{};  // that have been filled
    int groups_begun = 0;
    int groups_ended = 0;
    double end = 0;

    bool wants_cores() const {
      return std::ssize(slots) < layout.slots && groups_begun < layout.groups;
    }
    bool has_ended() const { return launch.stopped || groups_ended == layout.groups; }
  };

  struct Seat {
    CoreSpec spec;
    bool is_cube = false;
    Job* job = nullptr;  // null while the core is free
    int slot = 0;
    int block = 0;
  };

  void dispatch();
  void fill_slots(Job& job);
  std::vector<int> find_free_cores(const BlockLayout& layout);
  void begin_launch(Job& job, double now);
  void begin_group(Job& job, int slot, Moment start);
  void release(Job& job, int slot);
  void wake(const Job& job, int block);
  bool any_core_can_go_on();
  void sum_up(Job& job);

  const Parameters& parameters_;
  ChipState& state_;
  CoreClock clock_;
  std::vector<Seat> seats_;                 // by core
  std::vector<std::vector<int>> clusters_;  // the cores of each
  std::list<Job> jobs_;                     // the oldest first
  sc_core::sc_event changed_;
  int last_able_ = 0;  // the core that was last seen able to go on
};

}  // namespace ascsim::models
