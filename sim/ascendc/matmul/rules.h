// Stops a launch that breaks a rule of the Matmul API.
#pragma once

#include <cstdio>

#include "sim/abi/matmul.h"

namespace ascsim::matmul_api {

// `rule` is a printf format, and its text follows the name of the call.
template <class... Values>
void require(bool holds, const char* call, Site site, const char* rule, Values... values) {
  if (holds) return;
  char message[256];
  std::snprintf(message, sizeof message, rule, values..., /*unused*/ 0);
  abi::matmul::reject(call, message, site);
}

}  // namespace ascsim::matmul_api
