// The copies into and out of L1 that UB has no equal of. sim/calls/copy checks their fields.
#pragma once

#include "sim/abi/copies.h"
#include "sim/calls/cube/operands.h"

namespace ascsim::cube {

// One matrix, from ND or DN to NZ. `continued` is as in a Transfer.
void copy_matrix_to_l1(Operation& op, const abi::LocalRef& to, const abi::GmRef& from,
                       const abi::NdToNz& shape, bool continued);
void copy_matrix_to_l1(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                       const abi::NdToNz& shape);

// In these two, `bursts.length` is in bytes, as if blockLen counted 32-byte blocks.
void copy_between_memories(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                           const abi::Bursts& bursts);
void copy_l1_to_ub(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                   const abi::Bursts& bursts, int sub_block);

// The start of a copy from UB to L1, on a vector core.
void begin_copy_from_ub(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from);

}  // namespace ascsim::cube
