// The one table of what the vector unit can do. The order of its rows means nothing.
//
//   OP(opcode, unit, traits)
//     An opcode, the VfUnit that runs it on the 3510, and its traits from sim/isa/opcode.h.
//   CALL(opcode, unit, Name, forms, types on the 2201, types on the 3510)
//     An opcode with the traits kPlain, together with its Ascend C call. `forms` is UNARY or
//     BINARY, with _BY_COUNT added if the call has only the form that takes a count.
//
// Memory-based and register calls share an opcode, and so do the tensor and scalar forms of a call.
// Chip files name an opcode as it is spelled here.
#pragma once

// For the rows that a user of the table does not need.
#define ASCSIM_SKIP_ROW(...)

// clang-format off
#define ASCSIM_OPCODE_TABLE(OP, CALL)                                                             \
  /* One source. */                                                                               \
  OP(move, move, kLanewise)                                                                       \
  CALL(abs, add, Abs, UNARY, kFloats, kSigned)                                                    \
  CALL(neg, add, Neg, UNARY_BY_COUNT, kNone, kSigned)                                             \
  CALL(relu, add, Relu, UNARY, kFloats | TypeSet(i32), kFloats | TypeSet(i32, i64))               \
  OP(exp, special, kPlain)                                                                        \
  OP(ln, special, kPlain)                                                                         \
  OP(sqrt, special, kPlain)                                                                       \
  OP(rsqrt, special, kPlain)                                                                      \
  OP(reciprocal, special, kPlain)                                                                 \
  CALL(bit_not, add, Not, UNARY, kInt16, kIntegers | kFloats)                                     \
  OP(round, convert, kLanewise)                                                                   \
  OP(cast, convert, kLanewise)                                                                    \
  OP(log2, special, kPlain)                                                                       \
  OP(log10, special, kPlain)                                                                      \
  /* Two sources. */                                                                              \
  CALL(add, add, Add, BINARY, kArithmetic, kNumbers)                                              \
  CALL(sub, add, Sub, BINARY, kArithmetic, kNumbers)                                              \
  CALL(mul, multiply, Mul, BINARY, kArithmetic, kWords | kInt64)                                  \
  OP(div, special, kPlain)                                                                        \
  CALL(max, add, Max, BINARY, kArithmetic, kNumbers)                                              \
  CALL(min, add, Min, BINARY, kArithmetic, kNumbers)                                              \
  CALL(bit_and, add, And, BINARY, kInt16, kIntegers)                                              \
  CALL(bit_or, add, Or, BINARY, kInt16, kIntegers)                                                \
  OP(bit_xor, add, kPlain)                                                                        \
  OP(shift_left, add, kPlain)                                                                     \
  OP(shift_right, add, kPlain)                                                                    \
  CALL(leaky_relu, multiply, Prelu, BINARY_BY_COUNT, kNone, kFloats)                              \
  OP(abs_sub, add, kPlain)                                                                        \
  OP(exp_sub, special, kPlain)                                                                    \
  CALL(add_relu, add, AddRelu, BINARY, kFloats | TypeSet(i16), kFloats | TypeSet(i16) | kInt64)   \
  CALL(sub_relu, add, SubRelu, BINARY, kFloats | TypeSet(i16), kFloats | TypeSet(i16) | kInt64)   \
  OP(mul_wide, multiply, kLanewise)                                                               \
  OP(mul_cast, multiply, kLanewise)                                                               \
  OP(add_carry, add, kLanewise)                                                                   \
  OP(sub_carry, add, kLanewise)                                                                   \
  OP(compare, add, kLanewise | kWritesMask)                                                       \
  OP(select, add, kLanewise)                                                                      \
  /* a * b + c, where axpy has a scalar b. */                                                     \
  OP(mul_add, multiply, kLanewise | kReadsResult)                                                 \
  OP(mul_add_relu, multiply, kLanewise | kReadsResult)                                            \
  OP(axpy, multiply, kLanewise | kReadsResult)                                                    \
  /* Fills. */                                                                                    \
  OP(duplicate, move, kFills)                                                                     \
  OP(broadcast_lane, move, kFills)                                                                \
  OP(broadcast_block, move, kFills)                                                               \
  OP(arange, add, kFills)                                                                         \
  /* Reductions over a vector, over each block and over each pair. */                             \
  OP(sum_vector, add, kReducesVector)                                                             \
  OP(max_vector, add, kReducesVector)                                                             \
  OP(min_vector, add, kReducesVector)                                                             \
  OP(sum_block, add, 0)                                                                           \
  OP(max_block, add, 0)                                                                           \
  OP(min_block, add, 0)                                                                           \
  OP(sum_pair, add, 0)                                                                            \
  /* Rearrangement. gather, gather_block and scatter address UB, and gather_lanes a register. */  \
  OP(copy_ub, add, kStreamsUb)                                                                    \
  OP(gather, wide_load, kTimedByElement)                                                          \
  OP(gather_block, wide_load, 0)                                                                  \
  OP(gather_lanes, move, 0)                                                                       \
  OP(gather_mask, move, 0)                                                                        \
  OP(gather_pattern, move, 0)                                                                     \
  OP(scatter, wide_store, kTimedByElement | kWritesNoRegister)                                    \
  OP(transpose, move, 0)                                                                          \
  OP(interleave, move, 0)                                                                         \
  OP(deinterleave, move, 0)                                                                       \
  OP(pack, move, 0)                                                                               \
  OP(unpack, move, 0)                                                                             \
  OP(squeeze, move, 0)                                                                            \
  OP(unsqueeze, move, 0)                                                                          \
  OP(histogram, move, 0)                                                                          \
  OP(sort32, add, kStreamsUb)                                                                     \
  OP(merge_sort, add, kStreamsUb | kTimedByElement)                                               \
  /* Loads, stores, masks and barriers. */                                                        \
  OP(load, load, kFunctionOnly)                                                                   \
  OP(load_pair, wide_load, kFunctionOnly)                                                         \
  OP(load_blocks, wide_load, kFunctionOnly)                                                       \
  OP(load_prime, wide_load, kFunctionOnly | kWritesNoRegister)                                    \
  OP(load_unaligned, load, kFunctionOnly)                                                         \
  OP(store, store, kFunctionOnly | kWritesNoRegister)                                             \
  OP(store_pair, wide_store, kFunctionOnly | kWritesNoRegister)                                   \
  OP(store_blocks, wide_store, kFunctionOnly | kWritesNoRegister)                                 \
  OP(store_unaligned, store, kFunctionOnly | kWritesNoRegister)                                   \
  OP(store_flush, wide_store, kFunctionOnly | kWritesNoRegister)                                  \
  OP(mask_create, move, kFunctionOnly | kWritesMask)                                              \
  OP(mask_update, move, kFunctionOnly | kWritesMask)                                              \
  OP(mask_logic, move, kFunctionOnly | kWritesMask)                                               \
  OP(mask_shuffle, move, kFunctionOnly | kWritesMask)                                             \
  OP(mask_from_vector, move, kFunctionOnly | kWritesMask)                                         \
  OP(barrier_store_load, barrier, kFunctionOnly | kWritesNoRegister)                              \
  OP(barrier_load_store, barrier, kFunctionOnly | kWritesNoRegister)                              \
  OP(barrier_store_store, barrier, kFunctionOnly | kWritesNoRegister)                             \
  OP(barrier_all, barrier, kFunctionOnly | kWritesNoRegister)
// clang-format on
