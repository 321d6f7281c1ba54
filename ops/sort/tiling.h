// What the host tells the kernels.
//
// A row is cut into segments that fit UB. The first launch sorts each segment. If a row is one
// segment, that is the result; otherwise the sorted segments go to GM as runs, which further
// launches merge four at a time.
#pragma once

#include <cstdint>

namespace vector_ops::sorting {

constexpr uint32_t kGroup = 32;  // elements that Sort32 sorts together
constexpr uint32_t kWays = 4;    // runs that MrgSort merges together
constexpr uint32_t kAllStages = UINT32_MAX;

// A record is what Sort32 and MrgSort work on: a float score, then its 32-bit index.
constexpr uint32_t kRecordWords = 2;
constexpr uint32_t kRecordBytes = 8;

struct SortTiling {
  int64_t rows;
  uint32_t n;
  uint32_t pieces;     // segments of a row
  uint32_t pitch;      // elements of a segment, with its padding: a multiple of kGroup
  uint32_t keep;       // elements that each segment yields
  uint32_t tile;       // elements in UB at a time
  uint32_t buffers;    // of each queue
  uint32_t ascending;  // 0 or 1

  // For the networks. They sort the first `width` elements of a segment, a power of two.
  uint32_t width;
  uint32_t block;       // elements that hybrid sorts in hardware
  uint32_t firstStage;  // a study can leave out the stages before this
  uint32_t endStage;    // and those from this on
};

struct MergeTiling {
  int64_t rows;
  uint32_t n;
  uint32_t k;
  uint32_t covered;     // columns that each incoming run was drawn from
  uint32_t rowRecords;  // from one row's runs to the next row's
  uint32_t parts;       // into which each merge is cut, for as many cores
  uint32_t tile;
  uint32_t buffers;
  uint32_t ascending;
};

}  // namespace vector_ops::sorting
