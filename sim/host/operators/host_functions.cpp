#include "sim/host/operators/host_functions.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <stdexcept>

#include "sim/ascendc/exe_graph/runtime/infer_shape_context.h"
#include "sim/ascendc/exe_graph/runtime/tiling_context.h"
#include "sim/host/operators/guarded_call.h"

namespace ascsim::operators {
namespace {

// Lays out the attributes as host code reads them.
class AttributeStorage {
 public:
  const void* store(const AttributeValue& value) {
    // The spare word ends a string, and lets host code read a bool through a wider type.
    auto& words = elements_.emplace_back(value.bytes.size() / sizeof(std::int64_t) + 1);
    value.bytes.copy(reinterpret_cast<char*>(words.data()), value.bytes.size());
    if (!value.type.starts_with("List")) return words.data();
    if (value.type != "ListListInt") {
      const std::size_t size = value.type == "ListInt" ? 8 : value.type == "ListFloat" ? 4 : 1;
      return &lists_.emplace_back(words.data(), value.bytes.size() / size);
    }
    std::vector<gert::ContinuousVector>& rows = tables_.emplace_back();
    const std::int64_t* next = words.data();
    for (const std::size_t length : value.row_lengths) {
      rows.emplace_back(next, length);
      next += length;
    }
    return &lists_.emplace_back(rows.data(), rows.size());
  }

 private:
  std::deque<std::vector<std::int64_t>> elements_;
  std::deque<std::vector<gert::ContinuousVector>> tables_;
  std::deque<gert::ContinuousVector> lists_;
};

void hide_data(std::vector<gert::Tensor>& group) {
  for (gert::Tensor& tensor : group) tensor.SetAddr(reinterpret_cast<void*>(kDeviceOnlyAddress));
}

// A copy of the call, as its host functions see it.
struct HostView {
  explicit HostView(const OperatorCall& call)
      : node{call.type, call.inputs, call.outputs, gert::RuntimeAttrs()} {
    const auto found = call.registry->functions.find(call.type);
    if (found != call.registry->functions.end()) functions = found->second;
    for (std::size_t input = 0; input < node.inputs.size(); ++input) {
      const bool declared = std::ranges::count(functions.inputs_read, std::int32_t(input)) > 0;
      if (!declared && !call.definition().inputs.at(input).read_by_host) {
        hide_data(node.inputs[input]);
      }
    }
    std::ranges::for_each(node.outputs, hide_data);
    std::vector<const void*> values;
    values.reserve(call.attributes.size());
    for (const AttributeValue& value : call.attributes) values.push_back(storage.store(value));
    node.attributes = gert::RuntimeAttrs(std::move(values));
  }

  template <class Context>
  void run(const char* purpose, ge::graphStatus (*function)(Context*), Context& context) const {
    if (function == nullptr) return;
    call_guarded(fmt::format("the {} of {}", purpose, node.type),
                 [&] { return function(&context); });
  }

  GraphNode node;
  HostFunctions functions;
  AttributeStorage storage;
};

}  // namespace

const OperatorRegistry& load_registry(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::invalid_argument(dlerror());
  static const OperatorRegistry kNothingRegistered;
  const auto get = reinterpret_cast<void* (*)()>(dlsym(library, "ascsim_operator_registry"));
  return get != nullptr ? *static_cast<OperatorRegistry*>(get()) : kNothingRegistered;
}

void infer_types(OperatorCall& call) {
  HostView view(call);
  gert::InferDataTypeContext context(view.node);
  view.run("type inference", view.functions.infer_types, context);
  for (std::size_t at = 0; at < tensor_count(call.outputs); ++at) {
    nth_tensor(call.outputs, at)->SetDataType(context.GetOutputDataType(at));
  }
}

std::vector<bool> infer_shapes(OperatorCall& call) {
  HostView view(call);
  gert::InferShapeContext context(view.node);
  view.run("shape inference", view.functions.infer_shapes, context);
  std::vector<bool> inferred;
  for (std::size_t at = 0; at < tensor_count(call.outputs); ++at) {
    gert::Tensor* const result = nth_tensor(view.node.outputs, at);
    nth_tensor(call.outputs, at)->GetShape() = {result->GetOriginShape(), result->GetOriginShape()};
    inferred.push_back(std::ranges::count(context.requested_outputs(), result) > 0);
  }
  return inferred;
}

TilingResult run_tiling(const OperatorCall& call) {
  HostView view(call);
  const HostFunctions& functions = view.functions;
  if (functions.tiling == nullptr) {
    throw std::invalid_argument(fmt::format(
        "{} has no tiling function; SetTiling or IMPL_OP_OPTILING registers one", call.type));
  }
  const std::unique_ptr<void, void (*)(void*)> compile_info(
      functions.prepare != nullptr ? functions.make_compile_info() : nullptr,
      functions.delete_compile_info);
  gert::TilingParseContext preparation(view.node, compile_info.get());
  view.run("TilingParse function", functions.prepare, preparation);
  gert::TilingContext context(view.node, compile_info.get());
  view.run("tiling function", functions.tiling, context);

  const gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity()) {
    throw std::invalid_argument(
        fmt::format("the tiling function of {} gave {} bytes of data, but there is room for {}",
                    call.type, data.GetDataSize(), data.GetCapacity()));
  }
  const std::size_t workspace = *context.GetWorkspaceSizes(1);
  // A workspace that is too small to hold the system's part is all the kernel's.
  const std::size_t system = platform_ascendc::PlatformAscendC().GetLibApiWorkSpaceSize();
  return {.key = context.GetTilingKey(),
          .blocks = context.GetBlockDim(),
          .workspace_bytes = workspace,
          .system_bytes = workspace >= system ? system : 0,
          .initializes_outputs = context.NeedAtomic(),
          .data = {static_cast<const char*>(data.GetData()), data.GetDataSize()},
          .signature = context.data_signature()};
}

}  // namespace ascsim::operators
