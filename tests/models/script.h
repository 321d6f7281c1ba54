// A workload written out as lists of instructions, and shorthand for writing them.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "models/simulator.h"

namespace ascsim::test {

using Program = std::vector<Instruction>;

class Script : public Workload {
 public:
  Script(int blocks, std::function<Program(int)> program_of)
      : blocks_(blocks), program_of_(std::move(program_of)) {}
  explicit Script(const Program& program) : Script(1, [program](int) { return program; }) {}

  int block_count() const override { return blocks_; }
  BlockLayout layout() const override { return {blocks_, cube_cores, vector_cores}; }
  const CoreKind* core_kind(int core) const override {
    static const CoreKind cube = cube_core({});
    return cube_cores > 0 && core >= blocks_ * vector_cores ? &cube : nullptr;
  }
  bool auto_sync() const override { return syncs; }
  void begin_block(int core, int block) override {
    cores_[core] = {program_of_(block)};
    placements.push_back(core);
  }
  Batch next_batch(int core, std::uint64_t cycle) override {
    auto& [program, next] = cores_[core];
    if (next > 0) calls.push_back(cycle);
    const auto batch =
        std::span(program).subspan(next, std::min(batch_size, program.size() - next));
    next += batch.size();
    return {batch, next == program.size() ? last : between};
  }

  int cube_cores = 0;  // in each group; with one, all groups must fit on the chip at once
  int vector_cores = 1;
  bool syncs = true;
  std::size_t batch_size = 256;
  Batch::Then between = Batch::Then::more;
  Batch::Then last = Batch::Then::block_ends;
  std::vector<int> placements;       // the core of each block
  std::vector<std::uint64_t> calls;  // the time of each call but a block's first

 private:
  struct Cursor {
    Program program;
    std::size_t next = 0;
  };

  int blocks_;
  std::function<Program(int)> program_of_;
  std::map<int, Cursor> cores_;
};

inline Instruction on(Pipe pipe, Instruction::Work work) { return {"test", Site(), pipe, work}; }
inline Instruction set(Pipe from, Pipe to, std::uint8_t id = 0) {
  return on(from, SetFlag{{from, to, id}});
}
inline Instruction wait(Pipe from, Pipe to, std::uint8_t id = 0) {
  return on(to, WaitFlag{{from, to, id}});
}
inline Instruction idle(std::uint32_t cycles) { return on(Pipe::scalar, ScalarCycles{cycles}); }
inline Instruction load(std::int64_t address, std::uint32_t bytes, CacheHint hint = {}) {
  return on(Pipe::mte2, Transfer{.gm_address = address, .burst_bytes = bytes, .hint = hint});
}
inline Instruction store(std::int64_t address, std::uint32_t bytes, CacheHint hint = {}) {
  return on(Pipe::mte3, Transfer{.gm_address = address, .burst_bytes = bytes, .hint = hint});
}
inline VectorOperand vectors_at(std::uint32_t address) { return {address, 1, 8, 8}; }

// By default the operands do not collide in the 2201's banks.
inline VectorOp add_op(std::uint32_t repeats, std::uint32_t x = 0, std::uint32_t y = 0x10100,
                       std::uint32_t z = 0x20000) {
  return {.opcode = Opcode::add,
          .repeats = repeats,
          .result = vectors_at(z),
          .sources = {vectors_at(x), vectors_at(y)}};
}
inline Instruction add(std::uint32_t repeats) { return on(Pipe::vector, add_op(repeats)); }

// A chip with round numbers, on which a cycle is a nanosecond and issuing is free.
inline Chip plain_chip(const char* name = "A2") {
  return Chip(name).replace({{"core.clock_mhz", 1000},
                             {"core.flag_cycles", 0},
                             {"core.cross_core_ns", 500},
                             {"launch.overhead_ns", 0},
                             {"launch.core_interval_ns", 0},
                             {"launch.block_ns", 0},
                             {"launch.cold_ns", 0},
                             {"scalar.sync_cycles", 0},
                             {"scalar.copy_cycles", 0},
                             {"scalar.vector_cycles", 0},
                             {"scalar.cache_cycles", 10},
                             {"mte2.issue_cycles", 20},
                             {"mte2.bytes_per_cycle", 128},
                             {"mte2.requests", 256},
                             {"mte3.bytes_per_cycle", 64},
                             {"l2.bandwidth_gb_s", 1e7},
                             {"l2.read_latency_ns", 100},
                             {"l2.write_latency_ns", 80},
                             {"l2.shared_line_ns", 0},
                             {"gm.bandwidth_gb_s", 1e7},
                             {"gm.efficiency", 1},
                             {"gm.unaligned_efficiency", 1},
                             {"gm.write_cost", 2},
                             {"gm.latency_ns", 200},
                             {"gm.shared_line_ns", 0},
                             {"gm.load_latency_ns", 0},
                             {"gm.scalar_latency_ns", 200},
                             {"l2.ways", 1024},
                             {"l2.fills_lines", 0},
                             {"l2.core_gb_s", 1e7},
                             {"l2.short_read_ns", 0},
                             {"l2.line_write_ns", 0},
                             {"launch.block_interval_ns", 0},
                             {"core.barrier_cycles", 0},
                             {"scalar.store_miss_ns", 0}});
}

inline Timing run(const Chip& chip, Script script) { return Simulator(chip).run(script); }
inline double ns_of(const Timing& timing) { return timing.task_us * 1000; }
inline double ns_of(const Chip& chip, const Program& program) {
  return ns_of(run(chip, Script(program)));
}

}  // namespace ascsim::test
