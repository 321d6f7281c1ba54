#include "sim/support/loaded_objects.h"

#include <link.h>

namespace ascsim {

Range loaded_segment_around(const void* address) {
  struct Search {
    std::intptr_t address;
    Range found;
  } search{reinterpret_cast<std::intptr_t>(address), {}};
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
        Search& search = *static_cast<Search*>(data);
        for (int i = 0; i < object->dlpi_phnum; ++i) {
          const auto& header = object->dlpi_phdr[i];
          const auto begin = static_cast<std::int64_t>(object->dlpi_addr + header.p_vaddr);
          const Range segment{begin, begin + static_cast<std::int64_t>(header.p_memsz)};
          if (header.p_type == PT_LOAD && segment.begin <= search.address &&
              search.address < segment.end) {
            search.found = segment;
            return 1;
          }
        }
        return 0;
      },
      &search);
  return search.found;
}

}  // namespace ascsim
