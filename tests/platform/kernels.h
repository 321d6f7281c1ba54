// The host functions of kernels.asc. Counts are of int32 elements, and multiples of 8 for each
// block.
#pragma once

#include <cstdint>

// to[i] = from[i] + 1
void add_one(void* stream, int blocks, void* from, void* to, std::int64_t count);
// Adds `count` elements to `to` atomically.
void accumulate(void* stream, void* from, void* to, std::int64_t count);
// Does the same as add_one with scalar accesses, and never cleans its data cache.
void add_one_by_scalar(void* stream, void* from, void* to, std::int64_t count);
// Each block works for `cycles`, between two barriers of all blocks if `meets`.
void spin(void* stream, int blocks, std::uint32_t cycles, bool meets = false);
// Block 0 traps while the others copy from `from`, which has 4096 bytes or more.
void crash(void* stream, int blocks, void* from);
void loop_for_ever(void* stream);
