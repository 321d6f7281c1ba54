#include "sim/host/aclnn/executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "sim/host/acl_call.h"
#include "sim/host/host_memory.h"

namespace ascsim::operators {
namespace {

constexpr std::size_t kShapeWords = 9;  // for a computed shape: the rank, and up to eight extents

std::int64_t element_count(const aclTensor& tensor) {
  return std::accumulate(tensor.dims.begin(), tensor.dims.end(), std::int64_t{1},
                         std::multiplies{});
}

// Calls visit(position, address) for each element, in the order of a contiguous copy.
template <class Visit>
void for_each_element(const aclTensor& tensor, std::int64_t element_bytes, Visit visit) {
  for (std::int64_t position = 0, count = element_count(tensor); position < count; ++position) {
    std::int64_t offset = 0;
    std::int64_t rest = position;
    for (std::size_t axis = tensor.dims.size(); axis-- > 0; rest /= tensor.dims[axis]) {
      offset += rest % tensor.dims[axis] * tensor.strides[axis];
    }
    visit(position, tensor.first + offset * element_bytes);
  }
}

// Puts the arguments of one launch in GM. The copies that this takes are not timed.
class ArgumentPlacer {
 public:
  explicit ArgumentPlacer(GlobalMemory& memory) : memory_(memory), launch_memory_(memory) {}

  std::byte* place(const TensorDefinition& definition, const AclnnGroup& group, bool is_output) {
    std::vector<std::uint64_t> words{0};
    std::vector<std::byte*> addresses;
    for (const AclnnTensor& tensor : group) {
      const std::vector<std::int64_t>& dims = tensor.view.dims;
      words.push_back(addresses.size() << 32 | dims.size());
      words.insert(words.end(), dims.begin(), dims.end());
      if (dims.empty()) words.push_back(0);
      addresses.push_back(place(definition, tensor, is_output));
    }
    if (definition.presence != Presence::dynamic) return group.empty() ? nullptr : addresses[0];
    // sim/ascendc/base/tensor_list.h reads this list.
    words[0] = words.size() * sizeof(std::uint64_t);
    for (std::byte* address : addresses) words.push_back(reinterpret_cast<std::uintptr_t>(address));
    return copy_in({reinterpret_cast<const char*>(words.data()), words.size() * 8},
                   definition.name);
  }

  std::byte* copy_in(std::string_view bytes, const std::string& name) {
    GmBuffer& buffer =
        launch_memory_.allocate(std::ssize(bytes), fmt::format("argument '{}'", name));
    bytes.copy(reinterpret_cast<char*>(buffer.data), bytes.size());
    buffer.unwritten.erase({0, buffer.bytes});
    return buffer.data;
  }

  // A framework may already have freed the workspace, since its allocator keeps the order of the
  // stream. So only memory from aclrtMalloc is used as it is.
  std::byte* place_workspace(void* given, const TilingResult& tiling) {
    const GmBuffer* own = memory_.find(given);
    const auto bytes = static_cast<std::int64_t>(tiling.workspace_bytes);
    if (own != nullptr && own->storage.data() != nullptr && bytes > 0) {
      require_in_gm("the workspace", static_cast<std::byte*>(given), bytes);
      return static_cast<std::byte*>(given) + tiling.system_bytes;
    }
    GmBuffer& buffer =
        launch_memory_.allocate(bytes - std::int64_t(tiling.system_bytes), "workspace");
    buffer.scratch = true;
    return buffer.data;
  }

  void fill(std::byte* first, const aclTensor& tensor, double value) {
    const std::string element = bytes_of(value, tensor.type);
    for (std::int64_t at = 0; at < element_count(tensor); ++at) {
      element.copy(reinterpret_cast<char*>(first) + at * element.size(), element.size());
    }
    mark_written(first, element_count(tensor) * std::ssize(element));
  }

  // Copies each output that was made contiguous back to the caller's tensor.
  void copy_back() {
    for (const auto& [tensor, copy] : strided_outputs_) {
      const std::int64_t size = ge::GetSizeByDataType(tensor->type);
      for_each_element(*tensor, size, [&, from = copy](std::int64_t position, std::byte* element) {
        std::memcpy(element, from + position * size, size);
        mark_written(element, size);
      });
    }
  }

