#include <boost/json/value.hpp>

#include "python/bindings/bindings.h"
#include "sim/report/details_json.h"
#include "sim/report/json.h"

namespace ascsim::bindings {
namespace {

using pybind11::dict;
using namespace pybind11::literals;

dict at_site(Site site, dict fields) {
  fields["file"] = to_text(site.file);
  fields["line"] = site.line;
  return fields;
}

template <class Items, class Convert>
pybind11::list to_list(const Items& items, Convert convert) {
  pybind11::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

dict dump_fields(const TensorDump& dump) {
  return at_site(dump.site,
                 dict("block"_a = dump.block, "tag"_a = dump.tag, "type"_a = name_of(dump.type),
                      "shape"_a = dump.shape, "bytes"_a = pybind11::bytes(dump.bytes)));
}

dict operand_fields(const ValueHistory::Operand& operand) {
  return dict("role"_a = operand.role, "buffer"_a = to_text(operand.buffer),
              "type"_a = name_of(operand.type), "offsets"_a = operand.offsets,
              "bytes"_a = pybind11::bytes(operand.bytes));
}

dict step_fields(const ValueHistory::Step& step) {
  return at_site(step.site, dict("call"_a = step.call, "block"_a = step.block,
                                 "result"_a = operand_fields(step.result),
                                 "sources"_a = to_list(step.sources, operand_fields)));
}

}  // namespace

pybind11::object json_to_python(const boost::json::value& value) {
  if (const auto* object = value.if_object()) {
    dict members;
    for (const auto& member : *object) members[member.key_c_str()] = json_to_python(member.value());
    return members;
  }
  if (const auto* array = value.if_array()) return to_list(*array, json_to_python);
  if (const auto* text = value.if_string()) return pybind11::str(text->data(), text->size());
  if (const auto* number = value.if_double()) return pybind11::float_(*number);
  if (const auto* number = value.if_int64()) return pybind11::int_(*number);
  if (const auto* number = value.if_uint64()) return pybind11::int_(*number);
  if (const auto* flag = value.if_bool()) return pybind11::bool_(*flag);
  return pybind11::none();
}

pybind11::str to_text(std::string_view bytes) {
  return pybind11::reinterpret_steal<pybind11::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace"));
}

dict to_python(const Report& report, const Chip& chip) {
  const PackedSpans packed = packed_spans(report);
  dict fields("json"_a = json_to_python(launch_value(report)),
              "details"_a = json_to_python(details_value(report, chip)),
              "spans"_a = pybind11::bytes(packed.spans),
              "span_calls"_a = pybind11::bytes(packed.span_calls), "chip"_a = to_text(report.chip),
              "advisers"_a = advisers_of(report), "dumps"_a = to_list(report.dumps, dump_fields));
  if (report.watch) {
    fields["watch"] = dict("steps"_a = to_list(report.watch->steps, step_fields),
                           "complete"_a = report.watch->complete);
  }
  return fields;
}

}  // namespace ascsim::bindings
