// Brings A and B from GM into L1, a panel at a time, and keeps the panels for as long as they fit.
#pragma once

#include "sim/ascendc/matmul/cube/workbench.h"

namespace ascsim::matmul_api {

// The size of a factor's panels, in base blocks, and how many of them L1 holds.
struct PanelShape {
  PanelShape(const Request& request, const Factor& factor) {
    if (factor.source.in_l1) return;
    if (request.loads_panels && factor.copy_in == nullptr) {
      // A block can start only at the edge of a fractal.
      if (factor.base % factor.form.outer_unit() == 0) outer = factor.caching.outer_step;
      if (request.base_depth % factor.form.depth_unit() == 0) depth = factor.caching.depth_step;
    }
    bytes = factor.form.block_bytes(outer * factor.base, depth * request.base_depth);
    count = std::clamp<int64_t>(factor.caching.blocks / (outer * depth), 1, PanelRing::kMostSlots);
  }

  int64_t outer = 1;
  int64_t depth = 1;
  int64_t bytes = 0;
  int count = 0;
};

// A base block inside an NZ matrix of L1.
struct BlockInL1 {
  abi::LocalRef matrix;
  int64_t pitch = 0;  // the matrix's rows
  int64_t row = 0;
  int64_t column = 0;
};

template <class T>
class PanelFeed {
  // ND2NZ has no 4-bit form, so pairs move as bytes.
  using Unit = std::conditional_t<std::is_same_v<T, int4b_t>, int8_t, T>;

 public:
  PanelFeed(Workbench& bench, PanelRing& ring, const Request& request, const Factor& factor,
            bool is_a)
      : bench_(bench),
        ring_(ring),
        request_(request),
        factor_(factor),
        shape_(request, factor),
        depth_blocks_(ceil_div(request.depth, request.base_depth)),
        is_a_(is_a) {}

  // Starts the copy of the panel that holds this base block, unless L1 has it.
  void load(int64_t outer, int64_t depth) {
    if (factor_.source.in_l1 || depth % shape_.depth != 0) return;
    current_ = slot_for(outer - outer % shape_.outer, depth, /*spared=*/-1);
  }

  // Makes MTE1 wait for that copy.
  BlockInL1 await(int64_t outer, int64_t depth) {
    if (factor_.source.in_l1) return in(factor_.source.l1, factor_.pitch, outer, depth);
    const PanelRing::Slot& slot = ring_.slots[current_];
    bench_.l1_loaded.await(slot.loaded, request_.site);
    return in(memory_of(current_), pitch_of(slot), outer - slot.outer, depth - slot.depth);
  }

  // The MDL templates copy the next panel along K while they use this one.
  void prefetch(int64_t depth) {
    const int64_t next = depth + shape_.depth;
    if (!request_.loads_panels || ring_.count < 2 || factor_.source.in_l1) return;
    if (depth % shape_.depth == 0 && next < depth_blocks_) {
      slot_for(ring_.slots[current_].outer, next, /*spared=*/current_);
    }
  }

  bool ends_panel(int64_t depth) const {
    return !factor_.source.in_l1 && ((depth + 1) % shape_.depth == 0 || depth + 1 == depth_blocks_);
  }
  void release(Mark mark) { ring_.slots[current_].freed = mark; }

  const PanelShape& shape() const { return shape_; }

 private:
  // Of the panel in a slot, in elements, as the factor is stored.
  struct Area {
    int64_t row, column, rows, columns;
  };

  Area area_of(const PanelRing::Slot& slot) const {
    const int64_t outer = slot.outer * factor_.base;
    const int64_t depth = slot.depth * request_.base_depth;
    const int64_t outers = std::min(shape_.outer * factor_.base, factor_.outer - outer);
    const int64_t depths = std::min(shape_.depth * request_.base_depth, request_.depth - depth);
    if (factor_.form.depth_is_rows) return {depth, outer, depths, outers};
    return {outer, depth, outers, depths};
  }
  int64_t pitch_of(const PanelRing::Slot& slot) const {
    const OperandForm form = factor_.form;
    return round_up(area_of(slot).rows, form.depth_is_rows ? form.square() : kFractalRows);
  }
  abi::LocalRef memory_of(int slot) const {
    return bench_.l1.advanced(ring_.start + slot * ring_.slot_bytes);
  }
  BlockInL1 in(const abi::LocalRef& matrix, int64_t pitch, int64_t outer, int64_t depth) const {
    outer *= factor_.base;
    depth *= request_.base_depth;
    if (factor_.form.depth_is_rows) return {matrix, pitch, depth, outer};
    return {matrix, pitch, outer, depth};
  }

