#include "models/vector/vf_schedule.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "models/vector/vf_dispatcher.h"
#include "models/vector/vf_resources.h"

namespace ascsim::models {
namespace {

constexpr Cycle kLeastForwardCycles = 2;

// Schedules the ops in one pass, in program order. Each op takes the first cycle that older ops
// have left free, which gives the same result as an oldest-first scheduler.
class VfScheduler {
 public:
  VfScheduler(std::span<const RegisterOp> ops, const Parameters& parameters,
              const BankLayout& banks, std::span<ScheduledOp> log)
      : ops_(ops),
        log_(log),
        parameters_(parameters),
        banks_(banks),
        values_(ops.size()),
        dispatcher_(parameters),
        calendar_(parameters.vf_in_flight.whole()),
        window_(parameters.vf_window.whole()),
        files_{RegisterFile{parameters.vf_registers.whole(),
                            VfPool(parameters.vf_physical_registers.whole())},
               RegisterFile{parameters.vf_mask_registers.whole(),
                            VfPool(parameters.vf_physical_mask_registers.whole())}} {}

  VectorCost run() {
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      values_[i].last_reader = i;
      for_each_input(i, [&](std::size_t input) { values_[input].last_reader = i; });
    }
    for (std::size_t i = 0; i < ops_.size(); ++i) schedule(i);
    const double cycles = parameters_.vf_launch_cycles + end_;
    return {cycles, cycles, static_cast<double>(std::min(conflict_cycles_, end_)),
            all_latency_ > 0 ? assumed_latency_ / all_latency_ : 0};
  }

 private:
  struct Value {
    Cycle start = 0;
    Cycle last_read = 0;
    std::size_t last_reader = 0;
    std::int16_t latency = 0;
    std::int16_t bypass = 0;  // how much sooner than its latency arithmetic may use it
    VfResult held_in = VfResult::none;
    bool spilled = false;
  };

  struct RegisterFile {
    int unused;  // of the registers that the compiler allocates
    VfPool physical;
    std::vector<std::size_t> holders{};  // may also list values that are dead by now
  };

  template <class Visit>
  void for_each_input(std::size_t i, Visit visit) const {
    for (const std::uint16_t distance : ops_[i].inputs) {
      if (distance != 0 && distance <= i) visit(i - distance);
    }
  }

  RegisterFile& file_of(VfResult result) { return files_[result == VfResult::mask ? 1 : 0]; }

  void schedule(std::size_t i) {
    const RegisterOp& op = ops_[i];
    const VfOpClass kind = class_of(op.opcode);
    const OpTiming& timing = parameters_.op(op.opcode, op.source_type, op.result_type);
    const bool queued = kind.computes() || kind.stores();
    const Cycle room =
        std::max(queued ? window_.take() : 0,
                 kind.result == VfResult::none ? 0 : file_of(kind.result).physical.take());
    dispatched_ = dispatcher_.dispatch(op, room);
    calendar_.forget_before(dispatched_);

    Cycle ready = dispatched_;
    for_each_input(i, [&](std::size_t input) { ready = std::max(ready, arrival(input, i, kind)); });
    if (kind.loads() || kind.stores()) {
      ready = std::max(ready, kind.stores() ? stores_from_ : loads_from_);
    }
    const Cycle conflicts_before = conflict_cycles_;
    Value& value = values_[i];
    value.latency = timing.latency_cycles.whole();
    if (kind.computes()) {
      // Cross-lane ops do not count as in flight, because they could not reach their documented
      // rates otherwise. Mask ops do not count either, because their results take a separate path.
      const bool counts = timing.ports > 1 && !has_trait(op.opcode, op_traits::kWritesMask);
      const int stay = counts ? value.latency : 0;
      value.start = calendar_.book_arithmetic(ready, kind.unit, timing.ports.whole(),
                                              whole_interval(op.opcode, timing), stay);
    } else if (kind.unit == VfUnit::barrier) {
      value.start = pass_barrier(op.opcode, value.latency);
    } else {
      value.start = access_memory(i, kind, timing, ready);
    }
    const bool fast = kind.computes() && kind.unit != VfUnit::special && timing.ports > 1;
    value.bypass =
        (fast ? parameters_.vf_bypass_cycles : parameters_.vf_slow_bypass_cycles).whole();
    if (!log_.empty()) write_log(i, ready, conflict_cycles_ - conflicts_before);
    if (queued) window_.give_back(value.start + 1);
    end_ = std::max(end_, value.start + value.latency);
    all_latency_ += value.latency;
    if (timing.assumed()) assumed_latency_ += value.latency;

    for_each_input(i, [&](std::size_t input) {
      values_[input].last_read = std::max(values_[input].last_read, value.start);
      if (values_[input].last_reader == i) release(input);
    });
    if (kind.result != VfResult::none) allocate(i, kind.result);
  }

