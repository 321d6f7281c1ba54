#include "sim/report/trace_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "sim/isa/core_kind.h"
#include "sim/isa/gm_transfer.h"
#include "sim/report/format.h"
#include "sim/report/function_text.h"

namespace ascsim {
namespace {

// More than a core has flags, so that only sets which no wait consumes are forgotten.
constexpr std::size_t kSetsRemembered = 256;

// Beyond those of the most vector cores that a chip may have.
constexpr int kFirstCubeProcess = 2001;

// As a stall's name ends.
const char* awaited(Stall stall) {
  switch (stall) {
    case Stall::queue_full:
      return "a full queue";
    case Stall::flag:
      return "a flag";
    case Stall::barrier:
      return "a barrier";
    case Stall::auto_sync:
      return "automatic sync";
    case Stall::cross_core:
      return "other cores";
    default:
      return name_of(stall);
  }
}

std::string microseconds(std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

std::string details_of(const InstructionEvent& event) {
  std::string text = fmt::format(R"(,"busy_cycles":{:.1f})", event.busy);
  if (event.id.pipe == Pipe::scalar) return text;
  const Instruction::Work& work = event.instruction.work;
  if (event.busy > 0) text += fmt::format(R"(,"latency_cycles":{:.1f})", event.end - event.start);
  if (const auto* copy = std::get_if<Transfer>(&work)) {
    text += fmt::format(R"(,"bytes":{},"bursts":{},"l2_hit_bytes":{})", bytes_of(*copy),
                        copy->bursts, event.l2_hit_bytes);
  } else if (const auto* op = std::get_if<VectorOp>(&work)) {
    text += fmt::format(R"(,"repeats":{})", op->repeats);
  } else if (const auto* move = std::get_if<LocalTransfer>(&work)) {
    text += fmt::format(R"(,"bytes":{},"to":"{}")", move->bytes, name_of(move->to));
  } else if (const auto* product = std::get_if<MatrixOp>(&work)) {
    text += fmt::format(R"(,"m":{},"n":{},"k":{})", product->m, product->n, product->k);
  } else if (const auto* out = std::get_if<FixpipeOp>(&work)) {
    text += fmt::format(R"(,"m":{},"n":{},"to":"{}")", out->m, out->n, name_of(out->to));
  }
  if (event.conflict_cycles > 0) {
    text += fmt::format(R"(,"conflict_cycles":{:.1f})", event.conflict_cycles);
  }
  return text;
}

}  // namespace

TraceWriter::TraceWriter(std::FILE* file, std::set<int> cores)
    : file_(file), wanted_(std::move(cores)) {
  std::fprintf(file_, R"({"format":%d,"displayTimeUnit":"ns","traceEvents":[)", kTraceFormat);
  std::fputs("\n", file_);
  std::fputs(R"({"ph":"M","name":"process_name","pid":0,"tid":0,"args":{"name":"launches"}})",
             file_);
}

template <class... Arguments>
void TraceWriter::write_event(const char* format, const Arguments&... arguments) {
  std::fputs(",\n", file_);
  std::fputs(fmt::vformat(format, fmt::make_format_args(arguments...)).c_str(), file_);
}

void TraceWriter::finish() { std::fputs("\n]}\n", file_); }

void TraceWriter::begin_launch(const Chip& chip, const BlockLayout& layout) {
  if (!wanted_.empty() && *wanted_.begin() >= chip.core_count()) {
    throw std::invalid_argument(fmt::format("core {} is to be traced, but {} has cores 0 to {}",
                                            *wanted_.begin(), chip.name(), chip.core_count() - 1));
  }
  ns_per_cycle_ = 1000 / chip.clock_mhz();
  launch_start_ = latest_;
  read_ = read_from_l2_ = written_ = {};
  cores_.clear();
  cores_.resize(layout.cores());
  for (int index = 0; index < layout.cores(); ++index) {
    CoreTrace& core = cores_[index];
    core.cube = layout.is_cube_core(index);
    core.number = core.cube ? layout.slot_of(index) : index;
    core.traced = wanted_.empty() || wanted_.contains(core.number);
  }
}

// Process 0 holds the launches, and viewers treat thread 0 as a process's own.
int TraceWriter::process_of(int core) const {
  return cores_[core].number + (cores_[core].cube ? kFirstCubeProcess : 1);
}

void TraceWriter::end_launch(const Report& report) {
  if (report.timing) {
    latest_ = std::max<Nanoseconds>(latest_, launch_start_ + std::llround(report.task_us() * 1000));
  }
  write_counter("GM read", read_);
  write_counter("GM read from L2", read_from_l2_);
  write_counter("GM write", written_);
  write_event(R"({{"ph":"X","cat":"launch","name":{},"pid":0,"tid":0,"ts":{},"dur":{},)"
              R"("args":{{"chip":{},"blocks":{},"finished":{}}}}})",
              json_string(report.kernel), microseconds(launch_start_),
              microseconds(latest_ - launch_start_), json_string(report.chip), report.blocks,
              report.timing.has_value());
}

void TraceWriter::name_tracks(int core) {
  constexpr const char* kFormat =
      R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"{}":{}}}}})";
  const int process = process_of(core);
  const bool cube = cores_[core].cube;
  write_event(kFormat, "process_name", process, 0, "name",
              fmt::format("\"{}core {}\"", cube ? "cube " : "", cores_[core].number));
  write_event(kFormat, "process_sort_index", process, 0, "sort_index", process);
  const CoreKind kind = cube ? cube_core({}) : vector_core(0);
  for (const PipeSpec& spec : kind.pipes) {
    write_event(kFormat, "thread_name", process, thread_of(core, spec.pipe), "name",
                quoted(name_of(spec.pipe)));
  }
}

