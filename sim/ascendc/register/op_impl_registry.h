// Registers an operator's host functions apart from its prototype.
#pragma once

// Host code expects these to come along.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>
#include <set>
#include <sstream>
#include <unordered_map>

#include "sim/ascendc/exe_graph/runtime/infer_shape_context.h"
#include "sim/ascendc/exe_graph/runtime/tiling_context.h"
#include "sim/ascendc/graph/utils/type_utils.h"
#include "sim/ascendc/register/operator_registry.h"
#include "sim/ascendc/securec.h"

namespace gert {

class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

  explicit OpImplRegisterV2(const char* type)
      : functions_(&ascsim::operators::registry().functions[type]) {}

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
    functions_->infer_shapes = function;
    return *this;
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
    functions_->infer_types = function;
    return *this;
  }
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (* /*function*/)(InferShapeRangeContext*)) {
    return *this;
  }
  OpImplRegisterV2& Tiling(TilingKernelFunc function, std::size_t /*most_bytes*/ = 0) {
    functions_->tiling = function;
    return *this;
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    functions_->prepare = function;
    functions_->make_compile_info = []() -> void* { return new CompileInfo(); };
    functions_->delete_compile_info = [](void* info) { delete static_cast<CompileInfo*>(info); };
    return *this;
  }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<std::int32_t> inputs) {
    functions_->inputs_read.insert(functions_->inputs_read.end(), inputs);
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<std::int32_t> inputs) {
    return InputsDataDependency(inputs);
  }

 private:
  ascsim::operators::HostFunctions* functions_;
};

}  // namespace gert

#define IMPL_OP(type) ASCSIM_REGISTRATION = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
