#include "sim/advice/spread_work.h"

#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <string_view>
#include <tuple>

#include "sim/advice/loops.h"

namespace ascsim::advice {
namespace {

constexpr std::size_t kMostSpreadRecords = 1 << 20;
constexpr double kLeastShareKept = 0.9;  // of the work, or a gain would come from leaving it out
constexpr double kCyclesOfAnAccess = 4;

// About its cycles, without those that do not grow with its size.
double work_of(const Instruction& record) {
  constexpr double kBytesPerCycle = 64;
  constexpr double kProductsPerCycle = 4096;
  const Instruction::Work& work = record.work;
  if (const Transfer* copy = gm_transfer_of(record))
    return double(bytes_of(*copy)) / kBytesPerCycle;
  if (const auto* op = std::get_if<VectorOp>(&work)) return op->repeats;
  if (const auto* function = std::get_if<VectorFunction>(&work))
    return double(function->ops.size()) / 2;
  if (const auto* code = std::get_if<ScalarWork>(&work))
    return double(code->runs - 1) * code->step_count;
  if (const auto* op = std::get_if<MatrixOp>(&work))
    return 1.0 * op->m * op->n * op->k / kProductsPerCycle;
  return is_any<ScalarAccess>(record) ? kCyclesOfAnAccess : 0;
}

double work_of(const Records& records) {
  return std::transform_reduce(records.begin(), records.end(), 0.0, std::plus{},
                               [](const Instruction& record) { return work_of(record); });
}

// Keeps about this share of the iterations of each outer loop.
Records with_shorter_loops(const Records& records, double share) {
  constexpr std::size_t kMostExtraIterations = 8;  // to reach a place where the flags balance
  std::map<StepKey, std::vector<std::size_t>> places;
  for (std::size_t at = 0; at < records.size(); ++at) {
    if (!is_any<ScalarWork, ScalarCall>(records[at]) && !is_sync(records[at])) {
      places[key_of(records[at])].push_back(at);
    }
  }
  std::vector<bool> dropped(records.size());
  for (std::size_t at = 0; at < records.size(); ++at) {
    const auto found = places.find(key_of(records[at]));
    if (found == places.end() || found->second.front() != at) continue;
    // The last iteration stays, and so it counts as one of those that are kept.
    const std::vector<std::size_t>& starts = found->second;
    const auto wanted = std::max<std::size_t>(1, std::lround(double(starts.size()) * share));
    at = starts.back();
    for (std::size_t kept = wanted; kept < std::min(starts.size(), wanted + kMostExtraIterations);
         ++kept) {
      const std::size_t first = starts[kept - 1];
      if (!leaves_flags_alone(std::span(records).first(at).subspan(first))) continue;
      std::fill_n(dropped.begin() + std::ptrdiff_t(first), at - first, true);
      break;
    }
  }
  return without_marked(records, dropped);
}

Records resized(const Records& records, double share, LaunchStreams& owner) {
  constexpr double kCloseEnough = 0.02;
  constexpr int kMostNesting = 3;
  const double wanted = share * work_of(records);
  Records result = share < 1 ? with_shorter_loops(records, share) : records;
  // Where a single iteration of a loop is too much, the loops inside it are shortened too.
  for (int depth = 1; depth < kMostNesting && work_of(result) >= 2 * wanted; ++depth) {
    result = with_shorter_loops(result, wanted / std::max(work_of(result), 1.0));
  }
  // Accesses have no size, so the other records make up what the loops have left over.
  const double fixed =
      kCyclesOfAnAccess * double(std::ranges::count_if(result, is_any<ScalarAccess>));
  const double rest = std::max(0.0, wanted - fixed) / std::max(work_of(result) - fixed, 1.0);
  if (std::abs(rest - 1) < kCloseEnough) return result;
  for (Instruction& record : result) scale_size(record, rest, owner);
  return result;
}

// The copies that start at the same address in several groups, such as those of weights.
std::set<StepKey> copies_of_shared_data(const LaunchStreams& streams) {
  std::map<std::pair<StepKey, std::int64_t>, int> first_groups;
  std::set<StepKey> shared;
  for (const BlockStream& block : streams.blocks) {
    std::set<StepKey> seen;
    const int group = streams.layout.group_of(block.block);
    for (const Instruction& record : block.records) {
      const Transfer* copy = gm_transfer_of(record);
      if (copy == nullptr || !seen.insert(key_of(record)).second) continue;
      const auto first = first_groups.try_emplace({key_of(record), copy->gm_address}, group).first;
      if (first->second != group) shared.insert(key_of(record));
    }
  }
  return shared;
}

bool is_set_up(const Instruction& record) {
  const auto* call = std::get_if<ScalarCall>(&record.work);
  return call != nullptr && call->job == ScalarCall::Job::setup;
}

}  // namespace

std::vector<double> work_by_group(const LaunchStreams& streams) {
  std::vector<double> work(streams.layout.groups);
  for (const BlockStream& block : streams.blocks) {
    work[streams.layout.group_of(block.block)] += work_of(block.records);
  }
  return work;
}

std::optional<LaunchStreams> spread_evenly(const LaunchStreams& streams, BlockLayout layout) {
  const std::vector<double> work = work_by_group(streams);
  const auto busiest = std::ranges::max_element(work);
  const double share = std::reduce(work.begin(), work.end()) / layout.groups / *busiest;
  const std::set<StepKey> shared = copies_of_shared_data(streams);
  const std::int64_t spacing = first_unused_address(streams);
  LaunchStreams even{layout, {}};
  for (int member = 0; member < layout.group_size(); ++member) {
    const int number = streams.layout.block_at(static_cast<int>(busiest - work.begin()), member);
    const BlockStream& model = *std::ranges::find(streams.blocks, number, &BlockStream::block);
    const Records records = resized(model.records, share, even);
    const bool loses_work = work_of(records) < kLeastShareKept * share * work_of(model.records);
    if (loses_work || records.size() * layout.groups > kMostSpreadRecords) return std::nullopt;
    for (int group = 0; group < layout.groups; ++group) {
      even.blocks.push_back({layout.block_at(group, member), model.kind, records});
      for (Instruction& record : even.blocks.back().records) {
        Transfer* copy = gm_transfer_of(record);
        if (copy != nullptr && !shared.contains(key_of(record)))
          copy->gm_address += group * spacing;
      }
    }
  }
  return even;
}

LaunchStreams with_one_block_a_core(const LaunchStreams& streams) {
  LaunchStreams joined{streams.layout, {}};
  const int cores = joined.layout.groups = joined.layout.slots;
  std::vector<PerPipe<std::uint64_t>> issued(cores);
  for (int core = 0; core < cores; ++core) {
    joined.blocks.push_back({joined.layout.block_at(core, 0), streams.blocks.front().kind, {}});
  }
  for (const BlockStream& block : streams.blocks) {
    const int group = streams.layout.group_of(block.block);
    std::vector<bool> dropped;
    for (const Instruction& record : block.records) {
      const bool drains = is_any<Barrier>(record) && ends_tpipe(record);
      dropped.push_back(drains || (group >= cores && is_set_up(record)));
    }
    const PerPipe<std::uint64_t> before = issued[group % cores];
    for (Instruction record : without_marked(block.records, dropped)) {
      if (auto* await = std::get_if<Await>(&record.work)) await->count += before[await->source];
      ++issued[group % cores][record.pipe];
      joined.blocks[group % cores].records.push_back(record);
    }
  }
  return joined;
}

}  // namespace ascsim::advice