void TraceWriter::on_function(int core, Site /*site*/,
                              const std::shared_ptr<const FunctionBreakdown>& breakdown) {
  if (cores_[core].traced) cores_[core].functions.push_back(breakdown);
}

void TraceWriter::on_instruction(const InstructionEvent& event) {
  CoreTrace& core = cores_[event.id.core];
  count_bytes(event);
  if (!core.traced) return;
  if (event.id.serial == 0 && named_.insert(process_of(event.id.core)).second) {
    name_tracks(event.id.core);
  }
  const Instruction& instruction = event.instruction;
  if (event.stall_cycles > 0 && event.stall != Stall::issue) write_stall(event);

  // Instructions overlap on a pipe, and slices may not: each shows the busy time that it adds.
  const bool issue = event.id.pipe != instruction.pipe;
  const double start = event.busy > 0 ? event.end - event.busy : event.start;
  std::string details = details_of(event);
  if (!issue && std::holds_alternative<VectorFunction>(instruction.work) &&
      !core.functions.empty()) {
    details += trace_arguments(*core.functions.front());
    core.functions.pop_front();
  }
  const Nanoseconds time = write_slice(event, issue ? "issue" : "instruction", instruction.call,
                                       start, start + event.busy, details);
  if (event.signal) write_arrow(event, *event.signal, time);

  const bool cross_core = std::holds_alternative<SetCrossCore>(instruction.work);
  if (!issue && (cross_core || std::holds_alternative<SetFlag>(instruction.work))) {
    std::deque<Set>& sets = cross_core ? core.cross_core_flags : core.flags;
    if (sets.size() == kSetsRemembered) sets.pop_front();
    sets.push_back({event.id, time});
  }
}

TraceWriter::Nanoseconds TraceWriter::write_slice(const InstructionEvent& event,
                                                  const char* category, const char* name,
                                                  double start, double end,
                                                  const std::string& arguments) {
  const EventId id = event.id;
  Nanoseconds& drawn_to = cores_[id.core].drawn_to[id.pipe];
  const Nanoseconds from = std::max(drawn_to, time_of(start));
  drawn_to = std::max(from, time_of(end));
  latest_ = std::max(latest_, drawn_to);
  const Site site = event.instruction.site;
  write_event(R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{},"dur":{},)"
              R"("args":{{"file":{},"line":{},"block":{}{}}}}})",
              category, quoted(name), process_of(id.core), thread_of(id.core, id.pipe),
              microseconds(from), microseconds(drawn_to - from), quoted(site.file), site.line,
              index_in_kind(event.block), arguments);
  return from;
}

