#include "sim/check/origins.h"

#include <limits>
#include <stdexcept>

namespace ascsim::check {

OriginId Origins::look_up(const Key& key, const Access& access) {
  if (const auto found = ids_.find(key); found != ids_.end()) return found->second;
  if (origins_.size() > std::numeric_limits<OriginId>::max()) {
    throw std::length_error("the kernel accesses memory from too many places to be checked");
  }
  origins_.push_back(
      {access.call, access.site, access.pipe, access.mode, access.cached, access.combination});
  return ids_[key] = static_cast<OriginId>(origins_.size() - 1);
}

}  // namespace ascsim::check
