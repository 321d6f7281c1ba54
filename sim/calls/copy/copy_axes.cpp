// Copies over several axes: NDDMA, and slices.
#include <fmt/core.h>

#include <cstring>
#include <span>

#include "sim/abi/copies.h"
#include "sim/calls/copy/transfer.h"
#include "sim/calls/cube/operands.h"
#include "sim/calls/type_check.h"
#include "sim/calls/type_sets.h"

namespace ascsim::abi {
namespace {

constexpr std::int64_t kMaxSliceRank = 8;

// Calls visit(index) for every index below `sizes`, with axis 0 changing fastest.
template <class Visit>
void for_each_index(std::span<const std::int64_t> sizes, Visit visit) {
  if (std::ranges::find(sizes, 0) != sizes.end()) return;
  std::array<std::int64_t, kMaxSliceRank> index{};
  for (std::size_t axis = 0; axis <= sizes.size();) {
    visit(index);
    for (axis = 0; axis < sizes.size() && ++index[axis] == sizes[axis]; ++axis) index[axis] = 0;
    if (axis == sizes.size()) return;
  }
}

// Writes the pad value over a run of elements, as part of the instruction under way.
void pad_elements(Operation& op, const LocalRef& to, Steps steps, std::uint64_t value) {
  if (steps.count == 0) return;
  const int size = size_of(to.type);
  std::byte* data = op.write("dst", to, {0, size, steps}, size);
  for (std::int64_t i = 0; i < steps.count; ++i) std::memcpy(data + i * steps.stride, &value, size);
}

// Where the pieces of a slice lie along one axis, in elements.
struct SlicePieces {
  std::int64_t count;
  std::int64_t step;
};

SlicePieces pieces_of(const Operation& op, const Slice& slice, std::int64_t piece) {
  const std::int64_t span = std::int64_t{slice.endIndex} - slice.startIndex + 1;
  const std::int64_t step = piece + slice.stride;
  if (piece == 0 || span < piece || (span + slice.stride) % step != 0 ||
      slice.endIndex > slice.shapeValue) {
    op.stop(FindingKind::invalid_argument,
            fmt::format("DataCopy: the slice {}..{} of {} is not a whole number of pieces of {} "
                        "elements, {} apart",
                        slice.startIndex, slice.endIndex, slice.shapeValue, piece, slice.stride));
  }
  return {(span + slice.stride) / step, step};
}

}  // namespace

void copy_axes(const LocalRef& to, const GmRef& from, const CopyAxis* axes, int rank,
               bool pad_nearest, std::uint64_t pad_value, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    require_own_memory(op, Space::ub);
    ascsim::cube::require_space(op, "dst", to, {Space::ub});
    op.require(Arch::dav_3510, "DataCopy with NdDmaParams");
    op.approximate("DataCopy (NDDMA)");
    const int size = size_of(to.type);
    if (size == 8 && (pad_nearest || pad_value != 0)) {
      op.stop(FindingKind::unsupported, "DataCopy: NDDMA pads a 64-bit type with zeros only");
    }
    std::vector<std::int64_t> padded_sizes;
    std::int64_t elements = 1;
    for (const CopyAxis& axis : std::span(axes, op.in_range("dim", rank, 1, 5))) {
      op.in_range("loopSrcStride", axis.source_stride, 0, (std::int64_t{1} << 40) - 1);
      op.in_range("loopDstStride", axis.destination_stride, 0, (1 << 20) - 1);
      if (op.in_range("loopSize", axis.size, 0, (1 << 20) - 1) == 0) return op.issue_scalar();
      padded_sizes.push_back(op.in_range("loopLpSize", axis.left, 0, 255) + axis.size +
                             op.in_range("loopRpSize", axis.right, 0, 255));
      elements = op.in_range("the element count", elements * padded_sizes.back(), 0,
                             op.core.ub().size() / size);
    }
    op.on(Pipe::mte2);
    op.write("dst", to, {});

    const CopyAxis& row = axes[0];
    const std::int64_t pitch = row.destination_stride * size;
    BurstShape shape{.gm_alignment = size, .local_alignment = size};
    const auto move = [&](const LocalRef& ub, const GmRef& gm, std::int64_t count,
                          std::int64_t step) {
      if (count == 0) return;
      const bool packed = step == size && pitch == size;
      shape.count = packed ? 1 : count;
      shape.bytes = packed ? count * size : size;
      shape.gm_stride = step;
      shape.local_stride = pitch;
      transfer_in(op, ub, gm, shape);
      shape.continued = true;
    };
    // Constant padding goes first, so that the records that follow cover it.
    for (const bool is_padding_pass : {true, false}) {
      for_each_index(std::span(padded_sizes).subspan(1), [&](const auto& index) {
        LocalRef ub = to;
        GmRef gm = from;
        bool inside = true;
        for (int axis = 1; axis < rank; ++axis) {
          const std::int64_t at = index[axis - 1] - axes[axis].left;
          const std::int64_t nearest = std::clamp<std::int64_t>(at, 0, axes[axis].size - 1);
          inside &= at == nearest;
          ub = ub.advanced(index[axis - 1] * axes[axis].destination_stride * size);
          gm = gm.advanced(nearest * axes[axis].source_stride * size);
        }
        const LocalRef after = ub.advanced((row.left + row.size) * pitch);
        const std::int64_t step = row.source_stride * size;
        if (is_padding_pass && !pad_nearest) {
          pad_elements(op, ub, {inside ? row.left : row.left + row.size, pitch}, pad_value);
          pad_elements(op, after, {row.right, pitch}, pad_value);
        } else if (!is_padding_pass && (inside || pad_nearest)) {
          move(ub.advanced(row.left * pitch), gm, row.size, step);
          if (!pad_nearest) return;
          move(ub, gm, row.left, 0);
          move(after, gm.advanced((row.size - 1) * step), row.right, 0);
        }
      });
    }
  });
}

