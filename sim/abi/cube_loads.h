// LoadData and Fill. Every number is as the kernel gave it, unnarrowed. A kernel that calls into
// namespace cube is taken to need the cube cores.
#pragma once

#include <cstdint>

#include "sim/abi/copies.h"

namespace ascsim::abi::cube {

// As abi::refuse_unmodelled, for a call that only a cube core could run.
void refuse_unmodelled(const char* what, Site site);

// The tensor that an intrinsic's pointer stands for. Such a pointer is an offset in its memory.
LocalRef tensor_at(const char* call, Space space, const volatile void* pointer, Site site);

// A LoadData2DParams, or either of the LoadData2dTransposeParams.
struct FractalSeries {
  std::int64_t start = 0;
  std::int64_t repeats = 0;
  std::int64_t source_stride = 0;
  std::int64_t destination_gap = 0;
  bool descends = false;
  bool transposes = false;
};
void load(const LocalRef& to, const LocalRef& from, const FractalSeries& series, Site site);
void load(const LocalRef& to, const GmRef& from, const FractalSeries& series, Site site);

// Between the fractals of one square.
struct SquareGaps {
  std::int64_t destination = 0;
  std::int64_t source = 0;
  bool second_version = false;  // the series then counts fractals, and not squares
};
void load_squares(const LocalRef& to, const LocalRef& from, const FractalSeries& series,
                  const SquareGaps& gaps, Site site);

// A LoadData2DParamsV2. Everything counts fractals.
struct FractalBlock {
  std::int64_t first_row = 0;
  std::int64_t first_column = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t source_stride = 0;
  std::int64_t destination_stride = 0;
  bool transposes = false;
};
void load(const LocalRef& to, const LocalRef& from, const FractalBlock& block, Site site);
void load(const LocalRef& to, const GmRef& from, const FractalBlock& block, Site site);

// The image that the 3D form reads. With a filter of one pixel, each pixel is a row of a matrix.
struct FeatureMap {
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::uint8_t pads[4] = {};  // left, right, top, bottom
};
// The part of that matrix to load, in elements.
struct ImageWindow {
  std::int64_t channels = 0;
  std::int64_t first_row = 0;
  std::int64_t first_column = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t filter_pixels = 1;
  bool is_strided = false;
  bool transposes = false;
  bool uses_right_map = false;
};
struct ImageRepeats {
  std::int64_t stride = 0;  // in fractals
  std::int64_t count = 1;
  bool along_columns = false;
  std::int64_t destination_stride = 0;  // the 3510's, in fractals
};
// `map` and `padding` are null unless the call sets their registers itself.
void load_image(const char* call, const LocalRef& to, const LocalRef& from,
                const ImageWindow& window, const FeatureMap* map, const std::uint64_t* padding,
                Site site);
void set_feature_map(const FeatureMap& map, bool right, Site site);
void set_image_padding(std::uint64_t element, Site site);
void set_image_repeats(const char* call, const ImageRepeats& repeats, Site site);
void set_image_boundary(std::int64_t bytes, Site site);

// The length and the gap count blocks in L1, and fractals in L0A and L0B.
void fill(const char* call, const LocalRef& to, const Bursts& bursts, std::uint64_t element,
          Site site);

// From L1 to the UB of one of the group's vector cores.
void copy_to_ub(const LocalRef& to, const LocalRef& from, const Bursts& bursts, int sub_block,
                Site site);

}  // namespace ascsim::abi::cube
