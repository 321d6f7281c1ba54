// The files that `ascsim build-op` keeps for an operator, beside its generated library.
// A failure is a std::invalid_argument.
#pragma once

#include "sim/ascendc/aclnn/generated_call.h"
#include "sim/host/aclnn/executor.h"

namespace ascsim::operators {

const OperatorRegistry& registry_of(const abi::PackagedOperator& package);

// Compiles the kernel for the types of the call's tensors and this key, once in a process.
KernelLauncher launcher_for(const abi::PackagedOperator& package, const OperatorCall& call,
                            std::uint64_t key);

}  // namespace ascsim::operators
