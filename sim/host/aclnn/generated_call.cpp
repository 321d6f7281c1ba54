// The two phases of an aclnn call.
#include "sim/ascendc/aclnn/generated_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "sim/host/acl_call.h"
#include "sim/host/aclnn/package.h"

namespace ascsim::operators {
namespace {

using abi::AclnnArgument;

// Null unless the argument is a pointer of this kind.
template <class Object>
const Object* pointer_in(const AclnnArgument& argument) {
  const auto* held = std::get_if<const Object*>(&argument);
  return held != nullptr ? *held : nullptr;
}

const HostArray* array_in(const AclnnArgument& argument) {
  if (const HostArray* array = pointer_in<aclIntArray>(argument)) return array;
  if (const HostArray* array = pointer_in<aclFloatArray>(argument)) return array;
  return pointer_in<aclBoolArray>(argument);
}

// A scalar is converted to the type that To() names.
ge::DataType scalar_type(const TensorDefinition& input, const aclOpExecutor& executor,
                         ge::DataType given) {
  for (std::size_t at = 0; at < executor.inputs.size(); ++at) {
    if (executor.definition->inputs[at].name == input.type_follows &&
        !executor.inputs[at].empty()) {
      return executor.inputs[at][0].view.type;
    }
  }
  return input.any_of_types && input.types.size() == 1 ? input.types[0] : given;
}

AclnnTensor tensor_from(const TensorDefinition& definition, const aclTensor* tensor) {
  const auto refuse = [&](const char* problem) {
    throw std::invalid_argument(fmt::format("'{}' {}", definition.name, problem));
  };
  const auto negative = [](std::int64_t number) { return number < 0; };
  if (tensor == nullptr) refuse("holds a null tensor");
  if (tensor->dims.size() > gert::Shape::kMaxDimNum) refuse("has too many dimensions");
  if (std::ranges::any_of(tensor->dims, negative) ||
      std::ranges::any_of(tensor->strides, negative)) {
    refuse("has a negative extent or stride");
  }
  if (!tensor->strides.empty() && !definition.may_be_strided &&
      (!definition.made_contiguous || element_type(tensor->type).bits < 8)) {
    refuse("is not contiguous, and its prototype lacks AutoContiguous");
  }
  return {*tensor, tensor};
}

AclnnGroup group_from(const TensorDefinition& definition, const AclnnArgument& argument,
                      const aclOpExecutor& executor) {
  AclnnGroup group;
  if (const auto* tensor = pointer_in<aclTensor>(argument)) {
    group.push_back(tensor_from(definition, tensor));
  } else if (const auto* list = pointer_in<aclTensorList>(argument)) {
    for (const aclTensor* member : list->tensors) group.push_back(tensor_from(definition, member));
  } else if (const auto* scalar = pointer_in<aclScalar>(argument)) {
    const ge::DataType type = scalar_type(definition, executor, scalar->type);
    group.push_back({{{}, {}, type, nullptr}, nullptr, bytes_of(number_in(*scalar), type)});
  } else if (const HostArray* array = array_in(argument)) {
    const std::int64_t count = std::ssize(array->bytes) / ge::GetSizeByDataType(array->type);
    group.push_back({{{count}, {}, array->type, nullptr}, nullptr, array->bytes});
  } else if (definition.presence != Presence::optional) {
    throw std::invalid_argument(fmt::format("'{}' is required, but it is null", definition.name));
  }
  return group;
}

AttributeValue attribute_from(const AttributeDefinition& definition,
                              const AclnnArgument& argument) {
  const std::string& type = definition.value.type;
  if (const HostArray* array = array_in(argument)) return {type, array->bytes, {}};
  if (const char* text = pointer_in<char>(argument)) return {type, text, {}};
  if (const auto* flag = std::get_if<bool>(&argument))
    return {type, std::string(1, char(*flag)), {}};
  if (const auto* real = std::get_if<double>(&argument))
    return {type, bytes_of(*real, ge::DT_FLOAT), {}};
  if (const auto* whole = std::get_if<std::int64_t>(&argument))
    return {type, bytes_of(*whole, ge::DT_INT64), {}};
  if (definition.required && !definition.has_default) {
    throw std::invalid_argument(fmt::format("'{}' is required, but it is null", definition.name));
  }
  return definition.value;
}

TensorGroups host_view(std::vector<AclnnGroup>& groups,
                       const std::vector<TensorDefinition>& definitions) {
  TensorGroups result(groups.size());
  for (std::size_t at = 0; at < groups.size(); ++at) {
    const std::vector<ge::Format>& formats = definitions[at].formats;
    for (AclnnTensor& tensor : groups[at]) {
      gert::Shape shape;
      for (const std::int64_t dim : tensor.view.dims) shape.AppendDim(dim);
      void* const data =
          tensor.host_bytes ? static_cast<void*>(tensor.host_bytes->data()) : tensor.view.first;
      result[at]
          .emplace_back(shape, tensor.view.type, data)
          .SetStorageFormat(formats.empty() ? kPlainFormat : formats[0]);
    }
  }
  return result;
}

bool all_empty(TensorGroups& groups) {
  for (std::size_t at = 0; at < tensor_count(groups); ++at) {
    if (nth_tensor(groups, at)->GetShapeSize() != 0) return false;
  }
  return tensor_count(groups) > 0;
}

aclOpExecutor make_executor(const abi::PackagedOperator& package, const AclnnArgument* next) {
  OperatorCall call{&registry_of(package), package.type};
  const OperatorDefinition& definition = call.definition();
  aclOpExecutor executor{&definition};
  for (const TensorDefinition& input : definition.inputs) {
    executor.inputs.push_back(group_from(input, *next++, executor));
  }
  for (const AttributeDefinition& attribute : definition.attributes) {
    call.attributes.push_back(attribute_from(attribute, *next++));
  }
  for (const TensorDefinition& output : definition.outputs) {
    executor.outputs.push_back(group_from(output, *next++, executor));
  }
  call.inputs = host_view(executor.inputs, definition.inputs);
  call.outputs = host_view(executor.outputs, definition.outputs);
  if (definition.launches_when_empty || !all_empty(call.outputs)) {
    executor.tiling = run_tiling(call);
    executor.tiling.data.resize(round_up(std::ssize(executor.tiling.data), 8));
    executor.launcher = launcher_for(package, call, executor.tiling.key);
  }
  return executor;
}

// The executors that may still be used, so that the use of another is a finding and no crash.
class LiveExecutors {
 public:
  aclOpExecutor* add(aclOpExecutor executor) {
    auto owned = std::make_shared<aclOpExecutor>(std::move(executor));
    const std::lock_guard lock(mutex_);
    return (live_[owned.get()] = owned).get();
  }

