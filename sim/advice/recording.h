// The instructions of a launch, kept in little memory so that it can be timed again.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/chip.h"
#include "models/workload_settings.h"
#include "sim/isa/core_kind.h"
#include "sim/isa/instruction.h"
#include "sim/report/advice.h"

namespace ascsim::advice {

struct RecordedBlock {
  int block = 0;
  // For each record, the index of its shape and then, if it has a moving field, how far that has
  // moved. Both are variable-length integers.
  std::string bytes;
};

// How much of what a line read from GM came from L2.
struct LineHits {
  Site site;
  double share = 0;
};

// What the launch itself took, which a replay cannot always tell.
struct LaunchOutcome {
  double task_us = 0;
  double fixed_us = 0;   // of the launch, and until the first core was at work
  double uneven_us = 0;  // that the slowest core would save if all cores had the same work
};

struct Recording final : Adviser {
  explicit Recording(Chip chip) : chip(std::move(chip)) {}

  std::vector<Advice> advise() const override;
  std::string to_bytes() const override;

  Chip chip;
  WorkloadSettings settings;  // its layout has the groups that were recorded
  std::vector<CoreKind> kinds;
  bool is_cut = false;  // it holds only the start of a long launch

  // The different records, each with its moving field set to 0.
  std::vector<Instruction> shapes;
  std::vector<RecordedBlock> blocks;

  LaunchOutcome outcome;
  std::vector<LineHits> hits;
  std::vector<UbBuffer> ub_buffers;

  std::vector<std::shared_ptr<const void>> storage;  // of what the shapes point to

  const CoreKind& kind_of(int block) const;
  std::vector<Instruction> records_of(const RecordedBlock& block) const;
};

// Throws std::invalid_argument if the bytes are not those of Adviser::to_bytes().
std::shared_ptr<const Adviser> adviser_from_bytes(std::string_view bytes);

}  // namespace ascsim::advice
