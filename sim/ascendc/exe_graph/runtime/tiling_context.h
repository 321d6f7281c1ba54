// What an operator's tiling function is given, and where it leaves its result.
#pragma once

#include <cstring>

#include "sim/ascendc/exe_graph/runtime/extended_kernel_context.h"
#include "sim/ascendc/platform/platform_infos_def.h"

namespace gert {

class TilingData {
 public:
  std::size_t GetCapacity() const { return kCapacity; }
  std::size_t GetDataSize() const { return size_; }
  void SetDataSize(std::size_t size) { size_ = size; }
  void* GetData() { return bytes_.data(); }
  const void* GetData() const { return bytes_.data(); }

  template <class Value>
  ge::graphStatus Append(const Value* values, std::size_t count) {
    if (size_ > kCapacity || count > (kCapacity - size_) / sizeof(Value)) return ge::GRAPH_FAILED;
    std::memcpy(bytes_.data() + size_, values, count * sizeof(Value));
    size_ += count * sizeof(Value);
    return ge::GRAPH_SUCCESS;
  }
  template <class Value>
  ge::graphStatus Append(const Value& value) {
    return Append(&value, 1);
  }

 private:
  static constexpr std::size_t kCapacity = 256 << 10;
  std::vector<unsigned char> bytes_ = std::vector<unsigned char>(kCapacity);
  std::size_t size_ = 0;
};

// Given to the function that prepares an operator's own facts about the chip.
class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(ascsim::operators::GraphNode& node, void* compile_info)
      : ExtendedKernelContext(node), compile_info_(compile_info) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
  const char* GetCompiledJson() const { return "{}"; }
  template <class Info>
  Info* GetCompiledInfo() const {
    return static_cast<Info*>(compile_info_);
  }

 private:
  void* compile_info_;
  mutable fe::PlatFormInfos platform_;
};

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(ascsim::operators::GraphNode& node, const void* compile_info)
      : ExtendedKernelContext(node), compile_info_(compile_info) {}

  const StorageShape* GetInputShape(std::size_t index) const {
    return shape_of(GetInputTensor(index));
  }
  const StorageShape* GetDynamicInputShape(std::size_t input, std::size_t index) const {
    return shape_of(GetDynamicInputTensor(input, index));
  }
  const StorageShape* GetOptionalInputShape(std::size_t input) const {
    return GetDynamicInputShape(input, 0);
  }
  const StorageShape* GetRequiredInputShape(std::size_t input) const {
    return GetDynamicInputShape(input, 0);
  }
  const StorageShape* GetOutputShape(std::size_t index) const { return shape_of(output(index)); }

  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
  template <class Info = void>
  const Info* GetCompileInfo() const {
    return static_cast<const Info*>(compile_info_);
  }
  std::int32_t GetDeterministic() const { return 0; }

  TilingData* GetRawTilingData() { return &data_; }
  template <class Data>
  Data* GetTilingData() {
    if (sizeof(Data) > data_.GetCapacity()) return nullptr;
    data_.SetDataSize(sizeof(Data));
    data_signature_ = __PRETTY_FUNCTION__;
    return static_cast<Data*>(data_.GetData());
  }
  // The compiler's name for the GetTilingData that was called, which holds the struct's name.
  const char* data_signature() const { return data_signature_; }

  // A launch has one workspace, which is the first.
  std::size_t* GetWorkspaceSizes(std::size_t count) {
    if (count > kMostWorkspaces) return nullptr;
    workspace_count_ = count;
    return workspace_sizes_;
  }
  std::size_t GetWorkspaceNum() const { return workspace_count_; }

#define ASCSIM_SETTING(type, name, member)  \
  type Get##name() const { return member; } \
  ge::graphStatus Set##name(type value) {   \
    (member) = value;                       \
    return ge::GRAPH_SUCCESS;               \
  }
  ASCSIM_SETTING(std::uint64_t, TilingKey, key_)
  ASCSIM_SETTING(std::uint32_t, BlockDim, blocks_)
  ASCSIM_SETTING(std::uint32_t, SimdNumBlocks, blocks_)
  ASCSIM_SETTING(bool, NeedAtomic, needs_atomic_)
  // These three do not change a simulated launch.
  ASCSIM_SETTING(std::uint32_t, ScheduleMode, schedule_mode_)
  ASCSIM_SETTING(std::uint32_t, LocalMemorySize, local_memory_size_)
  ASCSIM_SETTING(std::uint32_t, AicpuBlockDim, cpu_blocks_)
#undef ASCSIM_SETTING
  bool NeedAtomic() const { return needs_atomic_; }

 private:
  static constexpr std::size_t kMostWorkspaces = 16;

  static const StorageShape* shape_of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape() : nullptr;
  }

  const void* compile_info_;
  mutable fe::PlatFormInfos platform_;
  TilingData data_;
  const char* data_signature_ = "";
  std::size_t workspace_sizes_[kMostWorkspaces] = {};
  std::size_t workspace_count_ = 0;
  std::uint64_t key_ = 0;
  std::uint32_t blocks_ = 0;
  bool needs_atomic_ = false;
  std::uint32_t schedule_mode_ = 0;
  std::uint32_t local_memory_size_ = 0;
  std::uint32_t cpu_blocks_ = 0;
};

}  // namespace gert
