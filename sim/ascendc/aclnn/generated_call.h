// What the aclnn calls that `ascsim build-op` generates ask of the runtime.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <variant>

#include "sim/ascendc/aclnn/acl_meta.h"

namespace ascsim::abi {

// An argument that a version of the call lacks is std::monostate.
using AclnnArgument = std::variant<std::monostate, const aclTensor*, const aclTensorList*,
                                   const aclScalar*, const aclIntArray*, const aclFloatArray*,
                                   const aclBoolArray*, const char*, bool, std::int64_t, double>;

// It lies in the generated library, beside which the folder "ascsim" holds the operator's files.
struct PackagedOperator {
  const char* type;
  const char* python;  // the interpreter that compiles its kernels
};

// Runs the tiling function, and compiles the kernel if need be. The arguments are the prototype's
// inputs, attributes and outputs. After a failure, aclGetRecentErrMsg gives the reason.
aclnnStatus prepare_operator(const PackagedOperator& package,
                             std::initializer_list<AclnnArgument> arguments,
                             std::uint64_t* workspace_bytes, aclOpExecutor** executor);

aclnnStatus run_operator(const char* call, const void* caller, void* workspace,
                         std::uint64_t workspace_bytes, aclOpExecutor* executor, void* stream);

}  // namespace ascsim::abi
