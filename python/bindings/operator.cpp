#include "python/bindings/bindings.h"
#include "sim/host/operators/host_functions.h"

namespace ascsim::bindings {
namespace {

using namespace operators;
using namespace pybind11::literals;
using pybind11::dict;

// Lists of Python's dicts, each made by `describe`.
template <class Item, class Describe>
pybind11::list each(const std::vector<Item>& items, Describe describe) {
  pybind11::list list;
  for (const Item& item : items) list.append(describe(item));
  return list;
}

template <class Item, class Describe>
dict each(const std::map<std::string, Item>& items, Describe describe) {
  dict result;
  for (const auto& [name, item] : items) result[to_text(name)] = describe(item);
  return result;
}

dict describe_tensor(const TensorDefinition& tensor) {
  const char* const presences[] = {"required", "optional", "dynamic"};
  const auto code = [](int value) { return value; };
  return dict("name"_a = tensor.name, "presence"_a = presences[static_cast<int>(tensor.presence)],
              "types"_a = each(tensor.types, code), "any_of_types"_a = tensor.any_of_types,
              "formats"_a = each(tensor.formats, code), "type_follows"_a = tensor.type_follows,
              "shape_follows"_a = tensor.shape_follows, "initial_values"_a = tensor.initial_values,
              "read_by_host"_a = tensor.read_by_host, "is_scalar"_a = tensor.is_scalar,
              "shape_is_computed"_a = tensor.shape_is_computed, "version"_a = tensor.version);
}

dict describe_attribute(const AttributeDefinition& attribute) {
  const AttributeValue& value = attribute.value;
  pybind11::object initial = pybind11::none();
  if (attribute.has_default) {
    initial = pybind11::make_tuple(value.type, pybind11::bytes(value.bytes), value.row_lengths);
  }
  return dict("name"_a = attribute.name, "type"_a = value.type, "required"_a = attribute.required,
              "default"_a = initial, "version"_a = attribute.version);
}

dict describe_operator(const OperatorDefinition& definition) {
  const auto describe_configuration = [](const ChipConfiguration& one) {
    return dict("inputs"_a = each(one.inputs, describe_tensor),
                "outputs"_a = each(one.outputs, describe_tensor), "settings"_a = one.settings);
  };
  return dict("has_prototype"_a = definition.has_prototype,
              "inputs"_a = each(definition.inputs, describe_tensor),
              "outputs"_a = each(definition.outputs, describe_tensor),
              "attributes"_a = each(definition.attributes, describe_attribute),
              "configurations"_a = each(definition.configurations, describe_configuration),
              "launches_when_empty"_a = definition.launches_when_empty);
}

pybind11::list describe_parameters(const std::vector<TemplateParameter>& parameters) {
  return each(parameters, [](const TemplateParameter& one) {
    return pybind11::make_tuple(one.name, one.kind, one.bits, one.values);
  });
}

dict describe_registry(const OperatorRegistry& registry) {
  const auto describe_class = [](const TilingClass& one) {
    return pybind11::make_tuple(one.name, one.declarations);
  };
  const auto describe_template = [](const KernelTemplate& one) {
    return pybind11::make_tuple(describe_parameters(one.parameters),
                                each(one.selections, describe_parameters));
  };
  return dict("definitions"_a = each(registry.definitions, describe_operator),
              "tiling_classes"_a = each(registry.tiling_classes, describe_class),
              "templates"_a = each(registry.templates, describe_template));
}

// A tensor is its shape, its type, its format and its address.
using TensorFacts = std::tuple<std::vector<std::int64_t>, int, int, std::uintptr_t>;
using AttributeFacts = std::tuple<std::string, std::string, std::vector<std::size_t>>;

TensorGroups groups_from(const std::vector<std::vector<TensorFacts>>& given) {
  TensorGroups groups;
  for (const std::vector<TensorFacts>& members : given) {
    std::vector<gert::Tensor>& group = groups.emplace_back();
    for (const auto& [dims, type, format, address] : members) {
      if (dims.size() > gert::Shape::kMaxDimNum) throw std::invalid_argument("too many dimensions");
      gert::Shape shape;
      for (const std::int64_t dim : dims) shape.AppendDim(dim);
      group.emplace_back(shape, static_cast<ge::DataType>(type), reinterpret_cast<void*>(address))
          .SetStorageFormat(static_cast<ge::Format>(format));
    }
  }
  return groups;
}

OperatorCall make_call(const std::string& library, const std::string& type,
                       const std::vector<std::vector<TensorFacts>>& inputs,
                       const std::vector<std::vector<TensorFacts>>& outputs,
                       const std::vector<AttributeFacts>& attributes) {
  OperatorCall call{&load_registry(library), type, groups_from(inputs), groups_from(outputs)};
  for (const auto& [kind, bytes, rows] : attributes) call.attributes.push_back({kind, bytes, rows});
  return call;
}

// A log need not be UTF-8, which pybind11's own translation requires.
template <class Result>
auto raising_value_error(Result (*function)(OperatorCall&)) {
  return [function](OperatorCall& call) {
    try {
      return function(call);
    } catch (const std::invalid_argument& error) {
      PyErr_SetObject(PyExc_ValueError, to_text(error.what()).ptr());
      throw pybind11::error_already_set();
    }
  };
}

pybind11::list inferred_types(OperatorCall& call) {
  infer_types(call);
  pybind11::list types;
  for (std::size_t at = 0; at < tensor_count(call.outputs); ++at) {
    types.append(static_cast<int>(nth_tensor(call.outputs, at)->GetDataType()));
  }
  return types;
}

pybind11::list inferred_shapes(OperatorCall& call) {
  const std::vector<bool> known = infer_shapes(call);
  pybind11::list shapes;
  for (std::size_t at = 0; at < known.size(); ++at) {
    const gert::Shape& shape = nth_tensor(call.outputs, at)->GetOriginShape();
    const std::vector<std::int64_t> dims(&shape[0], &shape[0] + shape.GetDimNum());
    shapes.append(known[at] ? pybind11::cast(dims) : pybind11::none());
  }
  return shapes;
}

dict tiling_of(OperatorCall& call) {
  const TilingResult result = run_tiling(call);
  return dict("key"_a = result.key, "blocks"_a = result.blocks,
              "workspace_bytes"_a = result.workspace_bytes, "system_bytes"_a = result.system_bytes,
              "initializes_outputs"_a = result.initializes_outputs,
              "data"_a = pybind11::bytes(result.data), "signature"_a = result.signature);
}

}  // namespace

void bind_operator(pybind11::module_& module) {
  module.def("load_operators",
             [](const std::string& library) { return describe_registry(load_registry(library)); });
  module.def("element_type", [](int code) {
    const ElementType type = element_type(static_cast<ge::DataType>(code));
    return pybind11::make_tuple(type.name, type.in_kernels);
  });
  pybind11::class_<OperatorCall>(module, "OperatorCall")
      .def(pybind11::init(&make_call))
      .def("infer_types", raising_value_error(inferred_types))
      .def("infer_shapes", raising_value_error(inferred_shapes))
      .def("tiling", raising_value_error(tiling_of));
}

}  // namespace ascsim::bindings