  void write_log(std::size_t i, Cycle ready, Cycle conflict_cycles) {
    const VfOpClass kind = class_of(ops_[i].opcode);
    ScheduledOp& entry = log_[i];
    entry.dispatched = dispatched_;
    entry.ready = ready;
    entry.start = values_[i].start;
    entry.latency = values_[i].latency;
    entry.interval = interval_;
    entry.conflict_cycles = static_cast<int>(conflict_cycles);
    entry.port = calendar_.last_port();
    for_each_input(i, [&](std::size_t input) {
      const Cycle start = log_[input].chain_start + forward_cycles(input, i, kind);
      if (start <= entry.chain_start) return;
      entry.chain_start = start;
      entry.chain_input = i - input;
    });
  }

  // An unaligned access passes its state to the next one without a vector register.
  bool needs_no_register(std::size_t input, std::size_t reader) const {
    return class_of(ops_[input].opcode).result == VfResult::none ||
           (ops_[input].opcode == Opcode::load_unaligned &&
            ops_[reader].opcode == ops_[input].opcode);
  }

  // How long after its start the result of op `input` can reach op `reader`.
  Cycle forward_cycles(std::size_t input, std::size_t reader, VfOpClass kind) const {
    if (needs_no_register(input, reader)) return 1;
    const Value& value = values_[input];
    const int bypass = kind.stores() ? parameters_.vf_store_bypass_cycles.whole() : value.bypass;
    return std::max<Cycle>(kLeastForwardCycles, value.latency - bypass);
  }

  // When op `reader` can have the result of op `input`.
  Cycle arrival(std::size_t input, std::size_t reader, VfOpClass kind) {
    const Value& value = values_[input];
    if (!value.spilled || needs_no_register(input, reader)) {
      return value.start + forward_cycles(input, reader, kind);
    }
    if (!log_.empty()) ++log_[reader].spills;
    const Cycle stored = std::max(dispatched_, value.start + value.latency);
    const OpTiming& load = parameters_.op(Opcode::load, DataType::f32, DataType::f32);
    return calendar_.book_contiguous(stored, false, kSpillBanks, 1) + load.latency_cycles.whole();
  }

  // Rounds a fractional interval to whole cycles, and carries the remainder over to the next op
  // with this opcode. So the mean interval is exact.
  int whole_interval(Opcode opcode, const OpTiming& timing) {
    double& owed = owed_[static_cast<int>(opcode)];
    owed += std::max<double>(timing.interval_cycles, 1);
    interval_ = static_cast<int>(owed);
    owed -= interval_;
    return interval_;
  }

  Cycle access_memory(std::size_t i, VfOpClass kind, const OpTiming& timing, Cycle ready) {
    const RegisterOp& op = ops_[i];
    const bool write = kind.stores();
    interval_ = 1;
    if (i == paired_load_ && ready <= last_load_) return last_load_;
    // If the stores occupy all of UB, no load can share a cycle with them. The loads of two
    // iterations then share a cycle instead.
    if (op.opcode == Opcode::load && stores_are_wide_ && ready <= last_load_ &&
        calendar_.join_load(last_load_, banks_.banks_of_vector(op.block))) {
      return last_load_;
    }
    const int interval = whole_interval(op.opcode, timing);
    Cycle start = 0;
    if (kind.unit == VfUnit::wide_load || kind.unit == VfUnit::wide_store) {
      const int hold = wide_cycles(op, interval);
      conflict_cycles_ += std::max(0, hold - interval);
      start = calendar_.book_wide(ready, write, hold, interval) + std::max(0, hold - interval);
    } else if (pairs_with_next(i)) {
      start = calendar_.book_wide(ready, false, 1, interval);
      paired_load_ = i + 1;
    } else {
      start = calendar_.book_contiguous(ready, write, banks_.banks_of_vector(op.block), interval);
    }
    if (write) {
      last_store_ = std::max(last_store_, start);
      stores_are_wide_ = unit_of(op.opcode) == VfUnit::wide_store;
    } else {
      loads_from_ = last_load_ = start;  // loads go in order
    }
    return start;
  }

