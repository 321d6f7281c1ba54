// Moves the matrices of tl.dot from GM into L1, and its sums from L0C to GM.
#pragma once

#include "kernel_operator.h"
#include "sim/ascendc/triton/engine/tile.h"
#include "sim/isa/fractal.h"

namespace ascsim::triton {

// A view of L1 or L0C has a UB view's fields. Its axes are the columns of fractals, the fractals
// of a column, the rows of a fractal, and the elements of a row.
using Fractals = Ub;

template <class T>
inline constexpr int64_t kFractalColumns = 32 / sizeof(T);

inline int64_t rows_of(const Fractals& tile) { return tile.axes[1].size * tile.axes[2].size; }
inline int64_t columns_of(const Fractals& tile) { return tile.axes[0].size * tile.axes[3].size; }
// The rows from one column of fractals to the next.
inline int64_t pitch_of(const Fractals& tile) { return tile.axes[0].stride / tile.axes[2].stride; }

// As in UB, only the memory's own bounds apply.
template <class T>
AscendC::LocalTensor<T> tensor_at(AscendC::TPosition position, Space space, int64_t address) {
  abi::LocalRef ref = in_ub(address, type_of<T>());
  ref.position = static_cast<uint8_t>(position);
  ref.space = space;
  return AscendC::LocalTensor<T>(ref);
}

template <class T>
AscendC::LocalTensor<T> in_l1(const Fractals& tile) {
  return tensor_at<T>(AscendC::TPosition::A1, Space::l1, tile.address)[tile.offset];
}

template <class T>
AscendC::LocalTensor<T> in_l0c(const Fractals& tile) {
  return tensor_at<T>(AscendC::TPosition::CO1, Space::l0c, tile.address)[tile.offset];
}

template <class T>
AscendC::GlobalTensor<T> global_tensor(const Gm& view) {
  return AscendC::GlobalTensor<T>(in_gm(view.base, bytes_of<T>(view.offset), type_of<T>()));
}

// The instruction has no stride within a row, so the vendor's routine would move other elements.
inline bool has_elements(const Gm& matrix, Site site) {
  if (matrix.axes[1].size > 1 && matrix.axes[1].stride != 1) {
    abi::not_modelled("tl.dot with a matrix whose rows are not contiguous in GM", site);
  }
  return matrix.axes[0].size > 0 && matrix.axes[1].size > 0;
}

// A bias is one row, which stays contiguous.
template <class T, bool is_bias>
ASCSIM_ROUTINE void load_fractals(const Gm& from, const Fractals& to, ASCSIM_SITE) {
  if (!has_elements(from, site)) return;
  const auto [rows, stride] = from.axes[0];
  const int64_t pitch = is_bias ? 1 : pitch_of(to);
  // A stride that its field cannot hold takes an instruction for each row.
  const bool fits = stride > 0 && stride <= UINT16_MAX;
  const int64_t step = fits ? rows : 1;
  for (int64_t row = 0; row < rows; row += step) {
    const AscendC::Nd2NzParams shape(1, step, from.axes[1].size, 0, fits ? stride : 1, pitch, 1, 1);
    AscendC::DataCopy(in_l1<T>(to)[row * kFractalColumns<T>], global_tensor<T>(from)[row * stride],
                      shape, site);
  }
}

// A bias of one axis, in whole blocks.
template <class T>
ASCSIM_ROUTINE void load_row(const Gm& from, const Fractals& to, int64_t /*pad_mode*/,
                             ASCSIM_SITE) {
  const auto [count, stride] = from.axes[0];
  if (stride != 1) abi::not_modelled("tl.dot with a bias that is not contiguous in GM", site);
  if (count == 0) return;
  const AscendC::DataCopyParams row(1, ceil_div(count, kFractalColumns<T>), 0, 0);
  AscendC::DataCopy(in_l1<T>(to), global_tensor<T>(from), row, site);
}

template <class T>
ASCSIM_ROUTINE void fill_l1(T value, const Fractals& to, ASCSIM_SITE) {
  using Word = std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>;
  const auto word = static_cast<Word>(element_bits(value) * (sizeof(T) == 1 ? 0x101 : 1));
  const int64_t blocks = ceil_div(to.axes[0].size, kFractalColumns<T>);
  AscendC::Fill(in_l1<T>(to).template ReinterpretCast<Word>(),
                AscendC::InitConstValueParams<Word>(1, blocks, 0, word), site);
}

inline void refuse_unit_flag(int64_t mode, Site site) {
  if (mode != 0) abi::not_modelled("Triton's option unit_flag", site);
}

// The types say how the sums are converted.
template <class Sum, class T>
ASCSIM_ROUTINE void store_sums(const Fractals& from, const Gm& to, int64_t /*conversion*/,
                               int64_t relu, bool /*splits_channels*/, int64_t unit_flag,
                               ASCSIM_SITE) {
  refuse_unit_flag(unit_flag, site);
  if (!has_elements(to, site)) return;
  constexpr QuantMode_t kMode = std::is_same_v<T, Sum>    ? NoQuant
                                : std::is_same_v<T, half> ? F322F16
                                                          : F322BF16;
  const AscendC::FixpipeParamsV220 shape(to.axes[1].size, to.axes[0].size, pitch_of(from),
                                         to.axes[0].stride, relu != 0, kMode);
  AscendC::Fixpipe(global_tensor<T>(to), in_l0c<Sum>(from), shape, site);
}

}  // namespace ascsim::triton
