// Reports the forms of a Reg:: call that the 3510 does not have, and lists those that it has.
#include <fmt/core.h>

#include "sim/calls/reg/table.h"
#include "sim/calls/type_check.h"
#include "sim/exec/operation.h"

namespace ascsim::vf {
namespace {

const char* name_of(const Element& element) {
  return element.name != nullptr ? element.name : ascsim::name_of(element.type);
}

[[noreturn]] void stop_for_types(const Operation& op, const Form& form, bool converts) {
  const std::string asked =
      converts ? fmt::format("{} to {}", name_of(form.source), name_of(form.result))
               : name_of(form.source);
  if (form.source.type == DataType::other || form.result.type == DataType::other) {
    op.stop(FindingKind::not_modelled, fmt::format("{} of {} is not modelled", op.call, asked));
  }
  std::vector<TypePair> conversions;
  for (const RegisterConversionRow& row : conversion_rows()) {
    if (row.id == form.call) conversions.push_back({row.source, row.result});
  }
  refuse(op, fmt::format("{}; it takes {}", asked,
                         offered_types(row_of(form.call).types, conversions, form.source.type)));
}

}  // namespace

void refuse(const Operation& op, const std::string& what) {
  op.stop(FindingKind::unsupported, fmt::format("{} does not take {}", op.call, what));
}

void require_form(const Operation& op, const Form& form) {
  const RegisterCallRow& row = row_of(form.call);
  const DataType source = form.source.type;
  const DataType result = form.result.type;
  const bool makes_mask = row.opcode == Opcode::compare || row.opcode == Opcode::mask_shuffle;
  const bool converts = result != source && !makes_mask;
  if (converts ? find_conversion(form.call, result, source) == nullptr
               : !row.types.contains(source)) {
    stop_for_types(op, form, converts);
  }
  if (form.merge == MaskMergeMode::MERGING && !row.merges) {
    refuse(op, "MaskMergeMode::MERGING; masked-off lanes become 0, so use ZEROING and Select");
  }
  if (form.merge == MaskMergeMode::UNKNOWN && form.call != Call::Cast) {
    refuse(op, "MaskMergeMode::UNKNOWN");
  }
}

}  // namespace ascsim::vf