 private:
  std::byte* place(const TensorDefinition& definition, const AclnnTensor& tensor, bool is_output) {
    const aclTensor& view = tensor.view;
    if (tensor.host_bytes || element_count(view) == 0) {
      return copy_in(tensor.host_bytes.value_or(""), definition.name);
    }
    std::int64_t reach = view.strides.empty() ? element_count(view) : 1;
    for (std::size_t axis = 0; axis < view.strides.size(); ++axis) {
      reach += (view.dims[axis] - 1) * view.strides[axis];
    }
    const std::string name = fmt::format("argument '{}'", definition.name);
    launch_memory_.borrow(view.first, name);
    require_in_gm(name, view.first, ge::GetSizeInBytes(reach, view.type));
    if (view.strides.empty() || definition.may_be_strided) return view.first;

    const std::int64_t size = ge::GetSizeByDataType(view.type);
    std::string dense(element_count(view) * size, '\0');
    for_each_element(view, size, [&](std::int64_t position, const std::byte* element) {
      std::memcpy(&dense[position * size], element, size);
    });
    std::byte* const copy = copy_in(dense, definition.name);
    if (is_output) strided_outputs_.emplace_back(&view, copy);
    return copy;
  }

  void require_in_gm(const std::string& name, const std::byte* first, std::int64_t bytes) {
    const GmBuffer* buffer = memory_.find(first);
    if (buffer == nullptr) throw AclMisuse{name + " is not in device memory"};
    if (buffer->freed) throw AclMisuse{name + " has been freed", FindingKind::use_after_free};
    require_inside(name, *buffer, buffer->offset_of(first), std::max<std::int64_t>(bytes, 0));
  }

  void mark_written(const std::byte* first, std::int64_t bytes) {
    GmBuffer& buffer = *memory_.find(first);
    buffer.unwritten.erase({buffer.offset_of(first), buffer.offset_of(first) + bytes});
  }

  GlobalMemory& memory_;
  LaunchMemory launch_memory_;
  std::vector<std::pair<const aclTensor*, std::byte*>> strided_outputs_;
};

double initial_value(const TensorDefinition& output, ge::DataType type) {
  const std::size_t row = std::ranges::find(output.types, type) - output.types.begin();
  return output.initial_values[row < output.initial_values.size() ? row : 0];
}

void read_shapes(const std::vector<const aclTensor*>& tensors, const std::byte* written) {
  for (const aclTensor* tensor : tensors) {
    std::int64_t words[kShapeWords];
    std::memcpy(words, written, sizeof words);
    written += sizeof words;
    const std::size_t rank = words[0] & 0x7FFFFFFF;  // The next bit says how wide extents are.
    if (rank >= kShapeWords) throw AclMisuse{fmt::format("the kernel computed the rank {}", rank)};
    if (tensor != nullptr) tensor->dims.assign(words + 1, words + 1 + rank);
  }
}

}  // namespace
}  // namespace ascsim::operators

void aclOpExecutor::launch(ascsim::Session& session, void* workspace, void* stream) const {
  using namespace ascsim::operators;
  if (launcher == nullptr) return;
  ArgumentPlacer placer(session.device().memory());
  std::vector<std::byte*> arguments;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const TensorDefinition& input = definition->inputs[at];
    const bool in_place =
        std::ranges::count(definition->outputs, input.name, &TensorDefinition::name) > 0;
    arguments.push_back(placer.place(input, inputs[at], in_place));
  }
  std::vector<const aclTensor*> computed;
  for (std::size_t at = 0; at < outputs.size(); ++at) {
    const TensorDefinition& output = definition->outputs[at];
    const std::size_t same =
        std::ranges::find(definition->inputs, output.name, &TensorDefinition::name) -
        definition->inputs.begin();
    arguments.push_back(same < inputs.size() ? arguments[same]
                                             : placer.place(output, outputs[at], true));
    const bool single = output.presence != Presence::dynamic && !outputs[at].empty();
    if (output.shape_is_computed) computed.push_back(single ? outputs[at][0].handle : nullptr);
    if (single && tiling.initializes_outputs && !output.initial_values.empty()) {
      const aclTensor& view = outputs[at][0].view;
      placer.fill(arguments.back(), view, initial_value(output, view.type));
    }
  }
  std::byte* shapes = nullptr;
  if (!computed.empty()) {
    shapes = arguments.emplace_back(
        placer.copy_in(std::string(computed.size() * kShapeWords * 8, '\0'), "shapes"));
  }
  arguments.push_back(placer.place_workspace(workspace, tiling));
  arguments.push_back(placer.copy_in(tiling.data, "tiling"));
  launcher(tiling.blocks, stream, arguments.data());
  // The arguments that were placed above go when this call returns.
  session.streams().queue().wait_for(session.streams().order().end_of(stream));
  placer.copy_back();
  read_shapes(computed, shapes);
}
