// The host's side of ascendc/host_api/tiling/template_argument.h, which includes it.
//
// A tiling key holds the first argument in its lowest bits. An unsigned argument is stored as its
// position among the declared values. python/ascsim/_operators/templates.py reads keys.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "sim/ascendc/register/operator_registry.h"

namespace ascsim::operators {

// `list` is a mode, then for ranges their number and the ends of each, then any single values.
inline std::vector<std::uint64_t> expand_ranges(const std::vector<std::uint64_t>& list) {
  std::vector<std::uint64_t> values;
  std::size_t next = 1;
  if (list.size() > 1 && list[0] != ASCENDC_TPL_UI_LIST) {
    for (next = 2; next < 2 + 2 * list[1] && next + 1 < list.size(); next += 2) {
      for (std::uint64_t value = list[next]; value <= list[next + 1]; ++value) {
        values.push_back(value);
      }
    }
  }
  for (; next < list.size(); ++next) values.push_back(list[next]);
  return values;
}

inline KernelTemplate* declare_template(const char* type, std::vector<TemplateParameter> list) {
  KernelTemplate& entry = registry().templates[type];
  entry.parameters = std::move(list);
  return &entry;
}

template <class... Arguments>
std::uint64_t encode_key(const KernelTemplate& kernel, Arguments... arguments) {
  const std::vector<std::uint64_t> given{static_cast<std::uint64_t>(arguments)...};
  if (given.size() != kernel.parameters.size()) {
    throw std::invalid_argument("the tiling key is given " + std::to_string(given.size()) +
                                " template arguments, but ASCENDC_TPL_ARGS_DECL declares " +
                                std::to_string(kernel.parameters.size()));
  }
  std::uint64_t key = 0;
  for (std::size_t at = given.size(); at-- > 0;) {
    const TemplateParameter& parameter = kernel.parameters[at];
    const std::vector<std::uint64_t>& values = parameter.values;
    const auto found = std::find(values.begin(), values.end(), given[at]);
    const std::uint64_t stored = parameter.kind == "unsigned" ? found - values.begin() : given[at];
    if ((!values.empty() && found == values.end()) || stored >> parameter.bits != 0) {
      throw std::invalid_argument("ASCENDC_TPL_ARGS_DECL does not allow the value " +
                                  std::to_string(given[at]) + " for " + parameter.name);
    }
    key = key << parameter.bits | stored;
  }
  return key;
}

}  // namespace ascsim::operators

#define ASCSIM_TPL(name, kind, bits, ...) \
  ::ascsim::operators::TemplateParameter { name, kind, bits, __VA_ARGS__ }

// These stand for the type or format of a tensor. An empty list of values allows any.
#define ASCENDC_TPL_INPUT(index)
#define ASCENDC_TPL_OUTPUT(index)

#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCSIM_TPL(#name, "number", 8, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCSIM_TPL(#name, "type", 8, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASCSIM_TPL(#name, "number", 8, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ASCSIM_TPL(#name, "number", 8, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCSIM_TPL(#name, "number", 1, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  ASCSIM_TPL(#name, "unsigned", bits, ::ascsim::operators::expand_ranges({__VA_ARGS__}))

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) \
  ASCSIM_TPL(#name, "unsigned", 0, ::ascsim::operators::expand_ranges({__VA_ARGS__}))
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ASCSIM_TPL(#__VA_ARGS__, "struct", 0, {})
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCSIM_TPL("", "option", 0, {})
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASCSIM_TPL("", "option", 0, {})

#define ASCENDC_TPL_ARGS_DECL(type, ...) \
  static auto* const ascsim_template = ::ascsim::operators::declare_template(#type, {__VA_ARGS__})
#define ASCENDC_TPL_ARGS_SEL(...) \
  std::vector<::ascsim::operators::TemplateParameter> { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...) \
  ASCSIM_REGISTRATION = (ascsim_template->selections = {__VA_ARGS__}).size()

#define GET_TPL_TILING_KEY(...) ::ascsim::operators::encode_key(*ascsim_template, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
