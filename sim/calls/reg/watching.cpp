#include "sim/calls/reg/watching.h"

#include <algorithm>

namespace ascsim::vf {
namespace {

Range bytes_of_slot(std::size_t slot) {
  const std::int64_t address = Watch::kFirstRegister + static_cast<std::int64_t>(slot) * kBytes;
  return {address, address + kBytes};
}

Range hull_of(const std::vector<Range>& ranges) {
  return {std::ranges::min(ranges, {}, &Range::begin).begin,
          std::ranges::max(ranges, {}, &Range::end).end};
}

bool is_lane_wise(const abi::reg::Form& form, Opcode opcode) {
  if (opcode == Opcode::gather) return form.result.size == 2 || form.result.size == 4;
  return opcode <= Opcode::axpy && bit_width_of(form.source.type) != 4 &&
         bit_width_of(form.result.type) != 4;
}

}  // namespace

std::size_t Watching::slot_of(const abi::reg::Register& holder) {
  const std::size_t slot = std::ranges::find(slots_, &holder, &Slot::holder) - slots_.begin();
  if (slot == slots_.size()) slots_.push_back({&holder, 0});
  return slot;
}

void Watching::read(Core& core, const abi::reg::Register& from, bool is_mask) {
  std::size_t slot = slot_of(from);
  if (slots_[slot].id != from.head.id) {  // a copy of another register, or a mask from a pattern
    slot = std::ranges::find(slots_, from.head.id, &Slot::id) - slots_.begin();
    if (slot == slots_.size()) return;
  }
  core.launch().watch->set_register(core.index(), bytes_of_slot(slot), from.bytes);
  sources_.push_back({bytes_of_slot(slot), is_mask});
}

void Watching::commit(const Operation& op, const abi::reg::Form& form, Opcode opcode) {
  Watch& watch = *op.core.launch().watch;
  const int core = op.core.index();
  const auto declare = [&](const char* role, DataType type, bool written, Range bytes) {
    watch.add_operand(op.core, {role, type, written, {bytes.begin, bytes.size()}});
  };
  watch.begin_call(core);

  std::vector<Range> from;
  for (const Source& source : sources_) {
    declare(source.is_mask ? "mask" : "srcReg", source.is_mask ? DataType::u8 : form.source.type,
            false, source.bytes);
    from.push_back(source.bytes);
  }
  if (!loads_.empty()) declare("srcAddr", form.result.type, false, hull_of(loads_));
  const bool in_pieces = loads_.size() > 1 && results_.size() == 1;
  if (!in_pieces) from.insert(from.end(), loads_.begin(), loads_.end());

  std::vector<Range> to = stores_.empty() || extent_.empty() ? stores_ : std::vector{extent_};
  for (const Range bytes : stores_) declare("dstAddr", form.source.type, true, bytes);
  for (const abi::reg::Register* result : results_) {
    const std::size_t slot = slot_of(*result);
    slots_[slot].id = result->head.id;
    to.push_back(bytes_of_slot(slot));
    declare("dstReg", opcode == Opcode::compare ? DataType::u8 : form.result.type, true, to.back());
  }

  for (std::size_t i = 0; in_pieces && i < loads_.size(); ++i) {
    watch.add_edge(core, {to[0].begin + load_offsets_[i], 8, loads_[i].begin, 8, loads_[i].size()});
  }
  if (is_lane_wise(form, opcode)) lanes_ = std::min(form.source.lanes(), form.result.lanes());
  for (const Range result : to) {
    for (const Range source : from) {
      watch.add_edge(core, {result.begin, 8 * result.size() / lanes_, source.begin,
                            8 * source.size() / lanes_, lanes_});
    }
  }
  watch.commit(op.core, op.call, op.site);
  clear();
}

void Watching::clear() {
  std::vector<Slot> slots = std::move(slots_);
  *this = {};
  slots_ = std::move(slots);
}

}  // namespace ascsim::vf
