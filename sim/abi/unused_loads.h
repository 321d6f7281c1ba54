// Where Triton's compiler cannot divide a program's vector work, each vector core of the group
// computes all of it, and only the first one stores the results.
#pragma once

#include "sim/isa/site.h"

namespace ascsim::abi {

// For the vector cores of such a program. From now on, the tiles that the others load from GM take
// no part in races, since nothing depends on their values. It takes no simulated time.
void use_only_first_cores_loads(Site site = Site::here());

}  // namespace ascsim::abi
