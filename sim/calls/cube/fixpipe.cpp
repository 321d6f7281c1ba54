// Fixpipe, and DataCopy from L0C.
#include <cstring>

#include "sim/calls/copy/transfer.h"
#include "sim/calls/cube/fixpipe_rules.h"
#include "sim/calls/cube/sum_layout.h"
#include "sim/calls/cube/unit_flags.h"
#include "sim/exec/partner_memory.h"

namespace ascsim::abi::cube {
namespace {

using namespace ascsim::cube;

// One matrix on its way out of L0C.
class SumMove {
 public:
  // `scales` is empty, or starts with the word for the block's first column.
  SumMove(Operation& op, const LocalRef& from, const SumBlock& block, DataType result,
          std::span<const ScaleWord> scales)
      : op_(op),
        from_(from),
        block_(block),
        conversion_(conversion_of(op, block, result, from.type)),
        scales_(scales),
        size_(size_of(result)),
        layout_(block, size_) {}

  static Footprint sums_of(const SumBlock& block, std::int64_t address) {
    return merged({address,
                   ((block.m - 1) * block.source_row_stride + 1) * kSumRowBytes,
                   {ceil_div(block.n, kFractalRows), block.source_stride * kSumRowBytes}});
  }

  Transfer to_gm(const GmRef& to) {
    const bool is_fractal = block_.layout == AscendC::CO2Layout::NZ;
    const GmStore store(op_, to.type, block_.m * block_.n * size_, is_fractal ? kBlockBytes : 1);
    read_sums();
    std::optional<GmOperand> gm;
    layout_.for_each_footprint([&](const Footprint& bursts) { gm = store.declare(to, bursts); });
    describe(gm->address(), store.is_atomic());
    for_each_burst([&](std::int64_t offset, const std::byte* data, std::int64_t bytes) {
      store.write(*gm, offset, data, bytes);
    });
    return {.gm_address = gm->address(),
            .gm_stride = layout_.stride(),
            .burst_bytes = static_cast<std::uint32_t>(layout_.bytes_of(0)),
            .bursts = static_cast<std::uint32_t>(layout_.bursts()),
            .hint = static_cast<CacheHint>(to.write_hint),
            .atomic = store.is_atomic(),
            .local = Space::l0c};
  }

  void to_local(const LocalRef& to) {
    read_sums();
    std::byte* destination = nullptr;
    layout_.for_each_footprint(
        [&](const Footprint& bursts) { destination = op_.write("dst", to, merged(bursts)); });
    describe(address_of(to), false);
    for_each_burst([&](std::int64_t offset, const std::byte* data, std::int64_t bytes) {
      std::memcpy(destination + offset, data, bytes);
    });
  }

 private:
  void read_sums() { sums_ = op_.read("src", from_, sums_of(block_, 0), kSumRowBytes); }

  std::int64_t offset_of_sum(std::int64_t row, std::int64_t column) const {
    return (column / kFractalRows * block_.source_stride + row * block_.source_row_stride) *
               kSumRowBytes +
           column % kFractalRows * kSumBytes;
  }

  void describe(std::int64_t to, bool is_atomic) {
    op_.flow([&](Flow& flow) {
      const std::int64_t from = address_of(from_);
      for (std::int64_t column = 0; column < block_.n; column += layout_.run()) {
        const std::int64_t count = std::min(layout_.run(), block_.n - column);
        if (flow.can_skip({from + offset_of_sum(0, column),
                           from + offset_of_sum(block_.m - 1, column) + count * kSumBytes})) {
          continue;
        }
        for (std::int64_t row = 0; row < block_.m; ++row) {
          const auto [burst, byte] = layout_.place_of(row, column);
          flow.lanes({to + burst * layout_.stride() + byte, 8 * size_},
                     {{from + offset_of_sum(row, column), 8 * kSumBytes}}, count);
        }
      }
      for (std::int64_t burst = 0; is_atomic && burst < layout_.bursts(); ++burst) {
        const std::int64_t target = to + burst * layout_.stride();
        flow.copy(target, target, layout_.bytes_of(burst));
      }
    });
  }

  // The results, with no gaps between their bursts.
  void pack_results(std::byte* packed) const {
    static thread_local std::vector<std::byte> converted;
    const std::int64_t rows = (block_.m - 1) * block_.source_row_stride + 1;
    const std::int64_t pitch = block_.source_row_stride * kFractalRows * size_;
    converted.resize(rows * kFractalRows * size_);
    const std::int64_t burst_bytes = layout_.bytes_of(0);
    const auto packed_at = [&](std::int64_t row, std::int64_t column) {
      const auto [burst, byte] = layout_.place_of(row, column);
      return packed + burst * burst_bytes + byte;
    };
    for (std::int64_t first = 0; first < block_.n; first += kFractalRows) {
      convert_sums(converted.data(), sums_ + offset_of_sum(0, first), rows,
                   scales_.empty() ? nullptr : &scales_[first], conversion_);
      const std::int64_t columns = std::min(kFractalRows, block_.n - first);
      if (layout_.run() == 1) {
        ascsim::transpose(packed_at(0, first), burst_bytes, converted.data(), pitch, block_.m,
                          columns, 8 * size_);
        continue;
      }
      for (std::int64_t column = 0; column < columns; column += layout_.run()) {
        const std::int64_t bytes = std::min(layout_.run(), columns - column) * size_;
        for (std::int64_t row = 0; row < block_.m; ++row) {
          std::memcpy(packed_at(row, first + column), &converted[row * pitch + column * size_],
                      bytes);
        }
      }
    }
  }

