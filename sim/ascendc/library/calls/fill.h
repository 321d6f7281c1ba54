// Arithmetic progressions in UB, and fills of GM.
#pragma once

#include "sim/ascendc/base/copy.h"
#include "sim/ascendc/base/sync.h"
#include "sim/ascendc/library/calls/signature.h"

namespace ascsim::library {

ASCSIM_PLANNING void progression(const LibraryCall& call, const LocalRef& dst, uint64_t first,
                                 uint64_t step, int64_t count) {
  const DataType type = dst.type;
  CallSteps steps(call, type, {kArithmetic, kArithmetic | TypeSet(DataType::i64)});
  const Area area{1, steps.in_range("count", count, 0)};
  steps.begin();
  abi::create_index(steps.basic(VectorCall::CreateVecIndex), CallSteps::first(count),
                    {abi::Operand::Kind::tensor, dst}, 0);
  steps.lanewise(VectorCall::Muls, {dst}, {dst}, scalar_view(type, step), area);
  steps.lanewise(VectorCall::Adds, {dst}, {dst}, scalar_view(type, first), area);
}

// Spreads the value over the free part of UB, and copies that out as often as it takes. The caller
// must order the copies before a later use of that memory, unless it is a fill with the same value.
ASCSIM_PLANNING void fill_global(const LibraryCall& call, const abi::GmRef& dst, int64_t count,
                                 uint64_t bits) {
  CallSteps steps(call, dst.type, {kWords, kNumbers});
  const int size = size_of(dst.type);
  const int64_t bytes = size * steps.in_range("size", count, 0, int64_t{1} << 48);
  if (bytes == 0) return;
  const LocalRef source = retyped(abi::take_scratch(call, kBlockBytes), dst.type);
  const int64_t piece = lesser(lesser(whole_blocks(bytes), kMostRepeats * kVectorBytes),
                               source.bytes / kBlockBytes * kBlockBytes);
  uint64_t pattern = bits;
  for (int width = 8 * size; width < 64; width *= 2) pattern |= pattern << width;
  if (abi::starts_with(call, source, pattern)) steps.order({PIPE_MTE3, PIPE_V});
  steps.fill({source}, bits, {1, piece / size});
  steps.order({PIPE_V, PIPE_MTE3});
  for (int64_t done = 0; done < bytes; done += piece) {
    abi::copy(dst.advanced(done), source, {CopyForm::bytes, 1, lesser(piece, bytes - done)},
              call.site);
  }
}

}  // namespace ascsim::library

// clang-format off
#define ASCSIM_PROGRESSION(Name)                                                                   \
  ASCSIM_DEFINE(Name, (class T),                                                                   \
                (Ub<T> dst, Exactly<T> first, Exactly<T> step, ElementCount count),                \
    progression(call, dst.ref(), element_bits(first), element_bits(step), count))
ASCSIM_PROGRESSION(Arange)
ASCSIM_PROGRESSION(ArithProgression)
#undef ASCSIM_PROGRESSION

#define ASCSIM_FILL(Name)                                                                          \
  ASCSIM_DEFINE(Name, (class T), (const GlobalTensor<T>& dst, int64_t size, Exactly<T> value),     \
    fill_global(call, dst.ref(), size, element_bits(value)))
ASCSIM_FILL(Fill)
ASCSIM_FILL(InitGlobalMemory)
#undef ASCSIM_FILL

// No page says what this older call waits for, so it is taken to wait for everything.
ASCSIM_DEFINE(InitOutput, (class T),
  (const GlobalTensor<T>& dst, int64_t size, Exactly<T> value = 0),
  abi::pipe_barrier(PIPE_ALL, site);
  fill_global(call, dst.ref(), size, element_bits(value));
  abi::pipe_barrier(PIPE_ALL, site))
// clang-format on
