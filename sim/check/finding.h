// The errors and warnings that a launch reports about a kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/isa/footprint.h"
#include "sim/isa/site.h"

// Each kind, its public name and its default severity. docs/checks.md explains them.
#define ASCSIM_FINDING_KINDS(X)                    \
  X(race, "race", error)                           \
  X(out_of_bounds, "out-of-bounds", error)         \
  X(past_tensor, "past-tensor", warning)           \
  X(padding_read, "padding-read", warning)         \
  X(misaligned, "misaligned", error)               \
  X(use_after_free, "use-after-free", error)       \
  X(operand_overlap, "operand-overlap", error)     \
  X(uninitialized, "uninitialized", error)         \
  X(ub_overflow, "ub-overflow", error)             \
  X(copy_rounds_down, "copy-rounds-down", warning) \
  X(field_overflow, "field-overflow", error)       \
  X(shared_cache_line, "shared-cache-line", error) \
  X(flag_set_twice, "flag-set-twice", error)       \
  X(flag_left_set, "flag-left-set", warning)       \
  X(event_limit, "event-limit", error)             \
  X(queue_misuse, "queue-misuse", error)           \
  X(inherited_state, "inherited-state", warning)   \
  X(mode_left_on, "mode-left-on", warning)         \
  X(kernel_type, "kernel-type", warning)           \
  X(deadlock, "deadlock", error)                   \
  X(invalid_argument, "invalid-argument", error)   \
  X(unsupported, "unsupported", error)             \
  X(not_modelled, "not-modelled", error)           \
  X(non_finite, "non-finite", warning)             \
  X(unwritten_output, "unwritten-output", warning) \
  X(assertion, "assertion", error)                 \
  X(crash, "crash", error)                         \
  X(timeout, "timeout", error)                     \
  X(interrupted, "interrupted", error)             \
  X(offset_overflow, "offset-overflow", warning)   \
  X(unit_flag, "unit-flag", error)                 \
  X(stream_race, "stream-race", warning)           \
  X(missing_sync, "missing-sync", warning)

namespace ascsim {

enum class Severity : std::uint8_t { warning, error };

#define ASCSIM_ENUMERATOR(kind, name, severity) kind,
enum class FindingKind : std::uint8_t { ASCSIM_FINDING_KINDS(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

const char* name_of(Severity severity);
const char* name_of(FindingKind kind);
Severity default_severity(FindingKind kind);

// Throws std::invalid_argument, listing the kinds, for an unknown name.
FindingKind finding_kind_named(std::string_view name);

// A further source line that a finding involves. A note without a line gives advice.
struct Note {
  Site site;
  std::string message;
};

struct Finding {
  FindingKind kind = FindingKind::crash;
  Site site{};
  std::string message{};
  std::vector<Note> notes{};
  std::optional<Severity> severity{};  // the kind's default if unset; always set in a report
  int block = -1;                      // where it was first seen; -1 for none in particular
  std::int64_t count = 1;              // how often it was seen, over all blocks
  Range bytes{};                       // for a race, the bytes of its first occurrence
  bool stops = false;                  // it ended the launch
};

// As a compiler would print it: "file:line: error: message [kind]", then a line for each note.
std::string to_string(const Finding& finding);

}  // namespace ascsim
