#include "sim/abi/interned.h"

#include <cstring>
#include <set>

#include "sim/abi/system.h"
#include "sim/exec/operation.h"

namespace ascsim::abi {

const void* intern(const void* data, std::int64_t bytes) {
  return perform("SetShapeInfo", Site{}, [&](Operation& /*op*/) {
    static auto& kept = *new std::set<std::string>;
    return kept.emplace(static_cast<const char*>(data), bytes).first->data();
  });
}

void read_interned(void* to, const void* interned, std::int64_t bytes) {
  std::memcpy(to, interned, bytes);
}

}  // namespace ascsim::abi
