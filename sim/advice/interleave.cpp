#include "sim/advice/interleave.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "sim/advice/uses.h"

namespace ascsim::advice {
namespace {

bool accumulates(Opcode opcode) {
  using enum Opcode;
  return std::ranges::count(std::array{add, sub, max, min, mul_add, axpy}, opcode) > 0;
}

class Interleaver {
 public:
  Interleaver(std::span<const RegisterOp> ops, Interleaving how)
      : old_(ops.begin(), ops.end()), how_(how), next_(ops.size()), places_(ops.size()) {
    std::iota(places_.begin(), places_.end(), 0);
  }

  InterleavedOps run() {
    std::unordered_map<std::uint32_t, std::size_t> latest;
    for (std::size_t at = old_.size(); at-- > 0;) {
      next_[at] = std::exchange(latest.try_emplace(old_[at].site, at).first->second, at);
    }
    std::unordered_set<std::uint32_t> refused;
    for (std::size_t at = 0; at < old_.size();) {
      const std::size_t length = refused.contains(old_[at].site) ? 0 : iteration_length(at);
      if (length > 0 && are_independent(at, length)) {
        weave(at, length);
        at += length * how_.ways;
        continue;
      }
      if (length > 0) refused.insert(old_[at].site);
      ++at;
    }
    return {renumbered(), splits_accumulator_};
  }

 private:
  // Of the loop that begins with this op, or 0. An iteration may make the same call a few times.
  std::size_t iteration_length(std::size_t first) const {
    constexpr std::size_t kMostCalls = 4;
    std::size_t end = next_[first];
    for (std::size_t calls = 1; calls <= kMostCalls; ++calls, end = next_[end]) {
      if (end - first > calls && repeats(first, end - first)) return end - first;
    }
    return 0;
  }

  bool repeats(std::size_t first, std::size_t length) const {
    if (first + length * how_.ways > old_.size()) return false;
    for (std::size_t at = first + length * how_.ways; at-- > first + length;) {
      if (old_[at].site != old_[at - length].site) return false;
    }
    return true;
  }

  bool are_independent(std::size_t first, std::size_t length) const {
    const std::span<const RegisterOp> body = std::span(old_).subspan(first, length);
    const bool has_inner_loop = std::ranges::any_of(body, [](auto& op) { return op.ends_loop; });
    if (std::ranges::none_of(body, reads_ub) || (has_inner_loop && !how_.outer)) return false;
    std::unordered_map<std::uint16_t, std::size_t> first_store;  // the iteration, by UB block
    for (std::size_t offset = 0; offset < length * how_.ways; ++offset) {
      const RegisterOp& op = old_[first + offset];
      for (const std::size_t back : op.inputs) {
        const bool is_carried = back > offset % length && back <= offset;
        if (is_carried && (offset - back) % length > offset % length) return false;
      }
      if (writes_ub(op)) first_store.try_emplace(op.block, offset / length);
      const auto store = first_store.find(op.block);
      if (reads_ub(op) && store != first_store.end() && store->second < offset / length)
        return false;
    }
    return true;
  }

  void weave(std::size_t first, std::size_t length) {
    const std::size_t ways = how_.ways;
    for (std::size_t offset = 0; offset < length * ways; ++offset) {
      const std::size_t at = first + offset;
      const std::size_t way = offset / length;
      places_[at] = first + offset % length * ways + way;
      RegisterOp& op = old_[at];
      if (way + 1 < ways) op.ends_loop = false;
      for (std::uint16_t& back : op.inputs) {
        if (back != length || at < length || !accumulates(op.opcode)) continue;
        const std::size_t own = length * ways;
        back = own <= std::min<std::size_t>(at, UINT16_MAX) && old_[at - own].site == op.site ? own
                                                                                              : 0;
        splits_accumulator_ = true;
      }
    }
  }

  std::vector<RegisterOp> renumbered() const {
    std::vector<RegisterOp> ops(old_.size());
    for (std::size_t at = 0; at < old_.size(); ++at) {
      RegisterOp& op = ops[places_[at]] = old_[at];
      for (std::uint16_t& back : op.inputs) {
        const std::size_t distance = back == 0 || back > at ? 0 : places_[at] - places_[at - back];
        back = distance <= UINT16_MAX ? distance : 0;
      }
    }
    return ops;
  }

  std::vector<RegisterOp> old_;
  Interleaving how_;
  std::vector<std::size_t> next_;    // each op's next one of the same call, or else itself
  std::vector<std::size_t> places_;  // of each old op among the new ones
  bool splits_accumulator_ = false;
};

}  // namespace

InterleavedOps interleaved(std::span<const RegisterOp> ops, Interleaving how) {
  return Interleaver(ops, how).run();
}

}  // namespace ascsim::advice
