// Refuses what an architecture lacks, and says what it has instead.
#include <fmt/core.h>

#include <string>

#include "sim/runtime/calls/vector/table.h"
#include "sim/runtime/operation.h"

namespace ascsim::vector {
namespace {

void append_to_list(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

// The call's types, and its conversions: those from `source` if there are any.
std::string offered_types(abi::VectorCall id, Arch arch, DataType source) {
  std::string list;
  for (int type = 0; type < kDataTypeCount; ++type) {
    if (row_of(id).on(arch).contains(DataType(type))) append_to_list(list, name_of(DataType(type)));
  }
  std::string from_source;
  std::string from_any;
  for (const ConversionRow& row : conversion_rows()) {
    if (row.id != id || row.on(arch) == 0) continue;
    append_to_list(row.source == source ? from_source : from_any,
                   fmt::format("{} to {}", name_of(row.source), name_of(row.result)));
  }
  if (!from_source.empty() || !from_any.empty()) {
    append_to_list(list, from_source.empty() ? from_any : from_source);
  }
  return list;
}

[[noreturn]] void stop_for_types(const Operation& op, abi::VectorCall id, DataType result,
                                 DataType source) {
  if (result == DataType::other || source == DataType::other) {
    op.stop(FindingKind::not_modelled,
            fmt::format("{} is not modelled for this element type", op.call));
  }
  const std::string offered = offered_types(id, op.arch(), source);
  if (offered.empty()) op.require(Arch::dav_3510);
  const std::string asked = result == source
                                ? name_of(source)
                                : fmt::format("{} to {}", name_of(source), name_of(result));
  op.stop(FindingKind::unsupported, fmt::format("{} does not take {} on {}; it takes {}", op.call,
                                                asked, name_of(op.arch()), offered));
}

// The kernel goes on, so that its other faults are found too.
void refuse_mode(const Operation& op, const ConversionRow& row, abi::CastMode mode) {
  std::string modes;
  for (int other = 0; other <= static_cast<int>(abi::CastMode::hybrid); ++other) {
    const auto candidate = static_cast<abi::CastMode>(other);
    if ((row.on(op.arch()) & bit_of(candidate)) != 0) append_to_list(modes, name_of(candidate));
  }
  std::string message = fmt::format("{} from {} to {} does not take {} on {}; it takes {}", op.call,
                                    name_of(row.source), name_of(row.result), name_of(mode),
                                    name_of(op.arch()), modes);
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
