#include "sim/exec/block_locals.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <string>

#include "sim/abi/utilities.h"

namespace ascsim {
namespace {

// The variables of one library or program.
struct VariableSection {
  char* start;
  std::string initial;
  VariableSection* next;
  std::map<int, std::string> by_core{};
};

// A library may be loaded during a launch, so the list only ever grows, and at its front.
std::atomic<VariableSection*> sections = nullptr;

}  // namespace

void abi::declare_block_locals(char* start, char* end) {
  auto* section = new VariableSection{start, {start, end}, sections};
  while (!sections.compare_exchange_weak(section->next, section)) {
  }
}

void block_locals::reset(int core) {
  for (VariableSection* section = sections; section != nullptr; section = section->next) {
    section->by_core.erase(core);
  }
}

void block_locals::bring_in(int core) {
  for (VariableSection* section = sections; section != nullptr; section = section->next) {
    const std::string& values = section->by_core.try_emplace(core, section->initial).first->second;
    std::ranges::copy(values, section->start);
  }
}

void block_locals::put_away(int core) {
  for (VariableSection* section = sections; section != nullptr; section = section->next) {
    section->by_core[core].assign(section->start, section->initial.size());
  }
}

}  // namespace ascsim
