// The algorithms "bitonic", "hybrid" and "packed". They differ in what they feed the network.
#pragma once

#include "hardware_sort.h"
#include "loader.h"
#include "network.h"

namespace vector_ops::sorting {

// A network moves equal keys past each other, so padding needs a key of its own, below -inf's.
__aicore__ inline void MakeKeysWithPadding(const LocalTensor<int32_t>& keys,
                                           const LocalTensor<float>& scores,
                                           const LocalTensor<int32_t>& spare,
                                           const LocalTensor<int32_t>& otherSpare,
                                           const Tile& tile) {
  MakeKeys(keys, scores, false, spare, otherSpare, tile.count);
  FillPadding(keys, kPaddingKey, tile);
}

// The whole network, on keys with their positions beside them.
class BitonicSorter {
 public:
  __aicore__ inline BitonicSorter(const Scratch& scratch, const SortTiling& tiling)
      : scratch_(scratch), network_(scratch, tiling) {}

  template <typename T>
  __aicore__ inline SortedPlanes Sort(const Loaded<T>& loaded, const Tile& tile) {
    NetworkData data = InPlanes(scratch_, tile);
    MakeKeysWithPadding(data.keys, loaded.scores, data.nextKeys, data.nextPositions, tile);
    AscendC::CreateVecIndex(data.positions, 0, tile.count);
    network_.Run(data, 1);
    return network_.Collect(data, loaded.scores, tile);
  }

 private:
  const Scratch& scratch_;
  Network<true> network_;
};

// The sorting instructions stand in for the phases up to `block` elements.
class HybridSorter {
 public:
  __aicore__ inline HybridSorter(const Scratch& scratch, const SortTiling& tiling)
      : scratch_(scratch), tiling_(tiling), network_(scratch, tiling) {}

  template <typename T>
  __aicore__ inline SortedPlanes Sort(const Loaded<T>& loaded, const Tile& tile) {
    const uint32_t block = tiling_.block;
    AscendC::CreateVecIndex(scratch_.Plane(2), 0, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    const SortedRecords blocks =
        HardwareSort(scratch_, loaded.scores, scratch_.Plane(2), tile.count, block, block);

    const LocalTensor<int32_t> records = blocks.records.ReinterpretCast<int32_t>();
    const LocalTensor<int32_t> spare = blocks.spare.ReinterpretCast<int32_t>();
    NetworkData data{spare, spare[tiling_.tile], records, records[tiling_.tile], tile.count};
    ListRecords(data.keys, tile.count);
    AscendC::Gather(data.positions, records, data.keys.ReinterpretCast<uint32_t>(), sizeof(float),
                    tile.count);
    AscendC::PipeBarrier<PIPE_V>();

    // The keys are made in the order of the tile, and then follow the positions.
    MakeKeysWithPadding(data.nextKeys, loaded.scores, data.keys, data.nextPositions, tile);
    AscendC::Muls(data.nextPositions, data.positions, int32_t{sizeof(int32_t)}, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Gather(data.keys, data.nextKeys, data.nextPositions.ReinterpretCast<uint32_t>(), 0,
                    tile.count);
    network_.Run(data, block);
    return network_.Collect(data, loaded.scores, tile);
  }

 private:
  // The records' byte offsets. Every other block of a segment is backwards, to make it ascend.
  __aicore__ inline void ListRecords(const LocalTensor<int32_t>& offsets, uint32_t count) const {
    const int32_t block = tiling_.block;
    const int32_t period = tiling_.block < tiling_.pitch ? 2 * block : block;
    AscendC::CreateVecIndex(offsets, 0, block);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Muls(offsets, offsets, int32_t{kRecordBytes}, block);
    if (period > block) {
      AscendC::PipeBarrier<PIPE_V>();
      AscendC::Muls(offsets[block], offsets, -1, block);
      AscendC::PipeBarrier<PIPE_V>();
      AscendC::Adds(offsets[block], offsets[block], (period - 1) * int32_t{kRecordBytes}, block);
    }
    ExtendTable(offsets, period, count, period * kRecordBytes);
  }

  const Scratch& scratch_;
  const SortTiling& tiling_;
  Network<true> network_;
};

// A 16-bit key and its position share a word, so a stage is only Max and Min. The word is
// key * 65536 - position: among equal keys the earliest is greatest, and padding is least.
class PackedSorter {
 public:
  __aicore__ inline PackedSorter(const Scratch& scratch, const SortTiling& tiling)
      : scratch_(scratch), ascending_(tiling.ascending), network_(scratch, tiling) {}

  template <typename T>
  __aicore__ inline SortedPlanes Sort(const Loaded<T>& loaded, const Tile& tile) {
    constexpr int32_t kPositionBits = 16;
    NetworkData data = InPlanes(scratch_, tile);
    const LocalTensor<int16_t> shortKeys = data.keys.ReinterpretCast<int16_t>();
    MakeKeys(shortKeys, loaded.values, ascending_, data.nextKeys.ReinterpretCast<int16_t>(),
             data.nextPositions.ReinterpretCast<int16_t>(), tile.count);

    // A2 and A3 widen an int16_t only by way of float.
    const LocalTensor<float> wideKeys = data.nextKeys.ReinterpretCast<float>();
    AscendC::Cast(wideKeys, shortKeys, AscendC::RoundMode::CAST_NONE, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Cast(data.keys, wideKeys, AscendC::RoundMode::CAST_RINT, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Muls(data.keys, data.keys, 1 << kPositionBits, tile.count);
    AscendC::CreateVecIndex(data.positions, 0, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Sub(data.keys, data.keys, data.positions, tile.count);

    network_.Run(data, 1);
    AscendC::Muls(data.positions, data.keys, -1, tile.count);
    AscendC::PipeBarrier<PIPE_V>();
    KeepLowBits(data.positions.ReinterpretCast<uint32_t>(), kPositionBits, tile.count);
    return network_.Collect(data, loaded.scores, tile);
  }

 private:
  const Scratch& scratch_;
  bool ascending_;
  Network<false> network_;
};

}  // namespace vector_ops::sorting
