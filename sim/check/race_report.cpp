#include "sim/check/race_report.h"

#include <fmt/core.h>

#include "sim/isa/block_layout.h"

namespace ascsim::check {
namespace {

using Cause = Race::Cause;

const char* verb_of(const Origin& origin) {
  return std::array{"reads", "writes", "updates"}[static_cast<int>(origin.mode)];
}

const char* noun_of(const Origin& origin) {
  return std::array{"read", "write", "atomic update"}[static_cast<int>(origin.mode)];
}

// What makes work on `to` wait for earlier work on `from`.
std::string sync_between(Pipe from, Pipe to) {
  if (from == to) return fmt::format("PipeBarrier<PIPE_{}>()", event_name_of(from));
  return fmt::format("SetFlag and WaitFlag<HardEvent::{}_{}>", event_name_of(from),
                     event_name_of(to));
}

std::string fix_within_block(const Race& race) {
  const Pipe from = race.earlier.pipe;
  const Pipe to = race.later.pipe;
  std::string fix = fmt::format("add {} between the two", sync_between(from, to));
  if (from == to && from == Pipe::vector) return fix + ", since automatic sync is off";
  if (from == to && from == Pipe::mac) return fix + ": an Mmad this small can be overtaken";
  if (from == to) return fix + ": copies on one pipe may finish in any order";
  if (from == Pipe::scalar) return fix;
  return fmt::format("{}; PipeBarrier<PIPE_{}> does not hold back the {} pipe", fix,
                     event_name_of(from), name_of(to));
}

std::string fix_between_blocks(const Race& race) {
  if (race.signal) {
    return fmt::format("add {} before the signal",
                       sync_between(race.earlier.pipe, race.signal->pipe));
  }
  if (is_cube_block(race.earlier_block) != is_cube_block(race.block)) {
    if (race.earlier.site == race.later.site) {
      return "both kinds of core run this line: put it under `if ASCEND_IS_AIV` or `if "
             "ASCEND_IS_AIC`";
    }
    const Pipe last = is_cube_block(race.earlier_block) ? Pipe::fixpipe : Pipe::mte3;
    return fmt::format(
        "call CrossCoreSetFlag on PIPE_{} after that {}, and CrossCoreWaitFlag before this {}; a "
        "buffer that is used again needs a flag in each direction",
        event_name_of(race.earlier.pipe == Pipe::scalar ? last : race.earlier.pipe),
        noun_of(race.earlier), noun_of(race.later));
  }
  if (!race.earlier.writes() || !race.later.writes()) {
    const Origin& reader = race.later.writes() ? race.earlier : race.later;
    return fmt::format("order the blocks with SyncAll() or a cross-core flag{}",
                       reader.cached ? "; to poll, use ReadGmByPassDCache or call "
                                       "DataCacheCleanAndInvalid before each read"
                                     : "");
  }
  if (race.later.pipe == Pipe::mte3 && race.bytes.size() < kBlockBytes) {
    return "if a count was rounded up to whole 32-byte blocks, use DataCopyPad, which writes exact "
           "lengths";
  }
  return "give each block its own bytes, or order the blocks with SyncAll() or a cross-core flag";
}

std::string fix_of(const Race& race) {
  switch (race.cause) {
    case Cause::no_memory_barrier:
      return fmt::format("add LocalMemBar<MemType::VEC_{}, MemType::VEC_{}>() between the two",
                         race.earlier.writes() ? "STORE" : "LOAD",
                         race.later.writes() ? "STORE" : "LOAD");
    case Cause::not_written_back:
      return "call DataCacheCleanAndInvalid after that write and before any flag or barrier that "
             "announces it, or use WriteGmByPassDCache";
    case Cause::stale_line:
      return "call DataCacheCleanAndInvalid before this read, or use ReadGmByPassDCache";
    case Cause::shared_line:
      if (race.earlier_block == race.block) {
        return "a data cache writes back whole lines, so this write can be lost: call "
               "DataCacheCleanAndInvalid between the two";
      }
      return "a data cache writes back whole lines, so one of the writes can be lost: keep blocks "
             "64 bytes apart, or write with DataCopyPad or WriteGmByPassDCache";
    case Cause::ran_backwards:
      return "ascsim computes values in program order: move the SetFlag, and the work before it, "
             "ahead of the WaitFlag";
    case Cause::equal_values:
      return "the result is right while the values are equal; a mask would save the second write";
    case Cause::unordered:
      break;
  }
  return race.earlier_block == race.block ? fix_within_block(race) : fix_between_blocks(race);
}

std::string message_of(const Race& race, const std::string& bytes) {
  const std::string other =
      race.earlier_block == race.block
          ? fmt::format("the {} by {}", noun_of(race.earlier), race.earlier.call)
          : fmt::format("the {} by {} in {}", noun_of(race.earlier), race.earlier.call,
                        name_of_block(race.earlier_block));
  const std::string where =
      race.earlier_block == race.block ? "" : " in " + name_of_block(race.block);
  const std::string access =
      fmt::format("{}{} {} {}", race.later.call, where, verb_of(race.later), bytes);
  switch (race.cause) {
    case Cause::not_written_back:
      return fmt::format("{}, but {} may still be in the data cache", access, other);
    case Cause::stale_line:
      return fmt::format("{} through a cache line that may be older than {}", access, other);
    case Cause::shared_line:
      return fmt::format("{}, in the same 64-byte cache line as {}", access, other);
    case Cause::ran_backwards:
      return fmt::format("{} after {}, which comes later in the program", access, other);
    case Cause::equal_values:
      return fmt::format("{} with the same values as {}", access, other);
    case Cause::no_memory_barrier:
    case Cause::unordered:
      break;
  }
  return fmt::format("{} but is not ordered after {}", access, other);
}

FindingKind kind_of(Cause cause) {
  if (cause == Cause::shared_line) return FindingKind::shared_cache_line;
  return cause == Cause::ran_backwards ? FindingKind::not_modelled : FindingKind::race;
}

}  // namespace

void describe_overtaken_load(Finding& finding, const char* store, const std::string& bytes,
                             const char* load, Site load_site) {
  const Race race{.cause = Cause::no_memory_barrier,
                  .earlier = {.call = load},
                  .later = {.call = store, .mode = AccessMode::write}};
  finding.message = message_of(race, bytes);
  finding.notes = {{load_site, "that read is here, and the store does not depend on it"},
                   {Site{}, fix_of(race)}};
}

void RaceReport::add(const Race& race, std::int64_t count) {
  const auto describe = [&](Finding& finding) {
    finding.count = count;
    finding.bytes = race.bytes;
    finding.message =
        message_of(race, options_.describe
                             ? options_.describe(race.core, race.bytes)
                             : fmt::format("bytes {}..{}", race.bytes.begin, race.bytes.end - 1));
    finding.notes.push_back(
        {race.earlier.site, fmt::format("that {} is here, on the {} pipe", noun_of(race.earlier),
                                        name_of(race.earlier.pipe))});
    if (race.signal) {
      finding.notes.push_back(
          {race.signal->site, fmt::format("{} signals here, while that {} may be in flight",
                                          race.signal->call, noun_of(race.earlier))});
    }
    finding.notes.push_back({Site{}, fix_of(race)});
  };
  findings_.add(
      kind_of(race.cause), race.block, race.later.site, race.earlier.site, describe,
      race.cause == Cause::equal_values ? std::optional(Severity::warning) : std::nullopt);
}

}  // namespace ascsim::check
