// The operands of a vector instruction lie in the same banks of UB.
#include <fmt/core.h>

#include "sim/advice/rules.h"
#include "sim/isa/footprint.h"
#include "sim/isa/register_names.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

std::array<VectorOperand*, 3> operands_of(VectorOp& op) {
  return {&op.result, &op.sources[0], &op.sources[1]};
}

// An odd stride visits every group of banks. Returns the even one that it replaced, or 0.
int make_odd(std::uint16_t& stride) { return stride > 0 && stride % 2 == 0 ? stride++ : 0; }

void advise_on_strides(Retimer& retimer, const CallProfile& call, const std::string& cause) {
  LaunchStreams streams = retimer.streams();
  int stride = 0;
  streams.for_each<VectorOp>([&](const Instruction& record, VectorOp& op) {
    if (record.site != call.site) return;
    for (VectorOperand* operand : operands_of(op)) {
      if (operand->blocks > 1) stride = std::max(stride, make_odd(operand->block_stride));
    }
  });
  ChangedCopies<RegisterOp> changed(streams);
  streams.for_each<VectorFunction>([&](const Instruction& /*record*/, VectorFunction& function) {
    if (function.names == nullptr) return;
    function.ops = changed.of(function.ops, [&](std::span<const RegisterOp> old) {
      std::vector<RegisterOp> ops(old.begin(), old.end());
      for (RegisterOp& op : ops) {
        const bool strided = op.opcode == Opcode::load_blocks || op.opcode == Opcode::store_blocks;
        if (!strided || function.names->site_of(op) != call.site) continue;
        stride = std::max(stride, make_odd(op.block_stride));
      }
      return ops;
    });
  });
  if (stride == 0) return;
  retimer.offer("bank-conflicts", call.site,
                fmt::format("{} Its blocks are {} apart, so they share banks.", cause, stride),
                fmt::format("Pad each row by 32 B, so that the block stride is {}.", stride + 1),
                retimer.gain_us(streams));
}

// Unused bytes before an address, which move all that lies from there on.
struct Gap {
  std::int64_t address = 0;
  std::int64_t bytes = 0;
};

void insert_gaps(VectorOp& op, const std::vector<Gap>& gaps) {
  for (VectorOperand* operand : operands_of(op)) {
    const std::int64_t address = operand->address;
    for (const Gap& gap : gaps) operand->address += address >= gap.address ? gap.bytes : 0;
  }
}

// The places at which a gap would move some of the operands and not the others.
std::vector<std::int64_t> places_between(const Retimer& retimer, VectorOp op) {
  std::set<std::int64_t> addresses;
  for (const VectorOperand* operand : operands_of(op)) {
    if (operand->blocks > 0) addresses.insert(operand->address);
  }
  std::vector<std::int64_t> places;
  std::optional<std::int64_t> below;
  for (const std::int64_t address : addresses) {
    const UbBuffer* buffer = retimer.buffer_at(address);
    if (below)
      places.push_back(buffer != nullptr && buffer->address > below ? buffer->address : address);
    below = address;
  }
  return places;
}

// A gap may move an operand to the other half of the bank groups, or to the next span of banks.
// Those that take the least room come first.
std::vector<std::vector<Gap>> possible_gaps(const Retimer& retimer, const VectorOp& op) {
  const auto half =
      static_cast<std::int64_t>(retimer.chip_value("ub.bank_groups")) / 2 * kBlockBytes;
  const auto span = static_cast<std::int64_t>(retimer.chip_value("ub.bank_span_bytes"));
  const auto room_of = [](const std::vector<Gap>& gaps) {
    std::int64_t bytes = 0;
    for (const Gap& gap : gaps) bytes += gap.bytes;
    return bytes;
  };
  std::vector<std::vector<Gap>> choices(1);
  for (const std::int64_t place : places_between(retimer, op)) {
    for (const std::vector<Gap>& earlier : std::vector(choices)) {
      const std::int64_t to_span = span - (place + room_of(earlier)) % span;
      for (const std::int64_t bytes : std::set{half, to_span, to_span + half}) {
        if (room_of(earlier) + bytes > retimer.free_ub_bytes()) continue;
        choices.emplace_back(earlier).push_back({place, bytes});
      }
    }
  }
  std::ranges::stable_sort(choices, {}, room_of);
  return choices;
}

std::string request_for_gaps(const Retimer& retimer, const std::vector<Gap>& gaps) {
  std::vector<std::string> parts;
  for (const Gap& gap : gaps) {
    const UbBuffer* buffer = retimer.buffer_at(gap.address);
    parts.push_back(fmt::format(
        "{} unused bytes before {}", wording::grouped(gap.bytes),
        buffer != nullptr && buffer->address == gap.address
            ? fmt::format("'{}' ({})", buffer->name, place_of(buffer->site))
            : fmt::format("the operand at UB address {}", wording::grouped(gap.address))));
  }
  return fmt::format("Leave {}.", wording::listed(parts));
}

void advise_on_addresses(Retimer& retimer, const CallProfile& call, const std::string& cause) {
  std::optional<Instruction> example;  // the longest
  retimer.streams().for_each<VectorOp>([&](const Instruction& record, const VectorOp& op) {
    if (record.site != call.site || std::string_view(record.call) != call.call) return;
    if (!example || op.repeats > std::get<VectorOp>(example->work).repeats) example = record;
  });
  if (!example) return;
  const auto choices = possible_gaps(retimer, std::get<VectorOp>(example->work));
  std::vector<double> times_us;
  for (const std::vector<Gap>& gaps : choices) {
    Instruction moved = *example;
    insert_gaps(std::get<VectorOp>(moved.work), gaps);
    times_us.push_back(retimer.time_alone_us({moved}));
  }
  // Each choice that beats all smaller ones for this instruction is tried on the whole launch.
  double least_us = times_us.front();
  for (std::size_t at = 1; at < choices.size(); ++at) {
    if (times_us[at] >= least_us) continue;
    least_us = times_us[at];
    LaunchStreams streams = retimer.streams();
    streams.for_each<VectorOp>(
        [&](Instruction& /*record*/, VectorOp& op) { insert_gaps(op, choices[at]); });
    retimer.offer("bank-conflicts", call.site, cause + " Its operands lie in the same banks.",
                  request_for_gaps(retimer, choices[at]), retimer.gain_us(streams));
  }
}

}  // namespace

void advise_on_bank_conflicts(Retimer& retimer) {
  constexpr std::size_t kMostLines = 3;
  const auto lost = [](const CallProfile& call) {
    return call.conflict > 0 ? call.critical * std::min(1.0, call.conflict / call.busy) : 0;
  };
  std::vector<const CallProfile*> calls = retimer.ranked_calls(lost);
  double cycles = 0;
  for (const CallProfile* call : calls) cycles += lost(*call);
  if (!retimer.matters(retimer.us(cycles))) return;
  calls.resize(std::min(calls.size(), kMostLines));
  for (const CallProfile* call : calls) {
    const std::string cause =
        fmt::format("{} loses {:.0f}% of its time to UB bank conflicts.", call_and_place(*call),
                    wording::percent(lost(*call), call->critical));
    advise_on_strides(retimer, *call, cause);
    advise_on_addresses(retimer, *call, cause);
  }
}

}  // namespace ascsim::advice