// A viewer colours every slice of a thread alike. So a stall is an asynchronous event, which gets a
// track of its own by its name, and leaves a gap in the pipe's.
void TraceWriter::write_stall(const InstructionEvent& event) {
  const EventId id = event.id;
  const std::string common = fmt::format(
      R"("cat":"stall","name":"idle: {} waits for {}","cname":"grey","id2":{{"local":"{:#x}"}},)"
      R"("pid":{},"tid":{})",
      name_of(id.pipe), awaited(event.stall), ++stalls_, process_of(id.core),
      thread_of(id.core, id.pipe));
  const Site site = event.instruction.site;
  write_event(R"({{"ph":"b",{},"ts":{},"args":{{"call":{},"file":{},"line":{},"block":{},)"
              R"("reason":"{}","stall_cycles":{:.1f}}}}})",
              common, microseconds(time_of(std::max(event.start - event.stall_cycles, 0.0))),
              quoted(event.instruction.call), quoted(site.file), site.line,
              index_in_kind(event.block), name_of(event.stall), event.stall_cycles);
  write_event(R"({{"ph":"e",{},"ts":{}}})", common, microseconds(time_of(event.start)));
}

// A copy's bytes count for the busy time that it adds, which its slice shows too.
void TraceWriter::count_bytes(const InstructionEvent& event) {
  const Transfer* copy = gm_transfer_of(event.instruction);
  if (copy == nullptr || event.id.pipe == Pipe::scalar) return;
  const double start = event.end - event.busy;
  const bool reads = event.id.pipe == Pipe::mte2;
  (reads ? read_ : written_).add(start, event.end, static_cast<double>(bytes_of(*copy)));
  if (reads && event.l2_hit_bytes > 0) {
    read_from_l2_.add(start, event.end, static_cast<double>(event.l2_hit_bytes));
  }
}

void TraceWriter::write_counter(const char* name, const ByteHistogram& moved) {
  const std::vector<double>& bytes = moved.bytes();
  std::string shown;
  for (std::size_t at = 0; at <= bytes.size(); ++at) {
    const double gb_s = at < bytes.size() ? bytes[at] / (moved.step() * ns_per_cycle_) : 0;
    const std::string rate = fmt::format("{:.4g}", gb_s);
    if (std::exchange(shown, rate) == rate) continue;
    // The last step may reach beyond a launch that stopped, and so into the next.
    const Nanoseconds time = time_of(static_cast<double>(at) * moved.step());
    write_event(R"({{"ph":"C","name":"{}","pid":0,"tid":0,"ts":{},"args":{{"GB/s":{}}}}})", name,
                microseconds(std::min(time, latest_)), rate);
  }
}

TraceWriter::Nanoseconds TraceWriter::time_of(double cycles) const {
  return launch_start_ + std::llround(cycles * ns_per_cycle_);
}

void TraceWriter::write_arrow(const InstructionEvent& wait, EventId set, Nanoseconds time) {
  const bool cross_core = std::holds_alternative<WaitCrossCore>(wait.instruction.work);
  std::deque<Set>& sets = cross_core ? cores_[set.core].cross_core_flags : cores_[set.core].flags;
  const auto found = std::find_if(sets.rbegin(), sets.rend(), [&](const Set& known) {
    return known.id.pipe == set.pipe && known.id.serial == set.serial;
  });
  if (found == sets.rend()) return;  // its core is not traced
  constexpr const char* kFormat =
      R"({{"ph":"{}","bp":"e","cat":"flag","name":"flag","id":{},"pid":{},"tid":{},"ts":{}}})";
  ++arrows_;
  write_event(kFormat, "s", arrows_, process_of(set.core), thread_of(set.core, set.pipe),
              microseconds(found->time));
  write_event(kFormat, "f", arrows_, process_of(wait.id.core),
              thread_of(wait.id.core, wait.id.pipe), microseconds(time));
  if (!cross_core) sets.erase(std::next(found).base());
}

const std::string& TraceWriter::quoted(const char* text) {
  const auto [entry, is_new] = quoted_.try_emplace(text);
  if (is_new) entry->second = json_string(text);
  return entry->second;
}

}  // namespace ascsim
