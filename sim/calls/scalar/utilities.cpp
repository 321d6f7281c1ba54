#include "sim/abi/utilities.h"

#include <fmt/core.h>

#include <fstream>

#include "sim/abi/system.h"
#include "sim/calls/library_state.h"
#include "sim/exec/operation.h"

namespace ascsim::abi {

LocalRef tensor_at(const char* call, const volatile void* pointer, Site site) {
  return perform(call, site, [&](Operation& op) {
    LocalRef ref = ref_at(op, "an operand", const_cast<const void*>(pointer));
    ref.position = static_cast<std::uint8_t>(Position::VECIN);
    return ref;
  });
}

std::int64_t pool_address(Handle pool, Site site) {
  return perform("InitBufPool", site,
                 [&](Operation& op) { return op.core.library.pools.at(op, pool).bytes.begin; });
}

bool write_to_file(const LocalRef& tensor, const char* path, Site site) {
  return perform("ToFile", site, [&](Operation& op) {
    const std::int64_t bytes = op.in_range("the size", tensor.bytes, 0, op.core.ub().size());
    const std::byte* data = peek(op, "the tensor", tensor, static_cast<int>(bytes));
    std::ofstream file(path, std::ios::binary);
    return file.write(reinterpret_cast<const char*>(data), bytes).flush().good();
  });
}

void set_system_workspace(std::uint8_t* workspace, Site site) {
  perform("SetSysWorkspace", site,
          [&](Operation& op) { op.core.library.system_workspace = workspace; });
}

std::uint8_t* get_system_workspace(Site site) {
  return perform("GetSysWorkSpacePtr", site,
                 [](Operation& op) { return op.core.library.system_workspace; });
}

void refuse_unmodelled(const char* what, Site site) { not_modelled(what, site); }

void retired_call(const char* call, Site site) {
  perform(call, site, [&](Operation& op) {
    op.stop(FindingKind::unsupported, fmt::format("{} exists only on chips older than A2", call));
  });
}

}  // namespace ascsim::abi
