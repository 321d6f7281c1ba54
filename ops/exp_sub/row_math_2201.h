// The functions of row_math.h for A2 and A3, whose vector instructions go from UB to UB.
#pragma once

#include "row_math.h"

namespace vector_ops {

// Covers a tile with few instructions. Each takes `lanes` columns, `repeats` times: either down
// the rows, which suits many short rows, or along one row, which suits a few long ones.
class Patches {
 public:
  __aicore__ inline explicit Patches(const TileShape& shape)
      : down(shape.columns <= shape.rows * kFloatLanes && shape.pitch / kFloatsPerBlock <= 255),
        shape_(shape) {}

  __aicore__ inline bool Next() {
    if (down) {
      row += repeats;
      if (row == shape_.rows) {
        row = 0;
        column += lanes;
      }
    } else {
      column += repeats * lanes;
      if (column == shape_.columns) {
        column = 0;
        ++row;
      }
    }
    if (row == shape_.rows || column == shape_.columns) {
      return false;
    }
    lanes = Smaller(shape_.columns - column, kFloatLanes);
    repeats = Smaller(down ? shape_.rows - row : (shape_.columns - column) / lanes, kMaxRepeats);
    return true;
  }

  __aicore__ inline uint32_t Offset() const { return row * shape_.pitch + column; }
  // In blocks.
  __aicore__ inline uint8_t RepeatStride() const {
    return (down ? shape_.pitch : kFloatLanes) / kFloatsPerBlock;
  }
  // For dst = src0 (op) src1, where src1 has a block for each row.
  __aicore__ inline AscendC::BinaryRepeatParams WithRowBlocks() const {
    return {1, 1, 0, RepeatStride(), RepeatStride(), static_cast<uint8_t>(down ? 1 : 0)};
  }

  const bool down;
  uint32_t row = 0;
  uint32_t column = 0;
  uint32_t lanes = 0;
  uint32_t repeats = 0;

 private:
  const TileShape shape_;
};

// Fills a block with each row's value. With a block stride of 0, that serves a whole row.
__aicore__ inline Floats RowBlocks(const Floats& values, uint32_t rows, const Floats& scratch) {
  const Floats blocks = scratch[PitchOf<float>(rows)];  // `values` may be at the scratch's start
  AscendC::Brcb(blocks, values, DivideUp(rows, kFloatsPerBlock), {1, kFloatsPerBlock});
  AscendC::PipeBarrier<PIPE_V>();
  return blocks;
}

// Selects rather than multiplies, as a masked-off element may be infinite or NaN.
__aicore__ inline void ZeroMaskedOff(const Floats& tile, const AscendC::LocalTensor<uint8_t>& mask,
                                     uint32_t count, const Floats& scratch) {
  constexpr uint32_t kHalfLanes = kRepeatBytes / sizeof(half);
  const uint32_t compared = DivideUp(count, kHalfLanes) * kHalfLanes;  // only whole repeats
  const AscendC::LocalTensor<half> halves = scratch.ReinterpretCast<half>();
  const AscendC::LocalTensor<uint8_t> bits = halves[compared].ReinterpretCast<uint8_t>();
  AscendC::Cast(halves, mask, AscendC::RoundMode::CAST_NONE, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Compares(bits, halves, static_cast<half>(0.0f), AscendC::CMPMODE::NE, compared);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Select(tile, bits, tile, 0.0f, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
  AscendC::PipeBarrier<PIPE_V>();
}

template <typename A, typename B>
__aicore__ inline void ExpSubTile(const Floats& dst, const AscendC::LocalTensor<A>& a,
                                  const AscendC::LocalTensor<B>& b,
                                  const AscendC::LocalTensor<uint8_t>& mask, ExpSubMode mode,
                                  const TileShape& shape, const Floats& scratch) {
  const uint32_t count = shape.Span();
  const Floats minuend = Widened(a, dst, count);
  const Floats subtrahend = Widened(b, scratch, mode.bPerRow ? shape.rows : count);
  if (mode.bPerRow) {
    const Floats blocks = RowBlocks(subtrahend, shape.rows, scratch);
    for (Patches patch(shape); patch.Next();) {
      AscendC::Sub(dst[patch.Offset()], minuend[patch.Offset()],
                   blocks[patch.row * kFloatsPerBlock], patch.lanes, patch.repeats,
                   patch.WithRowBlocks());
    }
  } else {
    AscendC::Sub(dst, minuend, subtrahend, count);
  }
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Exp(dst, dst, count);
  AscendC::PipeBarrier<PIPE_V>();
  if (mode.masked) {
    ZeroMaskedOff(dst, mask, count, scratch);
  }
}

__aicore__ inline void ExpSubRows(const Floats& dst, const Floats& a, const Floats& b,
                                  const TileShape& shape, const Floats& scratch) {
  ExpSubTile(dst, a, b, {}, {true, false, false}, shape, scratch);
}

// Reducing each block is several times quicker than reducing each repeat, so the rows shrink
// eightfold a round, until each is one block.
template <Reduction reduction>
__aicore__ inline void ReduceRows(const Floats& dst, const Floats& src, const TileShape& shape,
                                  const Floats& scratch) {
  constexpr AscendC::ReduceType kType =
      reduction == Reduction::kMax ? AscendC::ReduceType::MAX : AscendC::ReduceType::SUM;
  Floats from = src;
  Floats to = scratch;
  TileShape rest = shape;
  do {
    const uint32_t columns = DivideUp(rest.columns, kFloatsPerBlock);
    const uint32_t pitch = PitchOf<float>(columns);
    for (Patches patch(rest); patch.Next();) {
      AscendC::ReduceDataBlock<kType>(
          to[patch.row * pitch + patch.column / kFloatsPerBlock], from[patch.Offset()], patch.lanes,
          patch.repeats, patch.down ? pitch / kFloatsPerBlock : 1, 1, patch.RepeatStride());
    }
    AscendC::PipeBarrier<PIPE_V>();
    from = to;
    to = to[shape.rows * pitch];
    rest = {shape.rows, columns, pitch};
  } while (rest.columns > kFloatsPerBlock);

  const uint64_t lanesOfEachBlock[2] = {0x0101010101010101ULL * ((1U << rest.columns) - 1), 0};
  AscendC::ReduceDataBlock<kType>(dst, from, lanesOfEachBlock,
                                  DivideUp(shape.rows, kFloatsPerBlock), 1, 1, kFloatsPerBlock);
  AscendC::PipeBarrier<PIPE_V>();
}

__aicore__ inline void DivideRows(const Floats& tile, const Floats& divisors,
                                  const TileShape& shape, const Floats& scratch) {
  // The Reciprocal instruction is only a rough estimate, and Div is slow for a whole tile.
  AscendC::Duplicate(scratch, 1.0f, shape.rows);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Div(scratch, scratch, divisors, shape.rows);
  AscendC::PipeBarrier<PIPE_V>();
  const Floats blocks = RowBlocks(scratch, shape.rows, scratch);
  for (Patches patch(shape); patch.Next();) {
    AscendC::Mul(tile[patch.Offset()], tile[patch.Offset()], blocks[patch.row * kFloatsPerBlock],
                 patch.lanes, patch.repeats, patch.WithRowBlocks());
  }
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace vector_ops
