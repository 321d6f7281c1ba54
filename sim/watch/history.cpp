// Walks back from a value through the steps that it depends on, keeping only the lanes that matter.
#include <algorithm>

#include "sim/watch/step.h"

namespace ascsim::watch {
namespace {

constexpr std::size_t kMostSteps = 1000;
constexpr std::size_t kMostBytes = 1 << 20;

using Bytes = std::map<std::int64_t, char>;  // by address

struct Wanted {
  const WatchedStep* step = nullptr;
  Bytes results;
};
using Agenda = std::map<std::uint64_t, Wanted, std::greater<>>;  // the latest step first

// Reads the bytes of `range` from `sources`, and puts their writers on the agenda.
void follow(const std::vector<SourceBytes>& sources, Range range, Bytes& read, Agenda& agenda) {
  auto source = std::ranges::partition_point(
      sources, [&](const SourceBytes& one) { return one.range().end <= range.begin; });
  for (; source != sources.end() && source->address < range.end; ++source) {
    const Range part = source->range() & range;
    for (std::int64_t address = part.begin; address < part.end; ++address) {
      const char byte = read[address] = source->bytes[address - source->address];
      if (!source->writer) continue;
      Wanted& wanted = agenda[source->writer->serial];
      wanted.step = source->writer.get();
      wanted.results[address] = byte;
    }
  }
}

Bytes follow_edges(const Wanted& wanted, Agenda& agenda) {
  Bytes read;
  for (const LaneDependence& edge : wanted.step->edges) {
    const Range results = edge.results(0, edge.count);
    auto byte = wanted.results.lower_bound(results.begin);
    while (byte != wanted.results.end() && byte->first < results.end) {
      const std::int64_t bit = (byte->first - edge.to) * 8;
      const std::int64_t first = bit / edge.to_bits;
      const std::int64_t end = std::min(ceil_div(bit + 8, edge.to_bits), edge.count);
      follow(wanted.step->sources, edge.sources(first, end), read, agenda);
      byte = wanted.results.lower_bound(edge.results(first, end).end);
    }
  }
  return read;
}

// The part of `bytes` that lies in the operand.
ValueHistory::Operand share_of(const NamedOperand& operand, const Bytes& bytes) {
  Bytes own;
  operand.footprint.for_each_range([&](Range range) {
    own.insert(bytes.lower_bound(range.begin), bytes.lower_bound(range.end));
  });
  ValueHistory::Operand share{operand.role, operand.buffer, operand.type, {}, {}};
  for (const auto& [address, byte] : own) {
    share.offsets.push_back(address - operand.buffer_start);
    share.bytes.push_back(byte);
  }
  return share;
}

ValueHistory::Step describe_step(const Wanted& wanted, const Bytes& read) {
  const WatchedStep& step = *wanted.step;
  ValueHistory::Step described{step.site, step.call, step.block, {}, {}};
  for (const NamedOperand& operand : step.operands) {
    ValueHistory::Operand share = share_of(operand, operand.written ? wanted.results : read);
    if (share.bytes.empty()) continue;
    if (operand.written) {
      described.result = std::move(share);
    } else {
      described.sources.push_back(std::move(share));
    }
  }
  described.sources.insert(described.sources.end(), step.scalars.begin(), step.scalars.end());
  return described;
}

}  // namespace

ValueHistory history_of(const std::vector<SourceBytes>& value) {
  Agenda agenda;
  Bytes ignored;
  for (const SourceBytes& part : value) follow(value, part.range(), ignored, agenda);

  ValueHistory history;
  std::size_t bytes = 0;
  while (!agenda.empty() && history.steps.size() < kMostSteps && bytes < kMostBytes) {
    const Wanted wanted = std::move(agenda.extract(agenda.begin()).mapped());
    if (wanted.step->forgotten) {
      history.complete = false;
      continue;
    }
    const Bytes read = follow_edges(wanted, agenda);
    bytes += read.size();
    history.steps.push_back(describe_step(wanted, read));
  }
  history.complete = history.complete && agenda.empty();
  std::ranges::reverse(history.steps);
  return history;
}

}  // namespace ascsim::watch
