// Copies that are slow because of where they read or write in GM.
#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>

#include "sim/advice/rules.h"
#include "sim/advice/uses.h"
#include "sim/report/analysis.h"
#include "sim/report/wording.h"

namespace ascsim::advice {
namespace {

constexpr std::int64_t kFullBurstBytes = 512;  // one request to L2

// The lines that copy, with those that weigh most on the critical path first.
std::vector<const CallProfile*> copying_calls(const Retimer& retimer) {
  return retimer.ranked_calls(
      [](const CallProfile& call) { return call.bytes > 0 ? call.critical + 1 : 0; });
}

bool has_short_bursts(const Transfer& copy) {
  return !is_contiguous(copy) && !copy.to_fractals && copy.burst_bytes < kFullBurstBytes;
}

struct Rereads {
  std::int64_t first_bytes = 0;  // that no copy had read before
  std::int64_t again_bytes = 0;
  bool bypasses = false;
};

// Calls visit(block, record, copy, is_again) for each read from GM.
template <class Streams, class Visit>
void for_each_read(Streams& streams, Visit visit) {
  std::unordered_set<std::int64_t> seen;
  for (auto& block : streams.blocks) {
    for (auto& record : block.records) {
      auto* copy = std::get_if<Transfer>(&record.work);
      if (copy == nullptr || role_of(*block.kind, record.pipe) != PipeRole::gm_load) continue;
      visit(block, record, *copy, !seen.insert(copy->gm_address).second);
    }
  }
}

Rereads rereads_at(const LaunchStreams& streams, Site line) {
  Rereads rereads;
  for_each_read(streams, [&](auto&, const Instruction& record, const Transfer& copy, bool again) {
    if (record.site != line) return;
    (again ? rereads.again_bytes : rereads.first_bytes) += bytes_of(copy);
    rereads.bypasses |= copy.hint == CacheHint::bypass;
  });
  return rereads;
}

// Every read after the first goes to a small place of its block's own, which stays in L2.
LaunchStreams with_rereads_in_l2(LaunchStreams streams, Site line) {
  std::int64_t unused = first_unused_address(streams);
  std::unordered_map<int, std::int64_t> places;
  for_each_read(streams, [&](BlockStream& block, Instruction& record, Transfer& copy, bool again) {
    if (!again || record.site != line) return;
    const auto [place, is_new] = places.try_emplace(block.block, unused);
    if (is_new) unused += round_up(gm_hull(copy).size(), kFullBurstBytes) + kFullBurstBytes;
    copy.gm_address = place->second + copy.gm_address % kFullBurstBytes;
  });
  return streams;
}

}  // namespace

void advise_on_short_bursts(Retimer& retimer) {
  std::vector<Instruction> examples;  // one for each line
  retimer.streams().for_each<Transfer>([&](const Instruction& record, const Transfer& copy) {
    if (has_short_bursts(copy) &&
        std::ranges::count(examples, record.site, &Instruction::site) == 0) {
      examples.push_back(record);
    }
  });
  std::vector<std::string> others;
  const Instruction* worst = nullptr;
  for (const CallProfile* call : copying_calls(retimer)) {
    const auto example = std::ranges::find(examples, call->site, &Instruction::site);
    if (example == examples.end()) continue;
    if (worst != nullptr) others.push_back(place_of(call->site));
    if (worst == nullptr && call->critical > 0) worst = &*example;
  }
  if (worst == nullptr) return;

  // The same bytes, packed side by side. Copies of the same bytes still share them.
  LaunchStreams streams = retimer.streams();
  std::int64_t unused = first_unused_address(streams);
  std::unordered_map<std::int64_t, std::int64_t> packed;
  streams.for_each<Transfer>([&](Instruction& /*record*/, Transfer& copy) {
    if (!has_short_bursts(copy)) return;
    const auto [place, is_new] = packed.try_emplace(copy.gm_address, unused);
    if (is_new) unused += bytes_of(copy);
    copy.gm_address = place->second;
    copy.gm_stride = copy.burst_bytes = static_cast<std::uint32_t>(bytes_of(copy));
    copy.bursts = 1;
  });
  const auto& copy = std::get<Transfer>(worst->work);
  retimer.offer(
      "short-bursts", worst->site,
      fmt::format("{} at {} moves {} bursts of {}, and each takes a request that could carry {}.{}",
                  worst->call, place_of(worst->site), copy.bursts,
                  wording::size_text(copy.burst_bytes), wording::size_text(kFullBurstBytes),
                  others.empty()
                      ? ""
                      : fmt::format(" Bursts are short at {} too.", wording::listed(others))),
      copy.gm_stride == copy.burst_bytes
          ? "Copy the rows as one burst, and work on them without padding."
          : "Make each tile contiguous in GM: take whole rows, or change the layout.",
      retimer.gain_us(streams));
}

void advise_on_l2_misses(Retimer& retimer) {
  constexpr double kLeastExcess = 1.15;  // of the bytes missed, over those that had to miss
  for (const CallProfile* call : copying_calls(retimer)) {
    if (!retimer.matters(retimer.us(call->critical))) break;
    const Rereads rereads = rereads_at(retimer.streams(), call->site);
    const std::int64_t missed = call->bytes - call->l2_hit_bytes;
    if (rereads.again_bytes == 0 ||
        static_cast<double>(missed) <= kLeastExcess * static_cast<double>(rereads.first_bytes)) {
      continue;
    }
    const double share = wording::percent(static_cast<double>(missed - rereads.first_bytes),
                                          static_cast<double>(rereads.again_bytes));
    const std::string cause =
        fmt::format("{} reads data that was read before, and {:.0f}% of that comes from HBM again",
                    call_and_place(*call), std::min(share, 100.0));
    if (rereads.bypasses) {
      LaunchStreams cached = retimer.streams();
      cached.for_each<Transfer>([&](const Instruction& record, Transfer& copy) {
        if (record.site == call->site) copy.hint = CacheHint::normal;
      });
      retimer.offer("l2-misses", call->site, cause + ", because the tensor bypasses L2.",
                    "Remove the tensor's SetL2CacheHint.", retimer.gain_us(cached));
    } else {
      const auto l2_bytes = static_cast<std::int64_t>(retimer.chip_value("l2.bytes"));
      retimer.offer("l2-misses", call->site, cause + ", because L2 has dropped it by then.",
                    fmt::format("Make all passes over one part of the data before the next part. "
                                "The parts of all cores together must be well under L2's {}.",
                                wording::size_text(l2_bytes)),
                    retimer.gain_us(with_rereads_in_l2(retimer.streams(), call->site)));
    }
  }
}

}  // namespace ascsim::advice
