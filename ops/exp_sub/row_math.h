// Arithmetic on a tile in UB, in float. Each architecture has its own way to do it.
//
// Each function ends with a vector barrier, so its results are ready for the next. `scratch` has
// ScratchFloatsFor(shape) elements. The padding between rows may hold anything.
#pragma once

#include "tiles.h"

namespace vector_ops {

using Floats = AscendC::LocalTensor<float>;

template <typename T>
constexpr bool kIsFloat = AscendC::Std::is_same<T, float>::value;

constexpr float kLowestFloat = -3.40282347e38f;

struct ExpSubMode {
  bool bPerRow;  // b has one value for each row, not one for each element
  bool masked;
  bool fused;  // only the 950 has the instruction
};

enum class Reduction { kMax, kSum };

// Enough scratch for a tile: for a value and a block of each row, or for the rounds of a reduction.
// ExpSubTile also needs as much as the tile for a mask, or to widen a `b` for each element.
__aicore__ inline uint32_t ScratchFloatsFor(const TileShape& shape) {
  uint32_t floats = kFloatLanes + (1 + kFloatsPerBlock) * PitchOf<float>(shape.rows);
  for (uint32_t columns = shape.columns; columns > kFloatsPerBlock;) {
    columns = DivideUp(columns, kFloatsPerBlock);
    floats += shape.rows * PitchOf<float>(columns);
  }
  return floats;
}

// dst = exp(a - b), or 0 where the mask's byte is 0. For floats, dst may be a.
template <typename A, typename B>
__aicore__ inline void ExpSubTile(const Floats& dst, const AscendC::LocalTensor<A>& a,
                                  const AscendC::LocalTensor<B>& b,
                                  const AscendC::LocalTensor<uint8_t>& mask, ExpSubMode mode,
                                  const TileShape& shape, const Floats& scratch);

// dst = exp(a - b[row]), the quickest way.
__aicore__ inline void ExpSubRows(const Floats& dst, const Floats& a, const Floats& b,
                                  const TileShape& shape, const Floats& scratch);

// dst[row] = the maximum or the sum of that row. It may write on to the end of dst's last block.
template <Reduction reduction>
__aicore__ inline void ReduceRows(const Floats& dst, const Floats& src, const TileShape& shape,
                                  const Floats& scratch);

// Multiplies each row by 1 / divisors[row].
__aicore__ inline void DivideRows(const Floats& tile, const Floats& divisors,
                                  const TileShape& shape, const Floats& scratch);

// `src` as floats: itself if it is, or else cast into `space`.
template <typename T>
__aicore__ inline Floats Widened(const AscendC::LocalTensor<T>& src, const Floats& space,
                                 uint32_t count) {
  if constexpr (kIsFloat<T>) {
    return src;
  } else {
    AscendC::Cast(space, src, AscendC::RoundMode::CAST_NONE, count);
    AscendC::PipeBarrier<PIPE_V>();
    return space;
  }
}

}  // namespace vector_ops

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#include "row_math_3510.h"
#else
#include "row_math_2201.h"
#endif
