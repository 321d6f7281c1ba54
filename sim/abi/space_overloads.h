// Chooses among overloads that differ only in __gm__ and __ubuf__, while the kernel runs.
// python/ascsim/_toolchain/rewriting/space_overloads.py writes the uses of these.
#pragma once

#include <cstdint>

#include "sim/isa/site.h"

namespace ascsim::abi {

enum class Memory : std::uint8_t { gm, ub, stack };

// The type of the parameter that tells one overload from the others.
template <int rank>
struct Overload {};

// It takes no simulated time. A null pointer stops the launch, since it could be meant for any.
bool points_into(const volatile void* pointer, Memory memory, Site site = Site::here());

}  // namespace ascsim::abi
