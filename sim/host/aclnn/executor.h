// A call of an operator that is ready to be launched.
#pragma once

#include <optional>

#include "sim/host/aclnn/objects.h"
#include "sim/host/operators/host_functions.h"
#include "sim/runtime/session.h"

namespace ascsim::operators {

// A tensor as it was when the call was prepared.
struct AclnnTensor {
  aclTensor view;
  const aclTensor* handle = nullptr;        // the caller's
  std::optional<std::string> host_bytes{};  // of a scalar or an array, which is not in GM yet
};

using AclnnGroup = std::vector<AclnnTensor>;

// The entry of a kernel that python/ascsim/_operators/kernel.py has generated.
using KernelLauncher = void (*)(std::uint32_t blocks, void* stream, std::byte* const* arguments);

}  // namespace ascsim::operators

struct aclOpExecutor {
  const ascsim::operators::OperatorDefinition* definition = nullptr;
  std::vector<ascsim::operators::AclnnGroup> inputs{};
  std::vector<ascsim::operators::AclnnGroup> outputs{};
  ascsim::operators::TilingResult tiling{};
  ascsim::operators::KernelLauncher launcher = nullptr;  // null if there is nothing to compute
  bool repeatable = false;

  // Throws AclMisuse for a tensor or a workspace that does not fit its memory.
  void launch(ascsim::Session& session, void* workspace, void* stream) const;
};
