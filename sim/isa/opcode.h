// What the vector unit can do. Memory-based and register calls share an opcode, and so do the
// tensor and scalar forms of a call. Chip files name an opcode as it is spelled here.
#pragma once

#include <cstdint>

// clang-format off
#define ASCSIM_OPCODES(X)                                                                         \
  /* One source. */                                                                               \
  X(move) X(abs) X(neg) X(relu) X(exp) X(ln) X(sqrt) X(rsqrt) X(reciprocal) X(bit_not) X(round)   \
  X(cast) X(log2) X(log10)                                                                        \
  /* Two sources. */                                                                              \
  X(add) X(sub) X(mul) X(div) X(max) X(min) X(bit_and) X(bit_or) X(bit_xor) X(shift_left)         \
  X(shift_right) X(leaky_relu) X(abs_sub) X(exp_sub) X(add_relu) X(sub_relu) X(mul_wide)          \
  X(mul_cast) X(add_carry) X(sub_carry) X(compare) X(select)                                      \
  /* a * b + c; axpy has a scalar b. */                                                           \
  X(mul_add) X(mul_add_relu) X(axpy)                                                              \
  /* Fills. */                                                                                    \
  X(duplicate) X(broadcast_lane) X(broadcast_block) X(arange)                                     \
  /* Reductions over a vector, over each block and over each pair. */                             \
  X(sum_vector) X(max_vector) X(min_vector) X(sum_block) X(max_block) X(min_block) X(sum_pair)    \
  /* Rearrangement. gather, gather_block and scatter address UB; gather_lanes, a register. */     \
  X(copy_ub) X(gather) X(gather_block) X(gather_lanes) X(gather_mask) X(scatter) X(transpose)     \
  X(interleave) X(deinterleave) X(pack) X(unpack) X(squeeze) X(unsqueeze) X(histogram)            \
  X(sort32) X(merge_sort)                                                                         \
  /* Only inside a vector function. */                                                            \
  X(load) X(load_pair) X(load_blocks) X(load_prime) X(load_unaligned)                             \
  X(store) X(store_pair) X(store_blocks) X(store_unaligned) X(store_flush)                        \
  X(mask_create) X(mask_update) X(mask_logic) X(mask_shuffle) X(mask_from_vector)                 \
  X(barrier_store_load) X(barrier_load_store) X(barrier_store_store) X(barrier_all)
// clang-format on

namespace ascsim {

#define ASCSIM_ENUMERATOR(name) name,
enum class Opcode : std::uint8_t { ASCSIM_OPCODES(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

#define ASCSIM_NAME(name) #name,
inline constexpr const char* kOpcodeNames[] = {ASCSIM_OPCODES(ASCSIM_NAME)};
#undef ASCSIM_NAME

inline constexpr int kOpcodeCount = sizeof(kOpcodeNames) / sizeof(kOpcodeNames[0]);

constexpr const char* name_of(Opcode opcode) { return kOpcodeNames[static_cast<int>(opcode)]; }

}  // namespace ascsim
