// The scalar unit waits for a result, and cannot issue the next copy meanwhile.
#include <fmt/core.h>

#include <numeric>

#include "sim/advice/more_buffers.h"
#include "sim/advice/rules.h"
#include "sim/report/analysis.h"

namespace ascsim::advice {
namespace {

// The pipe that a record makes the scalar unit wait for, if it is one pipe.
std::optional<Pipe> awaited_by_scalar(const Instruction& record) {
  if (record.pipe != Pipe::scalar) return std::nullopt;
  if (const auto* await = std::get_if<Await>(&record.work)) return await->source;
  if (const auto* wait = std::get_if<WaitFlag>(&record.work)) return wait->flag.from;
  const auto* call = std::get_if<ScalarCall>(&record.work);
  if (call != nullptr && call->job == ScalarCall::Job::store_sum) return Pipe::vector;
  return std::nullopt;
}

// The read that a wait is for, which may be on a later line.
const Instruction& read_after(const Records& records, std::size_t wait) {
  for (std::size_t at = wait; at < records.size() && records[at].pipe == Pipe::scalar; ++at) {
    if (is_any<ScalarAccess>(records[at])) return records[at];
  }
  return records[wait];
}

struct HeldCopy {
  Instruction wait;
  Instruction read;
  Instruction copy;
  std::int64_t count = 0;  // in all blocks
};

// Moves each load, with its flags, ahead of the scalar waits since the load before it.
void load_ahead(BlockStream& block, std::vector<HeldCopy>& held) {
  const Records& records = block.records;
  const auto loads = [&](Pipe pipe) { return role_of(*block.kind, pipe) == PipeRole::gm_load; };
  std::vector<std::size_t> places(records.size());  // a moved record goes before the one there
  constexpr std::size_t kNoWait = SIZE_MAX;
  std::size_t wait = kNoWait;
  bool has_copied = false;  // since that wait
  PerPipe<std::uint64_t> issued{};
  PerPipe<std::uint64_t> issued_at_wait{};
  for (std::size_t at = 0; at < records.size(); ++at) {
    const Instruction& record = records[at];
    const std::optional<Pipe> awaited = awaited_by_scalar(record);
    const auto* await = std::get_if<Await>(&record.work);
    if ((awaited && loads(*awaited)) || is_any<WaitCrossCore>(record) ||
        (record.pipe == Pipe::scalar && is_any<Barrier>(record)) ||
        (loads(record.pipe) && await != nullptr && await->count > issued_at_wait[await->source])) {
      wait = kNoWait;
    } else if (awaited && (wait == kNoWait || has_copied)) {
      wait = at;
      has_copied = false;
      issued_at_wait = issued;
    }
    ++issued[record.pipe];
    const bool moves = wait != kNoWait && loads(record.pipe);
    places[at] = moves ? 2 * wait : 2 * at + 1;
    if (!moves || !is_any<Transfer>(record) || std::exchange(has_copied, true)) continue;
    const auto is_known = [&](const HeldCopy& one) { return one.wait.site == records[wait].site; };
    auto known = std::ranges::find_if(held, is_known);
    if (known == held.end()) {
      known = held.insert(known, {records[wait], read_after(records, wait), record});
    }
    ++known->count;
  }
  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return places[at]; });
  Records moved;
  moved.reserve(records.size());
  for (const std::size_t at : order) moved.push_back(records[at]);
  block.records = std::move(moved);
}

double scalar_stall_at(const Profile& profile, std::optional<Site> site) {
  double cycles = 0;
  for (const CallProfile& call : profile.calls) {
    if (call.pipe != Pipe::scalar || call.cube || (site && call.site != *site)) continue;
    cycles += call.stalled_for_pipes();
  }
  return cycles;
}

}  // namespace

void advise_on_scalar_reads(Retimer& retimer) {
  const Profile& profile = retimer.profile();
  if (!retimer.matters(retimer.us(scalar_stall_at(profile, std::nullopt)))) return;
  const auto try_form = [&](LaunchStreams streams, std::vector<BufferWait> waits) {
    std::vector<HeldCopy> held;
    for (BlockStream& block : streams.blocks) {
      if (!block.kind->is_cube()) load_ahead(block, held);
    }
    // Code that runs once has no next tile.
    std::erase_if(held, [&](const HeldCopy& one) { return one.count <= streams.layout.blocks(); });
    if (held.empty()) return;
    const HeldCopy& worst = *std::ranges::max_element(
        held, {}, [&](const HeldCopy& one) { return scalar_stall_at(profile, one.wait.site); });
    const double gain_us =
        waits.empty() ? retimer.gain_us(streams) : gain_beyond_buffers_us(retimer, streams, false);
    // Loading ahead takes two buffers, even where its time does not depend on the second.
    const UbBuffer* buffer = retimer.buffer_at(std::get<Transfer>(worst.copy.work).local_address);
    if (buffer != nullptr && holds_one_tile(retimer, *buffer))
      waits.push_back({{}, worst.copy.site, "", {buffer}});
    const std::string further_change =
        waits.empty() ? "" : " " + request_for_buffers(retimer, waits);
    const std::string read = fmt::format("{} at {}", worst.read.call, place_of(worst.read.site));
    retimer.offer(
        "scalar-read", worst.read.site,
        fmt::format("{} makes the scalar unit wait for the {} pipe, and the next {} at {} cannot "
                    "be issued until then.",
                    read, name_of(awaited_by_scalar(worst.wait).value()), worst.copy.call,
                    place_of(worst.copy.site)),
        "Load one tile ahead: issue the next tile's copy, into another buffer, before this tile's "
        "work. The copy must not need the value." +
            further_change,
        gain_us);
  };
  try_form(retimer.streams(), {});
  MoreBuffers more = with_more_buffers(retimer, retimer.streams(), false);
  if (more.waits.empty()) return;
  try_form(std::move(more.streams), more.waits);
}

}  // namespace ascsim::advice
