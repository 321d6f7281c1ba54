// What the cube's calls share in declaring and checking their operands.
#pragma once

#include <initializer_list>

#include "sim/exec/operation.h"
#include "sim/isa/fractal.h"
#include "sim/machine/cube_state.h"

namespace ascsim::cube {

// Stops unless the tensor lies in one of these memories.
void require_space(const Operation& op, const char* role, const abi::LocalRef& ref,
                   std::initializer_list<Space> spaces);

// Stops with `invalid-argument`, and a message that starts with the call's name.
[[noreturn]] void refuse_argument(const Operation& op, const std::string& reason);
void require_multiple(const Operation& op, const char* name, std::int64_t value,
                      std::int64_t multiple, const char* when);

// The same bytes in as few pieces as possible, which is quicker to check. It has no mask.
Footprint merged(Footprint footprint);

// Fills `bytes` bytes with copies of an element of 1, 2 or 4 bytes.
void fill_elements(std::byte* to, std::int64_t bytes, std::uint64_t element, int size);

// The call of a setter: change(Operation&, CubeState&). It does nothing on a vector core.
template <class Change>
void set_register(const char* call, Site site, Change change) {
  perform(call, site, [&](Operation& op) {
    if (op.core.state.cube) change(op, *op.core.state.cube);
    op.issue_scalar();
  });
}

}  // namespace ascsim::cube
