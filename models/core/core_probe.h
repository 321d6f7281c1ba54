// Turns what the units of a core do into changes of its waves. Times are in cycles.
#pragma once

#include <algorithm>
#include <cmath>

#include "models/core/interfaces.h"
#include "models/events.h"
#include "models/memory.h"
#include "models/waves.h"

namespace ascsim::models {

// A unit tells of each change before the clock can pass it. That is why listeners, which hear of an
// instruction only when it is complete, cannot make the waves.
class CoreProbe {
 public:
  // `signals` is null for a core that adds only to the signals of memory.
  CoreProbe(Waves& waves, const Waves::CoreSignals* signals, const CoreKind& kind, double mhz)
      : waves_(waves), signals_(signals), kind_(kind), ps_per_cycle_(1e6 / mhz) {}

  void on_clock(double now) { waves_.on_clock(ps_in(now)); }
  void begin_block(int block, double start);
  void end_block(double end);

  // ---- A queued pipe.
  [[gnu::cold, gnu::noinline]] void enqueue(Pipe pipe, double issued);
  // The instruction is the next of its pipe, from `cycle` on. This may be repeated until it starts.
  [[gnu::cold, gnu::noinline]] void reach(const Instruction& instruction, double cycle);
  [[gnu::cold, gnu::noinline]] void start(const Instruction& instruction, double start,
                                          double left_queue);
  [[gnu::cold, gnu::noinline]] void complete(const Instruction& instruction, double end);

  // ---- The scalar unit. It stands at this instruction from `cycle` on, and cannot go on yet.
  [[gnu::cold, gnu::noinline]] void block_scalar(const Instruction& instruction, double cycle);
  [[gnu::cold, gnu::noinline]] void run_scalar(const Instruction& instruction, double reached,
                                               double start, double end);
  [[gnu::cold, gnu::noinline]] void run_plain_code(const PlainCode& code, double start);

  // ---- Memory.
  [[gnu::cold, gnu::noinline]] void send(const MemoryRequest& request,
                                         const AccessExtension& result, double cycle);
  [[gnu::cold, gnu::noinline]] void receive(std::int64_t bytes, double cycle);

 private:
  struct PipeTrack {
    bool reached = false;  // the next instruction has been shown
    int running = 0;
    int queued = 0;
  };

  std::int64_t ps_in(double cycles) const { return std::llround(cycles * ps_per_cycle_); }
  void show(Pipe pipe, Waves::State state, double cycle);
  void show_line(Pipe pipe, const Instruction& instruction, double cycle);
  void change_flag(Flag flag, int sign, double cycle);

  Waves& waves_;
  const Waves::CoreSignals* signals_;
  const CoreKind& kind_;
  double ps_per_cycle_;
  PerPipe<PipeTrack> tracks_{};
  bool in_block_ = false;
  double latest_ = 0;  // of the changes that it has announced for its pipes
};

}  // namespace ascsim::models
