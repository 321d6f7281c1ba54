#pragma once

#include <cstdint>

#include "acl/acl.h"

// out = activation(a x b + bias), for a row-major `a` of m x k and `b` of k x n. The sums and the
// activation are computed in float, and `out` has the type of `a` and `b`.
//
// `bias` is n floats, or null. With `transposedB`, `b` is stored as n x k. `activation` is one of
// vector_ops::Activation. A cube core computes tileM x tileN results at a time, and copies tileK of
// K to L1 at a time. `buffers` counts the tiles by which it may run ahead of its vector cores.
// common/host.h describes the result and the defaults.
extern "C" const char* MatmulActivation(aclrtStream stream, const void* a, const void* b,
                                        const void* bias, void* out, int64_t m, int64_t n,
                                        int64_t k, int64_t transposedB, int64_t activation,
                                        int64_t blocks, int64_t tileM, int64_t tileN, int64_t tileK,
                                        int64_t buffers);