void copy_slices(const LocalRef& ub, const GmRef& gm, bool to_ub, const Slice* to,
                 const Slice* from, std::int64_t rank, Site site) {
  perform("DataCopy", site, [&](Operation& op) {
    require_own_memory(op, Space::ub);
    ascsim::cube::require_space(op, to_ub ? "dst" : "src", ub, {Space::ub});
    op.approximate("DataCopy (slices)");
    op.in_range("dimValue", rank, 1, kMaxSliceRank);
    const int size = size_of(ub.type);
    if (size == 8 && op.arch() == Arch::dav_2201) {
      warn_of_type(op, ub.type, type_sets::kWords | type_sets::kInt8, "in slices");
    }
    const Slice* sides[] = {to_ub ? to : from, to_ub ? from : to};  // UB, GM
    std::vector<std::int64_t> counts;
    std::int64_t starts[2] = {};
    std::int64_t steps[2][kMaxSliceRank];
    std::int64_t pitches[2] = {size, size};
    for (int axis = 0; axis < rank; ++axis) {
      for (int side = 0; side < 2; ++side) {
        const Slice& slice = sides[side][axis];
        const std::int64_t blocks = axis == 0 ? from[0].burstLen : 1;
        op.in_range("burstLen", slice.burstLen, blocks, blocks);
        const SlicePieces pieces =
            pieces_of(op, slice, axis == 0 ? blocks * kBlockBytes / size : 1);
        if (side == 0) counts.push_back(pieces.count);
        op.in_range("the number of pieces in GM", pieces.count, counts.back(), counts.back());
        starts[side] += slice.startIndex * pitches[side];
        steps[side][axis] = pieces.step * pitches[side];
        pitches[side] = op.in_range("the shape's size in bytes", pitches[side] * slice.shapeValue,
                                    0, kMaxGmBytes);
      }
    }
    BurstShape shape{counts[0], from[0].burstLen * kBlockBytes, steps[1][0], steps[0][0]};
    for_each_index(std::span(counts).subspan(1), [&](const auto& index) {
      std::int64_t offsets[] = {starts[0], starts[1]};
      for (int axis = 1; axis < rank; ++axis) {
        for (int side = 0; side < 2; ++side) offsets[side] += index[axis - 1] * steps[side][axis];
      }
      if (to_ub) {
        transfer_in(op, ub.advanced(offsets[0]), gm.advanced(offsets[1]), shape);
      } else {
        transfer_out(op, gm.advanced(offsets[1]), ub.advanced(offsets[0]), shape);
      }
    });
  });
}

}  // namespace ascsim::abi