  // Calls store(offset, data, bytes). Without values, the results are what unwritten memory holds.
  template <class Store>
  void for_each_burst(Store store) const {
    static thread_local std::vector<std::byte> packed;
    const std::int64_t burst_bytes = layout_.bytes_of(0);
    const bool has_values = op_.core.launch().options.values;
    if (has_values) {
      packed.resize(layout_.bursts() * burst_bytes);
      pack_results(packed.data());
    } else {
      packed.assign(burst_bytes, std::byte{kUninitByte});
    }
    for (std::int64_t burst = 0; burst < layout_.bursts(); ++burst) {
      store(burst * layout_.stride(), &packed[has_values ? burst * burst_bytes : 0],
            layout_.bytes_of(burst));
    }
  }

  Operation& op_;
  LocalRef from_;
  SumBlock block_;
  SumConversion conversion_;
  std::span<const ScaleWord> scales_;
  int size_;
  SumLayout layout_;
  const std::byte* sums_ = nullptr;
};

void move_matrix(Operation& op, const GmRef& to, const LocalRef& from, const SumBlock& block,
                 std::span<const ScaleWord> scales, FixpipeOp& record) {
  const bool continued = record.gm.continued;
  record.gm = SumMove(op, from, block, to.type, scales).to_gm(to);
  record.gm.continued = continued;
}

void move_matrix(Operation& op, const LocalRef& to, LocalRef from, SumBlock block,
                 std::span<const ScaleWord> scales, FixpipeOp& record) {
  if (to.space == Space::l1) return SumMove(op, from, block, to.type, scales).to_local(to);
  const auto send_to = [&](std::int64_t sub_block) {
    const PartnerMemory ub(op, Space::ub, static_cast<int>(sub_block));
    SumMove(op, from, block, to.type, scales).to_local(to);
  };
  if (block.dual_destination == 0) return send_to(block.sub_block);
  record.to_both_vector_cores = true;
  const bool halves_rows = block.dual_destination == 1;
  (halves_rows ? block.m : block.n) /= 2;
  send_to(0);
  from = from.advanced((halves_rows ? block.m : block.n / kFractalRows * block.source_stride) *
                       kSumRowBytes);
  if (!halves_rows && !scales.empty()) scales = scales.subspan(block.n);
  send_to(1);
}

template <class Ref>
void move_matrices(Operation& op, const Ref& to, Space space, const LocalRef& from,
                   const SumBlock& given) {
  require_space(op, "src", from, {Space::l0c});
  const UnitFlag unit_flag = unit_flag_of(op, given.unit_flag);
  const SumBlock block = checked_block(op, given, space, to.type, from.type);
  if (block.m * block.n * block.matrices.count == 0) return op.issue_scalar();
  std::vector<ScaleWord> scales;
  // Scales in FB are an operand of the first matrix, so they follow its wait for the unit flags.
  if (!block.uses_registers) scales = fetch_scales(op, block, to.type);
  for (std::int64_t i = 0; i < block.matrices.count; ++i) {
    const LocalRef sums = from.advanced(i * block.matrices.source_stride * kSumRowBytes);
    pass_unit_flags(op, Pipe::fixpipe, unit_flag, SumMove::sums_of(block, sums.address));
    if (block.uses_registers) scales = fetch_scales(op, block, to.type);
    FixpipeOp record{.gm = {.continued = i > 0},
                     .source_offset = static_cast<std::uint32_t>(sums.address),
                     .m = static_cast<std::uint16_t>(block.m),
                     .n = static_cast<std::uint16_t>(block.n),
                     .to = space,
                     .result_type = to.type,
                     .unit_flag = unit_flag};
    move_matrix(op, to.advanced(i * block.matrices.destination_stride * size_of(to.type)), sums,
                block, scales, record);
    op.issue(record);
  }
}

const char* call_of(const SumBlock& block) { return block.uses_registers ? "DataCopy" : "Fixpipe"; }

}  // namespace

void move_sums(const GmRef& to, const LocalRef& from, const SumBlock& block, Site site) {
  perform(call_of(block), site, [&](Operation& op) {
    op.on(Pipe::fixpipe);
    move_matrices(op, to, Space::gm, from, block);
  });
}

void move_sums(const LocalRef& to, const LocalRef& from, const SumBlock& block, Site site) {
  perform(call_of(block), site, [&](Operation& op) {
    op.on(Pipe::fixpipe);
    if (block.uses_registers) require_space(op, "dst", to, {Space::l1});
    require_space(op, "dst", to, {Space::l1, Space::ub});
    move_matrices(op, to, to.space, from, block);
  });
}

void set_matrix_series(const MatrixSeries& matrices, Site site) {
  set_register("SetFixpipeNz2ndFlag", site, [&](const Operation& op, CubeState& state) {
    const bool on_2201 = op.arch() == Arch::dav_2201;
    state.matrices = {op.in_range("ndNum", matrices.count, 0, UINT16_MAX),
                      op.in_range("srcNdStride", matrices.source_stride, 0, UINT16_MAX) *
                          (on_2201 ? kFractalRows : 1),
                      on_2201
                          ? op.narrow<std::uint16_t>("dstNdStride", matrices.destination_stride)
                          : op.narrow<std::uint32_t>("dstNdStride", matrices.destination_stride)};
  });
}

void set_scale(std::uint64_t word, Site site) {
  set_register("SetFixpipePreQuantFlag", site,
               [&](const Operation& /*op*/, CubeState& state) { state.scale = word; });
}

void set_scales(const LocalRef* scales, bool clears_unit_flags, Site site) {
  set_register("SetFixPipeConfig", site, [&](const Operation& op, CubeState& state) {
    if (clears_unit_flags) clear_unit_flags(state);
    if (scales == nullptr || (clears_unit_flags && scales->space != Space::scale)) return;
    require_space(op, "quantPre", *scales, {Space::scale});
    state.scales = *scales;
  });
}

}  // namespace ascsim::abi::cube