  int slot_for(int64_t outer, int64_t depth, int spared) {
    const int64_t matrix = factor_.source.gm.offset;
    for (int index = 0; index < ring_.count; ++index) {
      const PanelRing::Slot& slot = ring_.slots[index];
      if (slot.outer == outer && slot.depth == depth && slot.matrix == matrix) return index;
    }
    const int index = ring_.oldest != spared ? ring_.oldest : (spared + 1) % ring_.count;
    ring_.oldest = (index + 1) % ring_.count;
    PanelRing::Slot& slot = ring_.slots[index];
    slot = {matrix, outer, depth, 0, slot.freed};
    abi::matmul::work(abi::matmul::Work::load, request_.site);
    bench_.l1_freed.await(slot.freed, request_.site);
    if (factor_.copy_in != nullptr) {
      call_back(memory_of(index), slot);
    } else if (factor_.is_nz) {
      copy_fractals(LocalTensor<Unit>(memory_of(index)), pitch_of(slot), area_of(slot));
    } else {
      copy_rows(LocalTensor<Unit>(memory_of(index)), pitch_of(slot), area_of(slot));
    }
    slot.loaded = bench_.l1_loaded.mark(request_.site);
    return index;
  }

  void call_back(const abi::LocalRef& to, const PanelRing::Slot& slot) const {
    const int outers = factor_.outer_of(slot.outer);
    const int depths =
        std::min(request_.base_depth, request_.depth - slot.depth * request_.base_depth);
    factor_.copy_in(LocalTensor<int8_t>(to), GlobalTensor<int8_t>(factor_.source.gm).GetPhyAddr(),
                    is_a_ ? slot.outer : slot.depth, is_a_ ? slot.depth : slot.outer,
                    is_a_ ? outers : depths, is_a_ ? depths : outers, request_.callback_tiling,
                    request_.callback_data);
  }

  static int64_t units(int64_t elements) {
    return std::is_same_v<T, Unit> ? elements : ceil_div(elements, 2);
  }

  void copy_rows(const LocalTensor<Unit>& to, int64_t pitch, const Area& area) const {
    const int64_t from_pitch = units(factor_.pitch);
    const GlobalTensor<Unit> from =
        GlobalTensor<Unit>(factor_.source.gm)[area.row * from_pitch + units(area.column)];
    // A row that is too long for the stride field goes by itself.
    const bool fits = from_pitch <= UINT16_MAX;
    const int64_t rows = fits ? area.rows : 1;
    for (int64_t row = 0; row < area.rows; row += rows) {
      const AscendC::Nd2NzParams params(1, rows, units(area.columns), 0,
                                        fits ? from_pitch : units(area.columns), pitch, 1, 0);
      AscendC::DataCopy(to[row * kBlockBytes / sizeof(Unit)], from[row * from_pitch], params,
                        request_.site);
    }
  }

  void copy_fractals(const LocalTensor<Unit>& to, int64_t pitch, const Area& area) const {
    constexpr int64_t kRow = kBlockBytes / sizeof(Unit);
    const int64_t c0 = factor_.form.c0();
    const GlobalTensor<Unit> from =
        GlobalTensor<Unit>(factor_.source.gm)[(area.column / c0 * factor_.pitch + area.row) * kRow];
    const int64_t rows = round_up(area.rows, kFractalRows);
    const int64_t columns = ceil_div(area.columns, c0);
    const int64_t gap = factor_.pitch - rows;
    const int64_t count = gap <= UINT16_MAX ? columns : 1;
    for (int64_t column = 0; column < columns; column += count) {
      const AscendC::DataCopyParams params(count, rows, count > 1 ? gap : 0, pitch - rows);
      AscendC::DataCopy(to[column * pitch * kRow], from[column * factor_.pitch * kRow], params,
                        request_.site);
    }
  }

  Workbench& bench_;
  PanelRing& ring_;
  const Request& request_;
  const Factor& factor_;
  PanelShape shape_;
  int64_t depth_blocks_;
  bool is_a_;
  int current_ = 0;
};

}  // namespace ascsim::matmul_api
