#include "sim/abi/space_overloads.h"

#include "sim/exec/operation.h"
#include "sim/support/loaded_objects.h"

namespace ascsim::abi {
namespace {

// A pointer that has strayed outside its buffer still counts as one into GM.
Memory memory_of(Core& core, const void* pointer) {
  if (core.ub().reserves(pointer)) return Memory::ub;
  if (core.fiber().reserves(pointer)) return Memory::stack;
  if (core.launch().memory.find(pointer) != nullptr) return Memory::gm;
  return loaded_segment_around(pointer).empty() ? Memory::gm : Memory::stack;
}

}  // namespace

bool points_into(const volatile void* pointer, Memory memory, Site site) {
  if (Core::current() == nullptr) return memory == Memory::stack;
  return perform("an overloaded function", site, [&](Operation& op) {
    if (pointer == nullptr) {
      op.stop(FindingKind::not_modelled,
              "ascsim tells overloads for __gm__ and __ubuf__ apart by where a pointer points, "
              "which a null pointer does not show");
    }
    return memory_of(op.core, const_cast<const void*>(pointer)) == memory;
  });
}

}  // namespace ascsim::abi
