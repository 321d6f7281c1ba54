// One Reg:: call in progress. It reads registers, writes registers, and records a RegisterOp.
#pragma once

#include "sim/abi/reg.h"
#include "sim/calls/reg/function.h"
#include "sim/calls/reg/register_flow.h"
#include "sim/calls/reg/view.h"
#include "sim/exec/operation.h"

namespace ascsim::vf {

class RegisterCall {
 public:
  ASCSIM_HOT RegisterCall(Operation& op, const Form& form, const RegisterCallRow& row)
      : op(op),
        form(form),
        function(op.core.function),
        register_flow(op.core.stream.wants_data_flow() ? &function.register_flow : nullptr) {
    if (op.site.file != function.file) [[unlikely]] {
      change_file();
    }
    if (form.result.type != form.source.type || !row.types.contains(form.source.type) ||
        form.merge != MaskMergeMode::ZEROING) {
      require_form(op, form);
    }
    record = &function.start(row.opcode, form, function.key_of(form.call, op.site));
  }

  Operation& op;
  const Form& form;
  Function& function;
  RegisterFlow* const register_flow;  // null unless the launch watches a value
  RegisterOp* record;                 // of the instruction in progress

  // ---- Sources. A view of a register lasts until the register is written.

  ASCSIM_HOT View read(Register* from, bool is_mask = false) {
    if (!function.holds_values(*from) || register_flow != nullptr)
      return read_slowly(*from, is_mask);
    depend_on(from->head.id);
    return {from->bytes};
  }
  // The lanes of a pair of registers are joined in `scratch`.
  View read(Register* from, const Element& element, Data& scratch) {
    return element.registers == 1 ? read(from) : join(from, element, scratch);
  }
  // A null mask is full.
  ASCSIM_HOT Mask mask(Register* from, int stride, int offset = 0) {
    if (from == nullptr) return {.stride = stride, .offset = offset};
    const Register::Head& head = from->head;
    if (head.id <= function.before || head.stride == 0 ||
        ((stride | offset) & (head.stride - 1)) != 0) {
      return {read(from, true), stride, offset, -1};
    }
    const int leading = (std::max(static_cast<int>(head.span) - offset, 0) + stride - 1) & -stride;
    if (leading != kBytes) return {read(from, true), stride, offset, leading};
    depend_on(head.id);
    return {.stride = stride, .offset = offset};
  }
  // Says that the instruction uses only the first `bytes` of its sources. -1 stands for any.
  ASCSIM_HOT void uses_only(int bytes) const {
    if (bytes >= 0 && bytes < kBytes) function.accesses.tails.limit(id(), bytes);
  }
  ASCSIM_HOT void depend_on(std::uint64_t id) {
    const std::uint64_t distance = this->id() - id;
    if (inputs_ < record->inputs.size() && distance <= UINT16_MAX) {
      record->inputs[inputs_++] = distance;
    }
  }
  // Records where some uninitialised data comes from. If there are several origins, the result
  // keeps the one that starts at the lowest byte, because later bytes are often an unused end of a
  // row.
  void note_origin(const UninitOrigin& origin, int first_byte);
  const UninitOrigin& uninit_origin() const { return function.origins[origin_]; }
  // Reports that uninitialised data decides where the call reads or writes.
  void report_steering(const char* role) const;

  // ---- Results.

  std::uint64_t id() const { return function.last; }
  // Call this after computing directly in the register, if all its bytes are initialised.
  ASCSIM_HOT void wrote(Register* to) const {
    to->head = written_by(id());
    if (register_flow != nullptr) register_flow->wrote(*to);
  }
  ASCSIM_HOT void write(Register* to, const View& from) {
    if (!from.clean) return write_with_uninit(*to, from);
    if (from.bytes != to->bytes) std::memcpy(to->bytes, from.bytes, kBytes);
    wrote(to);
  }
  // Masked-off lanes come from `off`.
  void write(Register* to, const View& from, const Mask& mask, const View& off = {});
  // For one register or a pair. Masked-off lanes are as the call's MaskMergeMode says.
  void write(Register* to, const Element& element, const View& from, const Mask& mask = {});

  // ---- The record. A call that is several instructions says so before it writes.

  // For a watch: a scalar operand, of the source's type.
  void note_scalar(const void* value) const;
  // Ends this instruction, and starts another that needs it.
  void then(Opcode opcode);
  // The same for instructions that the vendor does not publish: it adds `more` of this opcode, and
  // marks the call as approximate.
  void guess(int more, Opcode opcode);
  ASCSIM_HOT void finish() {
    if (register_flow != nullptr) register_flow->commit(op, form, row_of(form.call).opcode);
    if (function.ops.size() >= Function::kMostOps) function.issue(op.core);
    if (register_flow == nullptr)
      function.room = std::min(function.ops.capacity(), Function::kMostOps - 1);
  }

 private:
  void change_file();
  View read_slowly(Register& from, bool is_mask);
  View join(Register* from, const Element& element, Data& scratch);
  void write_with_uninit(Register& to, const View& from);

  std::size_t inputs_ = 0;
  int first_uninit_ = INT32_MAX;
  std::uint16_t origin_ = 0;
};

// Runs body(RegisterCall&) as one Reg:: call. It is never inlined, so that a caller whose Shortcut
// succeeds does not pay for setting up this function's large stack frame.
template <class Body>
[[gnu::noinline]] void perform_step(const Form& form, Site site, Body&& body) {
  const RegisterCallRow& row = row_of(form.call);
  perform(row.name, site, [&](Operation& op) {
    RegisterCall step(op, form, row);
    body(step);
    step.finish();
  });
}

}  // namespace ascsim::vf
