// Streams launches as Chrome trace JSON, for Perfetto: a process for each core, a track for each
// pipe's work, tracks apart for its stalls, and counters for the chip's bandwidth.
#pragma once

#include <cstdint>
#include <cstdio>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "models/chip.h"
#include "models/events.h"
#include "sim/isa/block_layout.h"
#include "sim/report/byte_histogram.h"
#include "sim/report/report.h"

namespace ascsim {

inline constexpr int kTraceFormat = 1;

// A failed write is left in the file's error indicator.
class TraceWriter final : public Listener {
 public:
  // Only the cores of each kind with these numbers are traced, or all if there are none.
  TraceWriter(std::FILE* file, std::set<int> cores);

  // Launches follow one another on the time axis. Throws if the chip lacks all of the cores.
  void begin_launch(const Chip& chip, const BlockLayout& layout = {});
  void on_instruction(const InstructionEvent& event) override;
  void on_function(int core, Site site,
                   const std::shared_ptr<const FunctionBreakdown>& breakdown) override;
  void end_launch(const Report& report);
  void finish();

 private:
  using Nanoseconds = std::int64_t;  // Perfetto's own unit, so that slices that abut never overlap
  struct Set {
    EventId id;
    Nanoseconds time;
  };
  struct CoreTrace {
    bool traced = false;
    bool cube = false;
    int number = 0;  // among the cores of its kind
    PerPipe<Nanoseconds> drawn_to{};
    std::deque<Set> flags;
    std::deque<Set> cross_core_flags;
    std::deque<std::shared_ptr<const FunctionBreakdown>> functions;  // issued, and not yet drawn
  };

  template <class... Arguments>
  void write_event(const char* format, const Arguments&... arguments);
  int process_of(int core) const;
  int thread_of(int core, Pipe pipe) const { return process_of(core) * 10 + index_of(pipe); }
  void name_tracks(int core);
  // Returns the slice's start. Times are in cycles.
  Nanoseconds write_slice(const InstructionEvent& event, const char* category, const char* name,
                          double start, double end, const std::string& arguments);
  void write_stall(const InstructionEvent& event);
  void count_bytes(const InstructionEvent& event);
  void write_counter(const char* name, const ByteHistogram& moved);
  Nanoseconds time_of(double cycles) const;
  void write_arrow(const InstructionEvent& wait, EventId set, Nanoseconds time);
  const std::string& quoted(const char* text);

  std::FILE* file_;
  std::set<int> wanted_;
  std::set<int> named_;  // processes
  std::vector<CoreTrace> cores_;
  std::unordered_map<const char*, std::string> quoted_;
  double ns_per_cycle_ = 0;
  Nanoseconds launch_start_ = 0;
  Nanoseconds latest_ = 0;
  std::uint64_t arrows_ = 0;
  std::uint64_t stalls_ = 0;
  ByteHistogram read_, read_from_l2_, written_;  // by all cores in this launch, traced or not
};

}  // namespace ascsim
