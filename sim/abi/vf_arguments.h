// What asc_vf_call may pass to a vector function.
#pragma once

namespace ascsim::abi {

// Warns that the vector function that is running was given a struct.
void warn_of_struct_argument();

}  // namespace ascsim::abi
