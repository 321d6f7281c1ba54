#include "sim/calls/type_check.h"

#include <fmt/format.h>

namespace ascsim {

std::string offered_types(TypeSet types, const std::vector<TypePair>& conversions,
                          DataType source) {
  std::vector<std::string> names;
  for (int type = 0; type < static_cast<int>(DataType::other); ++type) {
    if (types.contains(DataType(type))) names.emplace_back(name_of(DataType(type)));
  }
  const bool any_from_source = std::ranges::count(conversions, source, &TypePair::source) > 0;
  for (const TypePair& pair : conversions) {
    if (any_from_source && pair.source != source) continue;
    names.push_back(fmt::format("{} to {}", name_of(pair.source), name_of(pair.result)));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string offered_modes(CastModes modes) {
  std::vector<const char*> names;
  for (int mode = 0; mode <= static_cast<int>(abi::CastMode::hybrid); ++mode) {
    if ((modes & bit_of(abi::CastMode(mode))) != 0) names.push_back(name_of(abi::CastMode(mode)));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

void refuse_types(const Operation& op, const std::string& asked, const std::string& offered) {
  op.stop(FindingKind::unsupported, fmt::format("{} does not take {} on {}; it takes {}", op.call,
                                                asked, name_of(op.arch()), offered));
}

void warn_of_type(const Operation& op, DataType type, TypeSet listed, const char* use) {
  const auto message = [&] {
    return fmt::format("{} does not take {} {} on {}; it takes {}", op.call, name_of(type), use,
                       name_of(op.arch()), offered_types(listed));
  };
  op.report(FindingKind::unsupported, message, {}, Severity::warning);
}

}  // namespace ascsim
