// Keeps one copy of each list of plain C++ that kernels repeat, so that one record can name it.
#pragma once

#include <optional>

#include "sim/isa/instruction.h"

namespace ascsim {

// Returns nothing if too many different lists have begun with the same segment, as they do where
// the length of a loop depends on data. Only the thread that runs a kernel may call this.
std::optional<ScalarWorkList> kept_list_of(std::span<const ScalarWork> works);

}  // namespace ascsim
