// What every acl call shares: the session, its lock, and how a misuse is reported.
#pragma once

#include <functional>

#include "sim/ascendc/acl/acl.h"
#include "sim/runtime/session.h"

namespace ascsim {

// Thrown for a misuse. Programs often ignore the code, so it also becomes a finding.
struct AclMisuse {
  std::string message;
  FindingKind kind = FindingKind::invalid_argument;
  Severity severity = Severity::error;
  aclError code = ACL_ERROR_INVALID_PARAM;
};

// For aclGetRecentErrMsg, on this thread.
void set_recent_acl_error(std::string message);

// Runs the call `name`, which returns to `caller`, on the current session.
aclError acl_call(const char* name, const void* caller,
                  const std::function<aclError(Session&)>& call);

// Throws AclMisuse unless the bytes lie in the buffer. `name` says what they are.
void require_inside(const std::string& name, const GmBuffer& buffer, std::int64_t offset,
                    std::size_t bytes);

template <class T>
T& not_null(T* pointer) {
  if (pointer == nullptr) throw AclMisuse{"a pointer is null"};
  return *pointer;
}

}  // namespace ascsim

// Opens the body of an acl call: return ASCSIM_ACL_CALL([&](Session& session) { ... });
#define ASCSIM_ACL_CALL(...) ::ascsim::acl_call(__func__, __builtin_return_address(0), __VA_ARGS__)
