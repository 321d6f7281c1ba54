// Copies between GM and local memory, and within the latter. Every number is as the kernel gave it,
// unnarrowed.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"

namespace ascsim::abi {

struct Bursts {
  enum class Form : std::uint8_t {
    count,         // DataCopy(dst, src, count): `length` is in bytes, and rounds down
    blocks,        // DataCopy with DataCopyParams
    narrow_bytes,  // DataCopyPad with DataCopyParams
    bytes,         // DataCopyPad with DataCopyExtParams
    compact,       // the same in PaddingMode::Compact
  };

  Form form = Form::count;
  std::int64_t count = 1;
  std::int64_t length = 0;
  std::int64_t source_gap = 0;
  std::int64_t destination_gap = 0;
};

struct Padding {
  bool has_value = false;
  std::int64_t left = 0;  // elements
  std::int64_t right = 0;
  std::uint64_t value = 0;  // an element's bits
};

void copy(const LocalRef& to, const GmRef& from, const Bursts& bursts, const Padding& padding,
          Site site);
void copy(const GmRef& to, const LocalRef& from, const Bursts& bursts, Site site);
void copy(const LocalRef& to, const LocalRef& from, const Bursts& bursts, Site site);

void set_pad_value(std::uint64_t value, Site site);

// Two loops around each later copy in one direction. Strides are in bytes, start to start.
struct CopyLoop {
  std::int64_t count = 1;
  std::int64_t source_stride = 0;
  std::int64_t destination_stride = 0;
};
void set_copy_loops(const char* call, bool to_ub, CopyLoop inner, CopyLoop outer, Site site);

enum class AtomicCopy : std::uint8_t { add, max, min, unchanged, none };
void set_atomic(const char* call, AtomicCopy operation, DataType type, Site site);

// One axis of an NDDMA copy, in elements. Axis 0 is the innermost.
struct CopyAxis {
  std::int64_t size;
  std::int64_t source_stride;
  std::int64_t destination_stride;
  std::int64_t left;
  std::int64_t right;
};
void copy_axes(const LocalRef& to, const GmRef& from, const CopyAxis* axes, int rank,
               bool pad_nearest, std::uint64_t pad_value, Site site);

// A SliceInfo.
struct Slice {
  std::uint32_t startIndex = 0;
  std::uint32_t endIndex = 31;
  std::uint32_t stride = 0;
  std::uint32_t burstLen = 1;
  std::uint32_t shapeValue = 0;
};
void copy_slices(const LocalRef& ub, const GmRef& gm, bool to_ub, const Slice* to,
                 const Slice* from, std::int64_t rank, Site site);

// An Nd2NzParams or a Dn2NzParams. The two strides of the destination's matrix count blocks, and
// the others elements.
struct NdToNz {
  std::int64_t matrices = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t source_matrix_stride = 0;
  std::int64_t source_line_stride = 0;
  std::int64_t block_stride = 0;  // between the blocks of a row
  std::int64_t row_stride = 0;
  std::int64_t destination_matrix_stride = 0;
  bool by_columns = false;  // the lines of the source are columns, and not rows
};
// An Nz2NdParamsFull.
struct NzToNd {
  std::uint16_t ndNum = 1;
  std::uint16_t nValue = 0;
  std::uint16_t dValue = 0;
  std::uint16_t srcNdMatrixStride = 1;
  std::uint16_t srcNStride = 0;
  std::uint16_t dstDStride = 0;
  std::uint16_t dstNdMatrixStride = 1;
};
void copy_to_fractal(const LocalRef& to, const GmRef& from, const NdToNz& shape, Site site);
void copy_to_fractal(const LocalRef& to, const LocalRef& from, const NdToNz& shape, Site site);
void copy_from_fractal(const GmRef& to, const LocalRef& from, const NzToNd& shape, Site site);

}  // namespace ascsim::abi
