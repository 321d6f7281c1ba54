// What the measured cube kernels share.
#pragma once

#include "../tile_loop.h"

// Copies `rows` rows of `width` halves from a matrix with `columns` columns into fractals in L1.
__aicore__ inline void RowsToFractals(const LocalTensor<half>& l1, const GlobalTensor<half>& corner,
                                      uint32_t rows, uint32_t width, uint32_t columns) {
  Nd2NzParams copy;
  copy.ndNum = 1;
  copy.nValue = rows;
  copy.dValue = width;
  copy.srcNdMatrixStride = 0;
  copy.srcDValue = columns;
  copy.dstNzC0Stride = rows;
  copy.dstNzNStride = 1;
  copy.dstNzMatrixStride = 0;
  DataCopy(l1, corner, copy);
}

// Loads consecutive fractals from L1 into L0A or L0B.
__aicore__ inline void LoadFractals(const LocalTensor<half>& l0, const LocalTensor<half>& l1,
                                    uint32_t count, uint32_t sourceStride = 1,
                                    bool transpose = false) {
  LoadData2DParams load;
  load.repeatTimes = count;
  load.srcStride = sourceStride;
  load.ifTranspose = transpose;
  LoadData(l0, l1, load);
}

// C has `rows` rows and `columns` columns, and is computed in `rounds` equal parts from the top. In
// each part, group g owns row band g % rowBands and column band g / rowBands.
struct Bands {
  uint32_t columns, rows, depth, rowBands, bandColumns, rounds;

  __aicore__ inline Share RowsOf(uint32_t group, uint32_t round) const {
    const uint32_t own = rows / rounds / rowBands;
    return {(round * rowBands + group % rowBands) * own, own};
  }
  __aicore__ inline Share ColumnsOf(uint32_t group) const {
    const uint32_t first = group / rowBands * bandColumns;
    return {first, Least(bandColumns, columns - first)};
  }
};

#define BANDS_PARAMETERS                                                                    \
  uint32_t columns, uint32_t rows, uint32_t depth, uint32_t rowBands, uint32_t bandColumns, \
      uint32_t rounds
#define BANDS \
  Bands { columns, rows, depth, rowBands, bandColumns, rounds }
