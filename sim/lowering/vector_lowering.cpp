#include "sim/lowering/vector_lowering.h"

#include "sim/isa/prefetch.h"

namespace ascsim::lowering {

std::span<const VectorCode> VectorLowering::lower(std::span<const Instruction> records) {
  codes_.clear();
  calls_.erase(calls_.begin(), calls_.end() - static_cast<std::ptrdiff_t>(open_calls_));
  if (settings_.makes_vector_functions()) calls_.reserve(calls_.size() + records.size());
  for (const Instruction& record : records) {
    prefetch(&record, 16 * sizeof record, sizeof record);  // another host thread has written them
    if (!plain_code_in(record).empty()) continue;
    const auto* op = std::get_if<VectorOp>(&record.work);
    if (op != nullptr && settings_.makes_vector_functions() &&
        !has_trait(op->opcode, op_traits::kStreamsUb)) {
      add_to_loop(*op, record.site);
    } else {
      open_calls_ = 0;  // any other API call ends a loop
    }
    if (op == nullptr) continue;
    codes_.push_back({CallLoop(calls_).last(open_calls_), settings_.orders_vector_work()});
  }
  return codes_;
}

void VectorLowering::add_to_loop(const VectorOp& op, Site site) {
  if (!settings_.vf_fusion || !can_join(CallLoop(calls_).last(open_calls_), op, site)) {
    open_calls_ = 0;
  }
  calls_.push_back(joined(CallLoop(calls_).last(open_calls_++), op, site));
}

}  // namespace ascsim::lowering
