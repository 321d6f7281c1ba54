// The signals of a chip that a waveform viewer shows. This header includes no SystemC.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <set>
#include <string>
#include <vector>

#include "models/chip.h"
#include "sim/isa/core_kind.h"

namespace ascsim {

// A core computes its times ahead of the clock, and each of its pipes at its own pace. So changes
// come out of order. They wait here until the clock has passed them. Times are in picoseconds.
class Waves {
 public:
  struct Signal {
    std::string name;  // such as "vector0.mte2.state"
    int bits = 1;
    std::uint64_t value = 0;
  };

  // The values of a pipe's `state`.
  enum class State : std::uint8_t { idle, busy, flag, barrier, auto_sync, cross_core, queue_full };

  // These hold indices into signals().
  struct PipeSignals {
    int state = 0;
    int line = 0;
    int queue = 0;
    PerPipe<int> flags_from{};
  };
  struct CoreSignals {
    int block = 0;
    PerPipe<PipeSignals> pipes{};
  };
  struct MemorySignals {
    int bytes_in_flight = 0;
    int read_bytes = 0;
    int written_bytes = 0;
    int hit_bytes = 0;
    int gm_read_bytes = 0;
    int gm_written_bytes = 0;
  };

  // `cores` are the numbers of the vector cores to show, or all if it is empty. The cube core of
  // their cluster is shown with them. Throws std::invalid_argument for a core that the chip lacks.
  Waves(const Chip& chip, const std::set<int>& cores);
  Waves(const Waves&) = delete;
  Waves& operator=(const Waves&) = delete;
  virtual ~Waves() = default;

  // The signals of one scope are neighbours. Their addresses last.
  const std::deque<Signal>& signals() const { return signals_; }
  const MemorySignals& memory() const { return memory_; }
  // Null for a core that is not shown.
  const CoreSignals* core(bool cube, int number) const;

  // ---- For the chip.
  void set(int signal, std::int64_t time, std::uint64_t value) {
    changes_.push({time, serial_++, signal, false, value});
  }
  void add(int signal, std::int64_t time, std::int64_t amount) {
    changes_.push({time, serial_++, signal, true, static_cast<std::uint64_t>(amount)});
  }
  // Adding this to a pipe's state makes it busy, whatever it waits for meanwhile.
  static constexpr std::int64_t kOneRunning = 256;
  // The chip has announced changes, and all later ones will come at `time` or after it.
  virtual void on_clock(std::int64_t time) = 0;

 protected:
  std::optional<std::int64_t> next_change() const;
  // Applies all changes up to `time`. Returns the signals that now have another value.
  const std::vector<int>& advance_to(std::int64_t time);
  // Drops the changes to come. At `time`, every signal but the totals of bytes returns to rest.
  void come_to_rest(std::int64_t time);

 private:
  struct Change {
    std::int64_t time;
    std::uint64_t serial;
    int signal;
    bool adds;
    std::uint64_t value;

    bool operator>(const Change& other) const {
      return time != other.time ? time > other.time : serial > other.serial;
    }
  };
  enum class Shows : std::uint8_t { level, total, state, block };
  struct Source {
    Shows shows = Shows::level;
    std::uint64_t value = 0;
  };

  int declare(std::string name, int bits, Shows shows = Shows::level);
  CoreSignals declare_core(const CoreKind& kind, int number);
  std::uint64_t shown_value(int signal) const;

  std::deque<Signal> signals_;
  std::vector<Source> sources_;
  MemorySignals memory_;
  std::vector<std::optional<CoreSignals>> vector_cores_;
  std::vector<std::optional<CoreSignals>> cube_cores_;
  std::priority_queue<Change, std::vector<Change>, std::greater<>> changes_;
  std::uint64_t serial_ = 0;
  std::vector<int> changed_;
};

}  // namespace ascsim
