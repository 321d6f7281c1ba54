#include "sim/machine/source_names.h"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <utility>

#include "sim/abi/buffer_names.h"

namespace ascsim {
namespace {

// Two builds of one file may both be loaded, so a key starts with the library that it belongs to.
using Key = std::tuple<const void*, std::string, std::uint32_t, bool>;

struct Names {
  std::mutex mutex;
  std::map<Key, std::string> by_place;
};

Names& all_names() {
  static auto& names = *new Names;  // reports are still written while statics are destroyed
  return names;
}

const void* library_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

std::string name_at(Site site, bool is_tensor) {
  Names& names = all_names();
  // Watching a value asks once for each operand, and dladdr is slow.
  thread_local const char* last_file = nullptr;
  thread_local const void* library = nullptr;
  if (std::exchange(last_file, site.file) != site.file) library = library_of(site.file);
  const std::scoped_lock lock(names.mutex);
  const auto found = names.by_place.find({library, site.file, site.line, is_tensor});
  return found == names.by_place.end() ? "" : found->second;
}

}  // namespace

void abi::name_buffers(const BufferName* names, int count) {
  const void* library = library_of(names);
  Names& known = all_names();
  const std::scoped_lock lock(known.mutex);
  for (const BufferName& one : std::span(names, count)) {
    known.by_place[{library, one.file, one.line, one.is_tensor}] = one.name;
  }
}

std::string buffer_set_up_at(Site site) { return name_at(site, false); }

std::string variable_made_at(Site site) { return name_at(site, true); }

}  // namespace ascsim
