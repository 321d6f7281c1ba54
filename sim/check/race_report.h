// Writes the finding for a race: both source lines, the bytes, and a suggested fix.
#pragma once

#include <optional>

#include "sim/check/checker_options.h"
#include "sim/check/findings.h"
#include "sim/check/origins.h"

namespace ascsim::check {

// Two accesses that conflict, in the order that the checker met them.
struct Race {
  enum class Cause : std::uint8_t {
    unordered,
    equal_values,       // two unordered writes store the same values
    no_memory_barrier,  // both are in one vector function
    not_written_back,   // the earlier one may still be in the writer's data cache
    stale_line,         // the later one may be served by a line fetched before the write
    shared_line,        // they write different bytes of a line that a data cache holds
    ran_backwards,      // a flag orders them against program order, in which values are computed
  };

  Cause cause = Cause::unordered;
  Origin earlier{};
  Origin later{};
  int earlier_block = 0;
  int block = 0;
  int core = 0;
  Range bytes{};
  // The write with which the earlier block signalled the later block before its access was
  // complete.
  std::optional<Origin> signal{};
};

// The race of a store that may overtake a load of `bytes` inside one vector function. Only the
// function's registers show whether the store depends on the load, so the caller finds this race.
void describe_overtaken_load(Finding& finding, const char* store, const std::string& bytes,
                             const char* load, Site load_site);

class RaceReport {
 public:
  RaceReport(const CheckerOptions& options, Findings& findings)
      : options_(options), findings_(findings) {}

  void add(const Race& race, std::int64_t count = 1);
  bool keeps_values(int core, Range bytes) const {
    return options_.keeps_values && options_.keeps_values(core, bytes);
  }

 private:
  const CheckerOptions& options_;
  Findings& findings_;
};

}  // namespace ascsim::check
