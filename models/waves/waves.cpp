#include "models/waves.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "models/system/chip_cores.h"

namespace ascsim {
namespace {

constexpr int kBlockSignalBits = 20;
constexpr std::uint64_t kNoBlock = (1 << kBlockSignalBits) - 1;

}  // namespace

Waves::Waves(const Chip& chip, const std::set<int>& cores) {
  for (const int core : cores) {
    if (core >= 0 && core < chip.core_count()) continue;
    throw std::invalid_argument(fmt::format("{} has the cores 0 to {}, and no core {}", chip.name(),
                                            chip.core_count() - 1, core));
  }
  memory_ = {declare("l2.bytes_in_flight", 32),
             declare("l2.read_bytes", 48, Shows::total),
             declare("l2.written_bytes", 48, Shows::total),
             declare("l2.hit_bytes", 48, Shows::total),
             declare("gm.read_bytes", 48, Shows::total),
             declare("gm.written_bytes", 48, Shows::total)};
  const models::ChipCores all(chip);
  for (const models::CoreSpec& spec : all.specs()) {
    const bool cube = spec.kind->is_cube();
    auto& of_kind = cube ? cube_cores_ : vector_cores_;
    const int number = static_cast<int>(of_kind.size());
    const bool shown =
        cores.empty() || (cube ? cores.contains(2 * number) || cores.contains(2 * number + 1)
                               : cores.contains(number));
    of_kind.push_back(shown ? std::optional(declare_core(*spec.kind, number)) : std::nullopt);
  }
}

int Waves::declare(std::string name, int bits, Shows shows) {
  const std::uint64_t rest = shows == Shows::block ? kNoBlock : 0;
  signals_.push_back({std::move(name), bits, rest});
  sources_.push_back({shows, 0});
  return static_cast<int>(signals_.size()) - 1;
}

Waves::CoreSignals Waves::declare_core(const CoreKind& kind, int number) {
  const std::string core = fmt::format("{}{}.", kind.name, number);
  CoreSignals signals{declare(core + "block", kBlockSignalBits, Shows::block)};
  for (const PipeSpec& spec : kind.pipes) {
    const std::string pipe = core + name_of(spec.pipe) + ".";
    PipeSignals& own = signals.pipes[spec.pipe];
    own.state = declare(pipe + "state", 3, Shows::state);
    own.line = declare(pipe + "line", 20);
    if (spec.pipe != Pipe::scalar) own.queue = declare(pipe + "queue", 16);
    own.flags_from.fill(-1);
    for (const PipeSpec& from : kind.pipes) {
      if (from.pipe == spec.pipe) continue;
      own.flags_from[from.pipe] = declare(pipe + "flags_from_" + name_of(from.pipe), kFlagIds);
    }
  }
  return signals;
}

const Waves::CoreSignals* Waves::core(bool cube, int number) const {
  const auto& of_kind = cube ? cube_cores_ : vector_cores_;
  if (number >= std::ssize(of_kind)) return nullptr;
  const std::optional<CoreSignals>& signals = of_kind[number];
  return signals ? &*signals : nullptr;
}

std::optional<std::int64_t> Waves::next_change() const {
  return changes_.empty() ? std::nullopt : std::optional(changes_.top().time);
}

// The source of a block holds its number plus one, so that every source rests at 0.
std::uint64_t Waves::shown_value(int signal) const {
  const auto [shows, value] = sources_[signal];
  if (shows == Shows::state && value >= kOneRunning) return static_cast<std::uint64_t>(State::busy);
  return (shows == Shows::block ? value - 1 : value) & ((1ULL << signals_[signal].bits) - 1);
}

const std::vector<int>& Waves::advance_to(std::int64_t time) {
  changed_.clear();
  for (; !changes_.empty() && changes_.top().time <= time; changes_.pop()) {
    const Change& change = changes_.top();
    auto& [shows, value] = sources_[change.signal];
    const std::uint64_t running = shows == Shows::state ? value - value % kOneRunning : 0;
    value = change.value + (change.adds ? value : running);
    changed_.push_back(change.signal);
  }
  std::erase_if(changed_, [&](int signal) {
    const std::uint64_t value = shown_value(signal);
    return std::exchange(signals_[signal].value, value) == value;
  });
  return changed_;
}

void Waves::come_to_rest(std::int64_t time) {
  changes_ = {};
  for (int signal = 0; signal < std::ssize(sources_); ++signal) {
    const auto [shows, value] = sources_[signal];
    if (shows != Shows::total && value != 0) add(signal, time, -static_cast<std::int64_t>(value));
  }
}

}  // namespace ascsim
