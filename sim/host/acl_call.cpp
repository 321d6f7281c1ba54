#include "sim/host/acl_call.h"

#include <fmt/core.h>

#include "sim/support/code_sites.h"

namespace ascsim {
namespace {

thread_local std::string recent_acl_error;

}  // namespace

aclError acl_call(const char* name, const void* caller,
                  const std::function<aclError(Session&)>& call) {
  Session& session = Session::current();
  const std::lock_guard lock(session.mutex());
  try {
    try {
      return call(session);
    } catch (const CannotWait& error) {
      throw AclMisuse{error.what()};
    }
  } catch (const AclMisuse& misuse) {
    recent_acl_error = fmt::format("{}: {}", name, misuse.message);
    CodeSites sites;
    const Site site = sites.site_of(static_cast<const char*>(caller) - 1, Site());
    std::vector<Finding> findings{{.kind = misuse.kind,
                                   .site = site,
                                   .message = recent_acl_error,
                                   .severity = misuse.severity}};
    sites.resolve(findings);
    session.add_host_finding(findings.front());
    return misuse.code;
  }
}

void set_recent_acl_error(std::string message) { recent_acl_error = std::move(message); }

void require_inside(const std::string& name, const GmBuffer& buffer, std::int64_t offset,
                    std::size_t bytes) {
  if (offset <= buffer.bytes && bytes <= static_cast<std::size_t>(buffer.bytes - offset)) return;
  throw AclMisuse{fmt::format("{} is {} bytes at offset {} of {}, which has {}", name, bytes,
                              offset, buffer.name, buffer.bytes),
                  FindingKind::out_of_bounds};
}

}  // namespace ascsim

const char* aclGetRecentErrMsg() { return ascsim::recent_acl_error.c_str(); }
