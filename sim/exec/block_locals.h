// Variables declared __BLOCK_LOCAL__, of which each block has a copy of its own.
//
// All cores run in one address space, so a core's values are put in place while it runs.
#pragma once

namespace ascsim::block_locals {

// Gives the variables their initial values for the next block on this core.
void reset(int core);
void bring_in(int core);
void put_away(int core);

}  // namespace ascsim::block_locals
