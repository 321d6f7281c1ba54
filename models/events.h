// What the chip's units tell listeners. Times are in core cycles from the launch.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/isa/instruction.h"

namespace ascsim {

// What an instruction waited for last, after its pipe had nothing else to do.
enum class Stall : std::uint8_t {
  none,
  issue,       // the scalar unit had not issued it yet
  queue_full,  // on the scalar pipe: the queue of the instruction to issue was full
  flag,
  barrier,
  auto_sync,  // an Await
  cross_core,
};

inline constexpr const char* kStallNames[] = {"none",    "issue",     "queue_full", "flag",
                                              "barrier", "auto_sync", "cross_core"};
inline constexpr int kStallCount = sizeof(kStallNames) / sizeof(kStallNames[0]);

constexpr const char* name_of(Stall stall) { return kStallNames[static_cast<int>(stall)]; }

// The `call` of the chip's own set-up, which has no site. Each block starts with the first. A core
// waits for the others once: before its first copy, and before its first block.
inline constexpr const char* kBlockStartCall = "(block start)";
inline constexpr const char* kEmptyL2Call = "(empty L2)";
inline constexpr const char* kFirstLaunchCall = "(first launch)";

// The `call` of the scalar unit's work between API calls.
inline constexpr const char* kPlainCodeCall = "plain C++";

// The `call` of a vector function's record.
inline constexpr const char* kVectorFunctionCall = "vector function";

// The `serial`th event, from 0, of a pipe of a core in this launch.
struct EventId {
  int core = 0;
  Pipe pipe = Pipe::scalar;
  std::uint64_t serial = 0;
};

// One instruction's stay on one pipe. An instruction of another pipe has two events: its issue on
// the scalar pipe (id.pipe is scalar), and its execution.
struct InstructionEvent {
  const Instruction& instruction;  // a VectorFunction's ops are gone by now
  EventId id;
  int block = 0;
  double start = 0;  // for a wait, when it was satisfied
  double end = 0;
  double busy = 0;  // what it adds to its pipe's busy time; less than end - start if it overlaps
  Stall stall = Stall::none;
  double stall_cycles = 0;  // for which the pipe stood idle before `start`
  // The event that set `start` (or `end`, for a flag that fires late). It was announced earlier.
  // For a wait that stalled, this is its set. Empty for a core's first instruction.
  std::optional<EventId> cause{};
  std::optional<EventId> signal{};  // for a wait: the set that it consumed, stalled or not
  double conflict_cycles = 0;       // of `busy`, lost to UB bank conflicts
  std::int64_t l2_hit_bytes = 0;
  double assumed_share = 0;  // of its time, that rests on assumed parameters
};

// What a stretch of plain C++ between two instructions costs, line by line.
struct PlainCode {
  struct Line {
    Site site{};
    double cycles = 0;
    double assumed_share = 0;
    std::uint32_t work = 0;  // which of the stretch's segments holds it
  };
  std::vector<Line> lines;  // in order of time; each takes some time
  // Stretches that recur in a launch get a number, from 0, and last until the launch ends.
  std::optional<std::uint32_t> number{};
};

// One run of such a stretch. It stands for one event on the scalar pipe for each of its lines.
struct PlainCodeEvent {
  const PlainCode& code;
  std::span<const ScalarWork> works;
  EventId first;
  int block = 0;
  double start = 0;
  double end = 0;
  std::optional<EventId> cause{};  // of the first line
};

// Scalar accesses to local memory that follow one another. None of them waits for anything. It
// stands for one event on the scalar pipe for each of its records.
struct ElementAccessesEvent {
  struct Cost {
    double cycles = 0;
    double assumed_share = 0;
  };
  Cost cost_of(const Instruction& record) const {
    return std::get<ScalarAccess>(record.work).write ? write : read;
  }

  std::span<const Instruction> records;
  Cost read;
  Cost write;
  EventId first;
  int block = 0;
  double start = 0;
  std::optional<EventId> cause{};  // of the first record
};

struct FunctionBreakdown;  // see models/vector_work.h

class Listener {
 public:
  virtual ~Listener() = default;

  // Each pipe's events come in order of serial; different pipes interleave in no fixed way.
  virtual void on_instruction(const InstructionEvent& event) = 0;
  // The inside of a vector function. It comes before the function's event on the vector pipe, and
  // each core's come in program order.
  virtual void on_function(int /*core*/, Site /*site*/,
                           const std::shared_ptr<const FunctionBreakdown>& /*breakdown*/) {}
  // Most events are lines of plain C++ or accesses to elements, so a listener may take a whole
  // stretch of them at once.
  virtual void on_plain_code(const PlainCodeEvent& event) {
    ScalarStretch stretch{*this, event.first, event.block, event.start, event.cause};
    for (const PlainCode::Line& line : event.code.lines) {
      const Instruction code{kPlainCodeCall, line.site, Pipe::scalar, event.works[line.work]};
      stretch.tell(code, line.cycles, line.assumed_share);
    }
  }
  virtual void on_element_accesses(const ElementAccessesEvent& event) {
    ScalarStretch stretch{*this, event.first, event.block, event.start, event.cause};
    for (const Instruction& record : event.records) {
      const auto [cycles, assumed_share] = event.cost_of(record);
      stretch.tell(record, cycles, assumed_share);
    }
  }

 private:
  // Makes the events of a stretch, each of which starts as the one before it ends.
  struct ScalarStretch {
    Listener& listener;
    EventId id;
    int block;
    double start;
    std::optional<EventId> cause;

    void tell(const Instruction& instruction, double cycles, double assumed_share) {
      listener.on_instruction({.instruction = instruction,
                               .id = id,
                               .block = block,
                               .start = start,
                               .end = start + cycles,
                               .busy = cycles,
                               .cause = cause,
                               .assumed_share = assumed_share});
      start += cycles;
      cause = id;
      ++id.serial;
    }
  };
};

}  // namespace ascsim
