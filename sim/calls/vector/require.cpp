// Reports a type or a mode that an architecture does not have, and lists those that it has.
#include <fmt/core.h>

#include <string>

#include "sim/calls/type_check.h"
#include "sim/calls/vector/table.h"
#include "sim/exec/operation.h"

namespace ascsim::vector {
namespace {

[[noreturn]] void stop_for_types(const Operation& op, abi::VectorCall id, DataType result,
                                 DataType source) {
  if (result == DataType::other || source == DataType::other) {
    op.stop(FindingKind::not_modelled,
            fmt::format("{} is not modelled for this element type", op.call));
  }
  std::vector<TypePair> conversions;
  for (const ConversionRow& row : conversion_rows()) {
    if (row.id == id && row.on(op.arch()) != 0) conversions.push_back({row.source, row.result});
  }
  const std::string offered = offered_types(row_of(id).on(op.arch()), conversions, source);
  if (offered.empty()) op.require(Arch::dav_3510);
  const std::string asked = result == source
                                ? name_of(source)
                                : fmt::format("{} to {}", name_of(source), name_of(result));
  refuse_types(op, asked, offered);
}

// With checks on, the kernel continues, so that its other faults are found too.
void refuse_mode(const Operation& op, const ConversionRow& row, abi::CastMode mode) {
  std::string message = fmt::format("{} from {} to {} does not take {} on {}; it takes {}", op.call,
                                    name_of(row.source), name_of(row.result), name_of(mode),
                                    name_of(op.arch()), offered_modes(row.on(op.arch())));
  if (!op.core.checks()) op.stop(FindingKind::unsupported, message);
  op.report(FindingKind::unsupported, [&] { return message; });
}

}  // namespace

void require_type(const Operation& op, abi::VectorCall id, DataType type) {
  if (!row_of(id).on(op.arch()).contains(type)) stop_for_types(op, id, type, type);
}

void require_types(const Operation& op, abi::VectorCall id, DataType result, DataType source,
                   abi::CastMode mode) {
  if (result == source && row_of(id).on(op.arch()).contains(source)) return;
  op.in_range("the rounding mode", static_cast<int>(mode), 0,
              static_cast<int>(abi::CastMode::hybrid));
  const ConversionRow* row = find_conversion(id, result, source);
  if (row == nullptr || row->on(op.arch()) == 0) stop_for_types(op, id, result, source);
  if ((row->on(op.arch()) & bit_of(mode)) == 0) refuse_mode(op, *row, mode);
}

void require_form(const Operation& op, const abi::Extent& extent, DataType type) {
  if (extent.form == abi::Extent::Form::count || size_of(type) == 2 || size_of(type) == 4) return;
  op.stop(FindingKind::unsupported,
          fmt::format("{} takes {} only in its count form, without a mask and strides", op.call,
                      name_of(type)));
}

}  // namespace ascsim::vector
