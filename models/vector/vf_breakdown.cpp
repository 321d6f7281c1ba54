#include "models/vector/vf_breakdown.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "models/vector/vf_schedule.h"
#include "models/vector/width.h"
#include "sim/isa/register_names.h"

namespace ascsim::models {
namespace {

constexpr int kLoadPort = 2;
constexpr int kStorePort = 3;
constexpr int kOnePortOp = 4;  // not a port: marks an op that only one port can run

const OpTiming& timing_of(const RegisterOp& op, const Parameters& parameters) {
  return parameters.op(op.opcode, op.source_type, op.result_type);
}

// For each cycle, a bit for each port that is at work.
std::vector<std::uint8_t> working_ports(std::span<const RegisterOp> ops,
                                        std::span<const ScheduledOp> schedule,
                                        const Parameters& parameters) {
  std::vector<std::uint8_t> ports;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    const VfOpClass kind = class_of(ops[i].opcode);
    if (kind.unit == VfUnit::barrier) continue;
    const ScheduledOp& op = schedule[i];
    const int port = kind.computes() ? op.port : kind.loads() ? kLoadPort : kStorePort;
    const bool alone = kind.computes() && timing_of(ops[i], parameters).ports == 1;
    ports.resize(std::max<Cycle>(std::ssize(ports), op.start + op.interval));
    for (Cycle at = op.start - op.conflict_cycles; at < op.start + op.interval; ++at) {
      ports[at] |= 1 << port | (alone ? 1 << kOnePortOp : 0);
    }
  }
  return ports;
}

// A cycle is half used if only one of the two arithmetic ports is at work.
double unused_share(std::uint8_t ports) {
  return ports == 0 ? 1 : ports == 1 || ports == 2 ? 0.5 : 0;
}

// The line of each op. The lines come in the order in which they first ran.
std::vector<std::size_t> number_lines(const VectorFunction& function,
                                      std::vector<FunctionLine>& lines) {
  boost::unordered_flat_map<std::uint32_t, std::size_t> known;
  std::vector<std::size_t> numbers;
  numbers.reserve(function.ops.size());
  for (const RegisterOp& op : function.ops) {
    const auto [entry, is_new] =
        known.try_emplace(op.site >> RegisterNames::kCallShift, lines.size());
    if (is_new) lines.push_back({function.names->site_of(op), function.names->call_of(op)});
    numbers.push_back(entry->second);
  }
  return numbers;
}

void find_chain(FunctionBreakdown& breakdown, std::span<const ScheduledOp> schedule,
                std::span<const std::size_t> line_numbers) {
  const auto end_of = [](const ScheduledOp& op) { return op.chain_start + op.latency; };
  const auto last = std::ranges::max_element(schedule, {}, end_of);
  breakdown.chain_cycles = static_cast<double>(end_of(*last));
  std::vector<std::int64_t> counts(breakdown.lines.size());
  for (std::size_t i = last - schedule.begin();; i -= schedule[i].chain_input) {
    ++counts[line_numbers[i]];
    if (schedule[i].chain_input == 0) break;
  }
  for (std::size_t number = 0; number < counts.size(); ++number) {
    const FunctionLine& line = breakdown.lines[number];
    if (counts[number] > 0) breakdown.chain.push_back({line.site, line.call, counts[number]});
  }
}

}  // namespace

FunctionBreakdown break_down(const VectorFunction& function, const Parameters& parameters,
                             const BankLayout& banks) {
  const std::span<const RegisterOp> ops = function.ops;
  std::vector<ScheduledOp> schedule(ops.size());
  FunctionBreakdown breakdown;
  breakdown.cycles = schedule_function(ops, parameters, banks, schedule).cycles;
  if (ops.empty() || function.names == nullptr) return breakdown;

  const std::vector<std::uint8_t> ports = working_ports(ops, schedule, parameters);
  for (std::size_t port = 0; port < breakdown.port_cycles.size(); ++port) {
    breakdown.port_cycles[port] = static_cast<double>(
        std::ranges::count_if(ports, [&](std::uint8_t bits) { return (bits >> port & 1) != 0; }));
  }
  const std::vector<std::size_t> line_numbers = number_lines(function, breakdown.lines);
  Cycle started = 0;  // when all older ops have started
  Cycle ended = 0;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    const ScheduledOp& op = schedule[i];
    FunctionLine& line = breakdown.lines[line_numbers[i]];
    ++line.instructions;
    line.cycles += static_cast<double>(std::max<Cycle>(0, op.start + op.latency - ended));
    line.conflict_cycles += op.conflict_cycles;
    line.spills += op.spills;
    for (Cycle at = std::max(started, op.dispatched); at < op.ready; ++at) {
      line.dependence_cycles += unused_share(at < std::ssize(ports) ? ports[at] : 0);
    }
    started = std::max(started, op.start);
    ended = std::max(ended, op.start + op.latency);
    if (!class_of(ops[i].opcode).computes()) continue;
    const OpTiming& timing = timing_of(ops[i], parameters);
    breakdown.least_cycles[static_cast<int>(unit_of(ops[i].opcode))] +=
        timing.interval_cycles / timing.ports * kRealVectorBytes / parameters.vector_width_bytes;
  }
  find_chain(breakdown, schedule, line_numbers);
  return breakdown;
}

}  // namespace ascsim::models
