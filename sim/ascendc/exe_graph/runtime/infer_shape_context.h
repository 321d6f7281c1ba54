// What an operator's functions for shape and type inference are given.
#pragma once

#include "sim/ascendc/exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(std::size_t index) const { return shape_of(GetInputTensor(index)); }
  const Shape* GetDynamicInputShape(std::size_t input, std::size_t index) const {
    return shape_of(GetDynamicInputTensor(input, index));
  }
  const Shape* GetOptionalInputShape(std::size_t input) const {
    return GetDynamicInputShape(input, 0);
  }
  const Shape* GetRequiredInputShape(std::size_t input) const {
    return GetDynamicInputShape(input, 0);
  }

  Shape* GetOutputShape(std::size_t index) {
    Tensor* const tensor = output(index);
    if (tensor == nullptr) return nullptr;
    requested_.push_back(tensor);
    return &tensor->MutableOriginShape();
  }

  // The outputs whose shapes the function has asked for, and so may have set.
  const std::vector<Tensor*>& requested_outputs() const { return requested_; }

 private:
  static const Shape* shape_of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
  }

  std::vector<Tensor*> requested_;
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(std::size_t index) const { return type_of(GetInputTensor(index)); }
  ge::DataType GetDynamicInputDataType(std::size_t input, std::size_t index) const {
    return type_of(GetDynamicInputTensor(input, index));
  }
  ge::DataType GetOptionalInputDataType(std::size_t input) const {
    return GetDynamicInputDataType(input, 0);
  }
  ge::DataType GetRequiredInputDataType(std::size_t input) const {
    return GetDynamicInputDataType(input, 0);
  }

  ge::DataType GetOutputDataType(std::size_t index) const { return type_of(output(index)); }
  ge::graphStatus SetOutputDataType(std::size_t index, ge::DataType type) {
    if (output(index) == nullptr) return ge::GRAPH_FAILED;
    output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType type_of(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ascsim::operators::kUndefinedType;
  }
};

// Only the compiler of a graph asks for ranges of shapes, so such a function is never called.
class InferShapeRangeContext;

}  // namespace gert
