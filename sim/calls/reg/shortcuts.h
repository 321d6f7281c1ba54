// Fast paths for the later iterations of a simple loop, in which whole registers of initialised
// values move with a constant stride. Each shortcut either does everything that the call would do,
// or does nothing and returns false.
//
// They run outside perform(), where a timeout may abandon them, so they must not allocate.
#pragma once

#include "sim/calls/reg/register_call.h"
#include "sim/isa/lanes.h"
#include "sim/isa/prefetch.h"
#include "sim/isa/shuffle.h"

namespace ascsim::vf {

class Shortcut {
 public:
  ASCSIM_HOT Shortcut(const Form& form, const Site& site) : form_(form), core_(Core::current()) {
    if (core_ == nullptr) return;
    Function& function = core_->function;
    if (function.file != site.file || function.ops.size() >= function.room) return;
    function_ = &function;
    key_ = function.key_of(form.call, site);
  }

  ASCSIM_HOT bool load(Register* dst, const void* from, std::int64_t step) {
    AccessSeries* const series = next_of_series(dst, from, step);
    if (series == nullptr) return false;
    const std::int64_t address = series->next.begin;
    if (core_->checks() && !core_->ub().written().has_vector(address)) return false;
    if (!function_->accesses.overtaken_tail(*series, series->next).empty()) return false;
    shuffle::copy(dst->bytes, from, kBytes);
    advance(*series);
    record(Opcode::load, {}).block = address >> 5;
    series->loaded_at = address;
    series->load_id = function_->last;
    dst->head = written_by(function_->last);
    return true;
  }

  ASCSIM_HOT bool store(void* to, const Register* src, const Register* mask, std::int64_t step) {
    AccessSeries* const series = next_of_series(src, to, step);
    if (series == nullptr || !function_->holds_values(*src) || !is_full(*mask)) return false;
    const Range bytes = series->next;
    for (const AccessSeries& load : function_->accesses.all_series()) {
      if (load.loaded_from(bytes) && load.through != src) return false;
    }
    core_->ub().touch(bytes);
    if (core_->checks()) core_->ub().written().set_vector(bytes.begin);
    shuffle::copy(to, src->bytes, kBytes);
    advance(*series);
    record(Opcode::store, {distance_to(src), distance_to(mask)}).block = bytes.begin >> 5;
    return true;
  }

  // For the calls that have no mode, and one or two sources of the result's type.
  ASCSIM_HOT bool compute(Register* dst, const Register* a, const Register* b,
                          const std::byte* scalar, const Register* mask) {
    const Element& element = form_.source;
    const RegisterCallRow& row = row_of(form_.call);
    if (function_ == nullptr || !has_trait(row.opcode, op_traits::kPlain) || form_.option != 0 ||
        form_.merge != MaskMergeMode::ZEROING || element.size == 8 ||
        form_.result.type != element.type || !row.types.contains(element.type) ||
        function_->arithmetic.saturate_integer || !is_full(*mask) || !function_->holds_values(*a) ||
        (b != nullptr && !function_->holds_values(*b))) {
      return false;
    }
    record(row.opcode, b != nullptr ? Inputs{distance_to(a), distance_to(b), distance_to(mask)}
                                    : Inputs{distance_to(a), distance_to(mask)});
    dst->head = written_by(function_->last);
    find_lanes(row.opcode, element.type, element.type)(dst->bytes, a->bytes,
                                                       b != nullptr ? b->bytes : scalar, nullptr,
                                                       element.lanes(), function_->arithmetic);
    return true;
  }

  ASCSIM_HOT bool update_mask(Register* dst, int count) {
    if (function_ == nullptr || form_.result.type == DataType::f64) return false;
    record(Opcode::mask_update, {});
    dst->head = first_lanes(function_->last, form_.result.stride(), count);
    return true;
  }

 private:
  using Inputs = decltype(RegisterOp::inputs);

  ASCSIM_HOT bool is_full(const Register& mask) const {
    const Register::Head head = mask.head;
    return head.id > function_->before && head.span == kBytes && head.stride <= form_.source.size;
  }
  // The number of instructions from the writer of `source` to the next one that is recorded, or 0
  // if that is too far.
  ASCSIM_HOT std::uint16_t distance_to(const Register* source) const {
    const std::uint64_t distance = function_->last + 1 - source->head.id;
    return distance <= UINT16_MAX ? distance : 0;
  }

  // Returns the call's series if this is its expected next access, and it overlaps no pending
  // store.
  ASCSIM_HOT AccessSeries* next_of_series(const Register* through, const void* pointer,
                                          std::int64_t step) {
    if (function_ == nullptr || form_.option != 0 || form_.source.registers != 1 ||
        form_.post != PostLiteral::POST_MODE_UPDATE) {
      return nullptr;
    }
    const std::int64_t address = core_->ub().offset_of(pointer);
    AccessSeries* const series =
        function_->accesses.expecting(key_, through, {address, address + kBytes});
    return ((address | step) & (kBlockBytes - 1)) == 0 ? series : nullptr;
  }

  ASCSIM_HOT void advance(AccessSeries& series) {
    series.address = series.next.begin;
    function_->accesses.advance(series);
    // While the other cores ran, the host's cache has probably evicted this UB.
    constexpr std::int64_t kStepsAhead = 4;
    prefetch(core_->ub().base(),
             series.address + kStepsAhead * (series.next.begin - series.address), kBytes);
  }

  ASCSIM_HOT RegisterOp& record(Opcode opcode, Inputs inputs) {
    RegisterOp& op = function_->start(opcode, form_, key_);
    op.inputs = inputs;
    return op;
  }

  const Form& form_;
  Core* const core_;
  Function* function_ = nullptr;  // null where no shortcut applies
  std::uint32_t key_ = 0;
};

}  // namespace ascsim::vf