  // Two consecutive loads share one cycle, unless they need the same banks.
  bool pairs_with_next(std::size_t i) const {
    return ops_[i].opcode == Opcode::load && i + 1 < ops_.size() &&
           ops_[i + 1].opcode == Opcode::load &&
           banks_.banks_of_vector(ops_[i].block) != banks_.banks_of_vector(ops_[i + 1].block);
  }

  int wide_cycles(const RegisterOp& op, int interval) const {
    const int degree = std::max<int>(op.conflicts, 1);
    switch (op.opcode) {
      case Opcode::load_blocks:
      case Opcode::store_blocks:
        return banks_.strided_cycles(op.block, op.block_stride, op.opcode == Opcode::store_blocks);
      case Opcode::gather:
      case Opcode::gather_block:
        return degree;
      case Opcode::scatter:
        return 1 + static_cast<int>((degree - 1) * parameters_.vf_scatter_conflict_cycles);
      default:
        return interval;
    }
  }

  Cycle pass_barrier(Opcode opcode, Cycle latency) {
    Cycle start = std::max(dispatched_, last_barrier_);
    if (opcode != Opcode::barrier_load_store) start = std::max(start, last_store_);
    if (opcode == Opcode::barrier_load_store || opcode == Opcode::barrier_all) {
      start = std::max(start, last_load_);
    }
    last_barrier_ = start + latency;
    if (opcode != Opcode::barrier_store_load) stores_from_ = last_barrier_;
    if (opcode == Opcode::barrier_store_load || opcode == Opcode::barrier_all) {
      loads_from_ = std::max(loads_from_, last_barrier_);
    }
    return start;
  }

  void release(std::size_t i) {
    Value& value = values_[i];
    if (value.held_in == VfResult::none) return;
    RegisterFile& file = file_of(value.held_in);
    file.physical.give_back(std::max(value.start + value.latency,
                                     value.last_read + parameters_.vf_release_cycles.whole()));
    ++file.unused;
    value.held_in = VfResult::none;
  }

  // With no register left, the value that lives longest goes to UB and is loaded for each use.
  void allocate(std::size_t i, VfResult result) {
    RegisterFile& file = file_of(result);
    values_[i].held_in = result;
    --file.unused;
    if (values_[i].last_reader == i) return release(i);
    file.holders.push_back(i);
    if (file.unused >= 0 && file.holders.size() < file.holders.capacity()) return;
    std::erase_if(file.holders, [&](std::size_t v) { return values_[v].held_in != result; });
    if (file.unused >= 0) return;
    const std::size_t victim =
        *std::ranges::max_element(file.holders, {}, [&](auto v) { return values_[v].last_reader; });
    Value& value = values_[victim];
    value.last_read = calendar_.book_contiguous(std::max(dispatched_, value.start + value.latency),
                                                true, kSpillBanks - 1, 1);
    value.spilled = true;
    if (!log_.empty()) ++log_[victim].spills;
    release(victim);
  }

  static constexpr std::uint64_t kSpillBanks =
      ~std::uint64_t{0};  // unlike any access of the kernel

  std::span<const RegisterOp> ops_;
  std::span<ScheduledOp> log_;
  const Parameters& parameters_;
  const BankLayout& banks_;
  std::vector<Value> values_;
  VfDispatcher dispatcher_;
  VfCalendar calendar_;
  VfPool window_;
  std::array<RegisterFile, 2> files_;  // vector registers, then mask registers
  std::array<double, kOpcodeCount> owed_{};
  int interval_ = 0;  // of the latest op
  std::size_t paired_load_ = SIZE_MAX;
  bool stores_are_wide_ = false;  // whether the latest store occupied all of UB
  Cycle dispatched_ = 0, end_ = 0, conflict_cycles_ = 0;
  Cycle last_load_ = 0, last_store_ = 0, last_barrier_ = 0, loads_from_ = 0, stores_from_ = 0;
  double all_latency_ = 0, assumed_latency_ = 0;
};

}  // namespace

VectorCost schedule_function(std::span<const RegisterOp> ops, const Parameters& parameters,
                             const BankLayout& banks, std::span<ScheduledOp> log) {
  return VfScheduler(ops, parameters, banks, log).run();
}

}  // namespace ascsim::models
