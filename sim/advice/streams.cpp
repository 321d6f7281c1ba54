#include "sim/advice/streams.h"

#include "sim/advice/uses.h"
#include "sim/isa/address_map.h"

namespace ascsim::advice {

std::int64_t first_unused_address(const LaunchStreams& streams) {
  constexpr std::int64_t kAlignment = 1 << 20;
  std::int64_t end = kFirstGmAddress;
  for (const BlockStream& block : streams.blocks) {
    for (const Instruction& record : block.records) {
      if (const Transfer* copy = gm_transfer_of(record)) end = std::max(end, gm_hull(*copy).end);
    }
  }
  return round_up(end, kAlignment) + kAlignment;
}

void BlockEditor::keep(const Instruction& record) {
  add(record);
  drop(record);
}

void BlockEditor::add(const Instruction& record) {
  auto* await = std::get_if<Await>(&records_.emplace_back(record).work);
  ++written_[record.pipe];
  if (await == nullptr) return;
  const std::vector<std::uint64_t>& counts = counts_[await->source];
  const std::size_t old_count = std::min<std::size_t>(await->count, counts.size());
  await->count = old_count == 0 ? 0 : counts[old_count - 1];
}

Records without_marked(const Records& records, const std::vector<bool>& marked) {
  BlockEditor editor;
  for (std::size_t at = 0; at < records.size(); ++at) {
    marked[at] ? editor.drop(records[at]) : editor.keep(records[at]);
  }
  return editor.finish();
}

}  // namespace ascsim::advice
