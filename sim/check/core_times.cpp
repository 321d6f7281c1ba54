#include "sim/check/core_times.h"

#include <atomic>
#include <cstring>
#include <utility>

namespace ascsim::check {
namespace {

// A pair of times, because every host has SIMD instructions for two 64-bit numbers.
using TimePair [[gnu::vector_size(2 * sizeof(Time))]] = Time;

// The last pair of an odd number of times overlaps the one before it.
TimePair pair_at(const PipeTimes& times, int first) {
  TimePair pair;
  std::memcpy(&pair, times.data() + std::min(first, kMaxPipes - 2), sizeof pair);
  return pair;
}

// Whether `times` has a core that `known` lacks, or a later time.
bool has_news(const std::vector<PipeTimes>& times, const std::vector<PipeTimes>& known) {
  if (times.size() > known.size()) return true;
  // Times have under 63 bits, so the top bit of a difference says which is later.
  TimePair differences{};
  for (std::size_t core = 0; core < times.size(); ++core) {
#pragma GCC unroll 4
    for (int first = 0; first < kMaxPipes; first += 2) {
      differences |= pair_at(known[core], first) - pair_at(times[core], first);
    }
  }
  return (differences[0] | differences[1]) >> 63 != 0;
}

}  // namespace

bool CoreTimes::join(int core, const PipeTimes& times) {
  const bool is_new_core = empty() || core >= std::ssize(table_->cores);
  PipeTimes joined = of(core);
  if (!raise(joined, times) && !is_new_core) return false;
  next_generation(core + 1)[core] = joined;
  return true;
}

bool CoreTimes::join_table(const std::shared_ptr<Table>& other) {
  const bool related = table_ && table_->family == other->family;
  if (related ? table_->generation > other->generation
              : table_ && !has_news(other->cores, table_->cores)) {
    return false;
  }
  if (related || empty() || !has_news(table_->cores, other->cores)) {
    table_ = other;
    return true;
  }
  std::vector<PipeTimes>& cores = next_generation(other->cores.size());
  for (std::size_t core = 0; core < other->cores.size(); ++core) {
    raise(cores[core], other->cores[core]);
  }
  return true;
}

std::vector<PipeTimes>& CoreTimes::next_generation(std::size_t cores) {
  static std::atomic<std::uint64_t> families = 0;
  const bool continues_family = table_ && std::exchange(table_->is_youngest, false);
  if (table_.use_count() != 1) table_ = std::make_shared<Table>(table_ ? *table_ : Table{});
  if (!continues_family) table_->family = ++families;
  ++table_->generation;
  table_->is_youngest = true;
  if (table_->cores.size() < cores) table_->cores.resize(cores);
  return table_->cores;
}

}  // namespace ascsim::check
