// What every host function of an operator may ask about the call that it serves.
#pragma once

#include <string>
#include <vector>

#include "sim/ascendc/exe_graph/runtime/runtime_attrs.h"
#include "sim/ascendc/exe_graph/runtime/tensor.h"

namespace ascsim::operators {

// The tensors of each input, or of each output, in the order of their definition. An optional one
// that is left out has no tensor, and a dynamic one has any number.
using TensorGroups = std::vector<std::vector<gert::Tensor>>;

// Counts the tensors that are present, through all groups. It is null past the last.
inline gert::Tensor* nth_tensor(TensorGroups& groups, std::size_t index) {
  for (std::vector<gert::Tensor>& group : groups) {
    if (index < group.size()) return &group[index];
    index -= group.size();
  }
  return nullptr;
}

inline gert::Tensor* group_member(TensorGroups& groups, std::size_t group, std::size_t index = 0) {
  return group < groups.size() && index < groups[group].size() ? &groups[group][index] : nullptr;
}

inline std::size_t tensor_count(const TensorGroups& groups) {
  std::size_t count = 0;
  for (const std::vector<gert::Tensor>& group : groups) count += group.size();
  return count;
}

struct GraphNode {
  std::string type;
  TensorGroups inputs;
  TensorGroups outputs;
  gert::RuntimeAttrs attributes;
};

}  // namespace ascsim::operators

namespace gert {

class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(std::size_t start, std::size_t count) : start_(start), count_(count) {}
  std::size_t GetInstanceStart() const { return start_; }
  std::size_t GetInstanceNum() const { return count_; }

 private:
  std::size_t start_;
  std::size_t count_;
};

// A plain index counts the tensors that are present. The "Required", "Optional" and "Dynamic" calls
// take the position in the operator's definition.
class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(ascsim::operators::GraphNode& node) : node_(&node) {
    std::size_t start = 0;
    for (const std::vector<Tensor>& group : node.inputs) {
      instances_.emplace_back(start, group.size());
      start += group.size();
    }
  }

  const char* GetNodeName() const { return node_->type.c_str(); }
  const char* GetNodeType() const { return node_->type.c_str(); }
  const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }
  std::size_t GetComputeNodeInputNum() const { return tensor_count(node_->inputs); }
  std::size_t GetComputeNodeOutputNum() const { return tensor_count(node_->outputs); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(std::size_t input) const {
    return input < instances_.size() ? &instances_[input] : nullptr;
  }

  const Tensor* GetInputTensor(std::size_t index) const {
    return ascsim::operators::nth_tensor(node_->inputs, index);
  }
  const Tensor* GetDynamicInputTensor(std::size_t input, std::size_t index) const {
    return ascsim::operators::group_member(node_->inputs, input, index);
  }
  const Tensor* GetOptionalInputTensor(std::size_t input) const {
    return GetDynamicInputTensor(input, 0);
  }
  const Tensor* GetRequiredInputTensor(std::size_t input) const {
    return GetDynamicInputTensor(input, 0);
  }

  const CompileTimeTensorDesc* GetInputDesc(std::size_t index) const {
    return GetInputTensor(index);
  }
  const CompileTimeTensorDesc* GetDynamicInputDesc(std::size_t input, std::size_t index) const {
    return GetDynamicInputTensor(input, index);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(std::size_t input) const {
    return GetOptionalInputTensor(input);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(std::size_t input) const {
    return GetRequiredInputTensor(input);
  }
  const CompileTimeTensorDesc* GetOutputDesc(std::size_t index) const { return output(index); }

 protected:
  Tensor* output(std::size_t index) const {
    return ascsim::operators::nth_tensor(node_->outputs, index);
  }

 private:
  static std::size_t tensor_count(const ascsim::operators::TensorGroups& groups) {
    return ascsim::operators::tensor_count(groups);
  }

  ascsim::operators::GraphNode* node_;
  std::vector<AnchorInstanceInfo> instances_;
};

}  // namespace gert
