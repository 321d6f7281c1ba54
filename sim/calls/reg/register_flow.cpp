#include "sim/calls/reg/register_flow.h"

#include <algorithm>

namespace ascsim::vf {
namespace {

Range bytes_of_slot(std::size_t slot) {
  const std::int64_t address = kFirstRegisterAddress + static_cast<std::int64_t>(slot) * kBytes;
  return {address, address + kBytes};
}

Range hull_of(const std::vector<Range>& ranges) {
  return {std::ranges::min(ranges, {}, &Range::begin).begin,
          std::ranges::max(ranges, {}, &Range::end).end};
}

bool is_lane_wise(const abi::reg::Form& form, Opcode opcode) {
  if (opcode == Opcode::gather) return form.result.size == 2 || form.result.size == 4;
  return has_trait(opcode, op_traits::kLanewise) && bit_width_of(form.source.type) != 4 &&
         bit_width_of(form.result.type) != 4;
}

}  // namespace

std::size_t RegisterFlow::slot_of(const abi::reg::Register& holder) {
  const std::size_t slot =
      std::ranges::find(slots_, &holder, &KnownRegister::holder) - slots_.begin();
  if (slot == slots_.size()) slots_.push_back({&holder, 0});
  return slot;
}

void RegisterFlow::read(Core& core, const abi::reg::Register& from, bool is_mask) {
  std::size_t slot = slot_of(from);
  if (slots_[slot].id != from.head.id) {  // a copy of another register, or a mask from a pattern
    slot = std::ranges::find(slots_, from.head.id, &KnownRegister::id) - slots_.begin();
    if (slot == slots_.size()) return;
  }
  core.stream.data_flow(&ExecutionListener::on_register_read, bytes_of_slot(slot), from.bytes);
  sources_.push_back({bytes_of_slot(slot), is_mask});
}

void RegisterFlow::commit(const Operation& op, const abi::reg::Form& form, Opcode opcode) {
  const ExecutionStream& stream = op.core.stream;
  const auto depend = [&](const LaneDependence& dependence) {
    stream.data_flow(&ExecutionListener::on_dependence, dependence);
  };
  const auto declare = [&](const char* role, DataType type, bool written, Range bytes) {
    stream.data_flow(&ExecutionListener::on_operand,
                     CallOperand{role, type, written, {bytes.begin, bytes.size()}});
  };
  stream.data_flow(&ExecutionListener::on_call_begin);

  std::vector<Range> from;
  for (const SourceRegister& source : sources_) {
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
    depend({to[0].begin + load_offsets_[i], 8, loads_[i].begin, 8, loads_[i].size()});
  }
  if (is_lane_wise(form, opcode)) lanes_ = std::min(form.source.lanes(), form.result.lanes());
  for (const Range result : to) {
    for (const Range source : from) {
      depend({result.begin, 8 * result.size() / lanes_, source.begin, 8 * source.size() / lanes_,
              lanes_});
    }
  }
  stream.data_flow(&ExecutionListener::on_results, op.call, op.site);
  for (const abi::reg::Register* result : results_) {
    stream.data_flow(&ExecutionListener::on_register_result,
                     RegisterResult{opcode, bytes_of_slot(slot_of(*result)), result->bytes,
                                    result->head.dirty ? result->uninit : nullptr});
  }
  clear();
}

void RegisterFlow::clear() {
  std::vector<KnownRegister> slots = std::move(slots_);
  *this = {};
  slots_ = std::move(slots);
}

}  // namespace ascsim::vf
