// Moves one base block from L1 to L0A or L0B, in the layout that Mmad reads there.
#pragma once

#include "sim/ascendc/matmul/cube/panels.h"

namespace ascsim::matmul_api {

template <class T>
class BlockLoad {
 public:
  // `outer` and `depth` are the block's size.
  BlockLoad(const abi::LocalRef& to, const BlockInL1& from, OperandForm form, int64_t outer,
            int64_t depth, Site site)
      : to_(to),
        from_(from),
        form_(form),
        outer_(round_up(outer, form.outer_unit())),
        depth_(round_up(depth, form.depth_unit())),
        site_(site) {}

  void to_l0a() const {
    if constexpr (__NPU_ARCH__ != 2201) {
      as_rectangle();
    } else if (form_.depth_is_rows && form_.bits <= 8) {
      by_squares_to_l0a();
    } else {
      as_image(form_.depth_is_rows);
    }
  }

  void to_l0b() const {
    if constexpr (__NPU_ARCH__ != 2201) {
      as_rectangle();
    } else if (!form_.depth_is_rows) {
      by_fractals();
    } else if (form_.bits <= 8) {
      by_squares_to_l0b();
    } else {
      as_image(/*transposes=*/false);  // which towards L0B it always does
    }
  }

 private:
  int64_t rows() const { return form_.depth_is_rows ? depth_ : outer_; }
  int64_t columns() const { return form_.depth_is_rows ? outer_ : depth_; }

  LocalTensor<T> destination(int64_t fractal = 0) const {
    return LocalTensor<T>(to_.advanced(fractal * kFractalBytes));
  }
  // The row counts from the matrix's start, and the column from the block's.
  LocalTensor<T> source(int64_t row, int64_t column = 0) const {
    const int64_t fractal_column = (from_.column + column) / form_.c0();
    return LocalTensor<T>(
        from_.matrix.advanced((fractal_column * from_.pitch + row) * kBlockBytes));
  }

  // The 950 moves any rectangle of fractals in one call.
  void as_rectangle() const {
    AscendC::LoadData2DParamsV2 params;
    params.mStartPosition = 0;
    params.kStartPosition = 0;
    params.mStep = rows() / kFractalRows;
    params.kStep = columns() / form_.c0();
    params.srcStride = from_.pitch / kFractalRows;
    params.dstStride = outer_ / kFractalRows;
    params.ifTranspose = form_.depth_is_rows;
    AscendC::LoadData(destination(), source(from_.row), params, site_);
  }

  // An NZ matrix is an image of one line, whose channels are its columns.
  void as_image(bool transposes) const {
    AscendC::LoadData3DParamsV2<T> params;
    params.l1H = 1;
    params.l1W = from_.pitch;
    params.channelSize = params.kExtension = columns();
    params.mExtension = rows();
    params.mStartPt = from_.row;
    params.enTranspose = transposes;
    AscendC::LoadData(destination(), source(0), params, site_);
  }

  // The NZ form of a transposed B is the form that L0B wants.
  void by_fractals() const {
    const int64_t columns_at_once = from_.pitch == outer_ ? depth_ : form_.c0();
    for (int64_t column = 0; column < depth_; column += columns_at_once) {
      AscendC::LoadData2DParams params;
      params.repeatTimes = form_.bytes(outer_ * columns_at_once) / kFractalBytes;
      params.srcStride = 1;
      AscendC::LoadData(destination(form_.bytes(outer_ * column) / kFractalBytes),
                        source(from_.row, column), params, site_);
    }
  }

  // Each call transposes one column of squares.
  void by_squares(int64_t column, int64_t first_fractal, int64_t square_pitch,
                  int64_t fractal_pitch) const {
    AscendC::LoadData2dTransposeParams params;
    params.repeatTimes = depth_ / form_.square();
    params.srcStride = 1;
    params.dstGap = square_pitch - 1;
    params.dstFracGap = fractal_pitch - 1;
    AscendC::LoadDataWithTranspose(destination(first_fractal), source(from_.row, column), params,
                                   site_);
  }
  void by_squares_to_l0a() const {
    const int64_t pitch = depth_ / form_.c0();
    for (int64_t column = 0; column < outer_; column += form_.square()) {
      by_squares(column, column / kFractalRows * pitch, 1, pitch);
    }
  }
  void by_squares_to_l0b() const {
    for (int64_t column = 0; column < outer_; column += form_.square()) {
      by_squares(column, column / kFractalRows, outer_ / kFractalRows, 1);
    }
  }

  abi::LocalRef to_;
  BlockInL1 from_;
  OperandForm form_;
  int64_t outer_;  // with padding
  int64_t depth_;
  Site site_;
};

}  // namespace ascsim::matmul_api
