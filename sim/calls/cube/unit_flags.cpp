#include "sim/calls/cube/unit_flags.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::cube {
namespace {

Range bytes_of_fractal(std::int64_t index) {
  return bytes_from(first_address_of(Space::l0c) + index * kSumFractalBytes, kSumFractalBytes);
}

[[noreturn]] void stop_for_unit_flag(const Operation& op, std::int64_t index) {
  const FractalHandover& fractal = op.core.state.cube->unit_flags[index];
  const std::string bytes = op.core.describe(bytes_of_fractal(index));
  std::vector<Note> notes;
  if (fractal.site.line != 0) {
    notes.push_back({fractal.site, "the last call with a unit flag on those bytes is here"});
  }
  notes.push_back(
      {Site{},
       fractal.full
           ? "give 3 to only the last Mmad of a sum, and let a Fixpipe with 3 read all of it"
           : "give 3 to the last Mmad of a sum, and read no more than it computes"});
  op.stop(FindingKind::unit_flag,
          fmt::format("{} waits until {} are {}, but no earlier {} with unitFlag 3 makes them so, "
                      "and the device would hang",
                      op.call, bytes, fractal.full ? "empty" : "full",
                      fractal.full ? "Fixpipe" : "Mmad"),
          std::move(notes));
}

}  // namespace

UnitFlag unit_flag_of(const Operation& op, std::int64_t value) {
  if (value != 0 && value != 2 && value != 3) {
    op.stop(FindingKind::unit_flag,
            fmt::format("{}: unitFlag is {}, and must be 0, 2 or 3", op.call, value));
  }
  return static_cast<UnitFlag>(value);
}

void pass_unit_flags(Operation& op, Pipe pipe, UnitFlag flag, const Footprint& sums) {
  const std::int64_t size = op.core.state.memory(Space::l0c).size();
  // The operand's own check reports bytes outside L0C.
  if (flag == UnitFlag::off || !Range{0, size}.contains(sums.hull())) return;
  CubeState& state = *op.core.state.cube;
  state.unit_flags.resize(ceil_div(size, kSumFractalBytes));
  const auto for_each_fractal = [&](auto visit) {
    sums.for_each_range([&](Range range) {
      for (std::int64_t i = range.begin / kSumFractalBytes; i * kSumFractalBytes < range.end; ++i) {
        visit(i, state.unit_flags[i]);
      }
    });
  };

  const bool needs_full = pipe == Pipe::fixpipe;
  std::uint64_t record = 0;
  for_each_fractal([&](std::int64_t index, const FractalHandover& fractal) {
    if (fractal.full != needs_full) stop_for_unit_flag(op, index);
    record = std::max(record, fractal.record);
  });
  const Pipe other = needs_full ? Pipe::mac : Pipe::fixpipe;
  if (record > state.awaited_records[other]) {
    state.awaited_records[other] = record;
    op.issue(pipe, Await{.source = other, .count = record, .unit_flag = true});
  }
  const FractalHandover flipped{!needs_full, op.core.stream.issued(pipe) + 1};
  for_each_fractal([&](std::int64_t /*index*/, FractalHandover& fractal) {
    if (flag == UnitFlag::flip) fractal = flipped;
    fractal.site = op.site;
  });
}

void clear_unit_flags(CubeState& state) {
  for (FractalHandover& fractal : state.unit_flags) {
    if (fractal.full) fractal = {};
  }
}

void report_unit_flags_left_full(Core& core) {
  if (!core.state.cube) return;
  const std::vector<FractalHandover>& fractals = core.state.cube->unit_flags;
  const auto full = std::ranges::find(fractals, true, &FractalHandover::full);
  if (full == fractals.end()) return;
  const auto message = [&] {
    return fmt::format(
        "{} are left full, which can hang the next kernel that uses unit flags; read them with a "
        "Fixpipe whose unitFlag is 3",
        core.describe(bytes_of_fractal(full - fractals.begin())));
  };
  CallContext(core, "Mmad", full->site)
      .report(FindingKind::unit_flag, message, {}, Severity::warning);
}

}  // namespace ascsim::cube