  // Unless `keep` or the executor says otherwise, this is its last use.
  std::shared_ptr<aclOpExecutor> use(const aclOpExecutor* handle, bool keep = false) {
    const std::lock_guard lock(mutex_);
    const auto found = live_.find(handle);
    if (found == live_.end()) throw AclMisuse{"the executor is null, or has been used up"};
    std::shared_ptr<aclOpExecutor> executor = found->second;
    if (!keep && !executor->repeatable) live_.erase(found);
    return executor;
  }

 private:
  std::mutex mutex_;
  std::map<const aclOpExecutor*, std::shared_ptr<aclOpExecutor>> live_;
};

LiveExecutors& live_executors() {
  static auto* const executors = new LiveExecutors;  // A program's own statics may outlive ours.
  return *executors;
}

}  // namespace
}  // namespace ascsim::operators

using ascsim::operators::live_executors;

aclnnStatus ascsim::abi::prepare_operator(const PackagedOperator& package,
                                          std::initializer_list<AclnnArgument> arguments,
                                          std::uint64_t* workspace_bytes,
                                          aclOpExecutor** executor) {
  if (workspace_bytes == nullptr || executor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *executor = nullptr;
  try {
    *executor = live_executors().add(operators::make_executor(package, arguments.begin()));
    *workspace_bytes = (*executor)->tiling.workspace_bytes;
    return ACLNN_SUCCESS;
  } catch (const std::invalid_argument& error) {
    set_recent_acl_error(fmt::format("aclnn{}GetWorkspaceSize: {}", package.type, error.what()));
    fmt::print(stderr, "{}\n", aclGetRecentErrMsg());
    return ACLNN_ERR_PARAM_INVALID;
  }
}

aclnnStatus ascsim::abi::run_operator(const char* call, const void* caller, void* workspace,
                                      std::uint64_t workspace_bytes, aclOpExecutor* executor,
                                      void* stream) {
  const aclError status = acl_call(call, caller, [&](Session& session) {
    const std::shared_ptr<aclOpExecutor> used = live_executors().use(executor);
    const std::uint64_t given = workspace != nullptr ? workspace_bytes : 0;
    if (given < used->tiling.workspace_bytes) {
      throw AclMisuse{fmt::format("the workspace has {} bytes, but the operator needs {}", given,
                                  used->tiling.workspace_bytes)};
    }
    try {
      used->launch(session, workspace, stream);
    } catch (const std::invalid_argument& error) {
      throw AclMisuse{error.what()};
    }
    return ACL_SUCCESS;
  });
  return status == ACL_SUCCESS ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return ASCSIM_ACL_CALL([&](ascsim::Session& /*session*/) {
    live_executors().use(executor, true)->repeatable = true;
    return ACL_SUCCESS;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return ASCSIM_ACL_CALL([&](ascsim::Session& /*session*/) {
    live_executors().use(executor, true)->repeatable = false;
    live_executors().use(executor);
    return ACL_SUCCESS;
  });
}
