// Cuts the rows of a matrix into blocks, and places them in L1.
#include <cstring>
#include <numeric>

#include "sim/calls/cube/l1_copies.h"
#include "sim/exec/partner_memory.h"

namespace ascsim::cube {
namespace {

// The host would otherwise wait for each row, since the rows are far apart.
constexpr std::int64_t kRowsFetchedAhead = 8;
constexpr std::int64_t kHostLineBytes = 64;

class NzMatrix {
 public:
  NzMatrix(const abi::NdToNz& shape, DataType type)
      : shape_(shape),
        size_(size_of(type)),
        row_bytes_(shape.columns * size_),
        blocks_(ceil_div(row_bytes_, kBlockBytes)) {}

  std::int64_t bytes() const { return shape_.rows * blocks_ * kBlockBytes; }

  // Its pieces are the rows or the columns.
  Footprint source() const {
    const std::int64_t stride = shape_.source_line_stride * size_;
    return shape_.by_columns ? Footprint{0, shape_.rows * size_, {shape_.columns, stride}}
                             : Footprint{0, row_bytes_, {shape_.rows, stride}};
  }

  Footprint destination() const {
    return merged(
        {0, kBlockBytes, {shape_.rows, offset_of(1, 0)}, {blocks_, offset_of(0, kBlockBytes)}});
  }

  // `origin` is the address of the source, and `lines` holds it with this pitch.
  void write(Operation& op, const abi::LocalRef& to, std::int64_t origin, const std::byte* lines,
             std::int64_t pitch) const {
    check_overlap(op);
    const Footprint blocks = destination();
    std::byte* const l1 = op.write("dst", to, blocks);
    op.flow([&](Flow& flow) { describe(flow, address_of(to), origin); });
    if (!op.core.launch().options.values) {
      return blocks.for_each_range(
          [&](Range range) { std::memset(l1 + range.begin, kUninitByte, range.size()); });
    }
    if (!shape_.by_columns) return scatter(l1, lines, pitch);
    std::vector<std::byte> rows(shape_.rows * row_bytes_);
    if (size_ > 4) refuse_argument(op, "Dn2NzParams takes types of 8 to 32 bits");
    transpose(rows.data(), row_bytes_, lines, pitch, shape_.columns, shape_.rows, 8 * size_);
    scatter(l1, rows.data(), row_bytes_);
  }

 private:
  std::int64_t offset_of(std::int64_t row, std::int64_t byte) const {
    return (row * shape_.row_stride + byte / kBlockBytes * shape_.block_stride) * kBlockBytes +
           byte % kBlockBytes;
  }

  void check_overlap(const Operation& op) const {
    const std::int64_t common = std::gcd(shape_.row_stride, shape_.block_stride);
    if (common == 0 || shape_.row_stride / common >= blocks_ ||
        shape_.block_stride / common >= shape_.rows) {
      return;
    }
    op.report(FindingKind::operand_overlap, [] {
      return "DataCopy writes two blocks of the matrix to one place in L1; with a dstNzNStride of "
             "1, dstNzC0Stride must be at least nValue";
    });
  }

  void describe(Flow& flow, std::int64_t to, std::int64_t origin) const {
    const Footprint lines = source();
    const std::int64_t piece = shape_.by_columns ? size_ : kBlockBytes;
    for (std::int64_t line = 0; line < lines.inner.count; ++line) {
      const std::int64_t from = origin + line * lines.inner.stride;
      if (flow.can_skip(bytes_from(from, lines.bytes))) continue;
      for (std::int64_t byte = 0; byte < lines.bytes; byte += piece) {
        flow.copy(to + (shape_.by_columns ? offset_of(byte / size_, line * size_)
                                          : offset_of(line, byte)),
                  from + byte, std::min(piece, lines.bytes - byte));
      }
    }
  }

  // Zeros fill the last block of a row.
  void scatter(std::byte* l1, const std::byte* rows, std::int64_t pitch) const {
    const std::int64_t whole = row_bytes_ / kBlockBytes;
    const std::int64_t rest = row_bytes_ % kBlockBytes;
    const std::int64_t step = offset_of(0, kBlockBytes);
    for (std::int64_t row = 0; row < shape_.rows; ++row) {
      const std::byte* from = rows + row * pitch;
      if (row + kRowsFetchedAhead < shape_.rows) {
        for (std::int64_t byte = 0; byte < row_bytes_; byte += kHostLineBytes) {
          __builtin_prefetch(from + kRowsFetchedAhead * pitch + byte);
        }
      }
      std::byte* to = l1 + offset_of(row, 0);
      for (std::int64_t block = 0; block < whole; ++block, to += step, from += kBlockBytes) {
        std::memcpy(to, from, kBlockBytes);
      }
      if (rest == 0) continue;
      std::memcpy(to, from, rest);
      std::memset(to + rest, 0, kBlockBytes - rest);
    }
  }

  abi::NdToNz shape_;
  int size_;
  std::int64_t row_bytes_;
  std::int64_t blocks_;
};

}  // namespace

void copy_matrix_to_l1(Operation& op, const abi::LocalRef& to, const abi::GmRef& from,
                       const abi::NdToNz& shape, bool continued) {
  op.core.scheduler().before_copy_from_gm(
      op.core, reinterpret_cast<std::uintptr_t>(from.base) + from.offset);
  op.on(Pipe::mte2);
  const NzMatrix matrix(shape, to.type);
  const Footprint lines = matrix.source();
  const GmOperand gm = op.use("src", from, lines, AccessMode::read);
  if (const std::byte* data = gm.in_place(lines.hull())) {
    matrix.write(op, to, gm.address(), data, lines.inner.stride);
  } else {
    std::vector<std::byte> padded(lines.hull().size());
    gm.load(padded.data(), 0, std::ssize(padded));
    matrix.write(op, to, gm.address(), padded.data(), lines.inner.stride);
  }
  op.issue(Transfer{.gm_address = gm.address(),
                    .gm_stride = lines.inner.stride,
                    .burst_bytes = static_cast<std::uint32_t>(lines.bytes),
                    .bursts = static_cast<std::uint32_t>(lines.inner.count),
                    .hint = static_cast<CacheHint>(from.read_hint),
                    .continued = continued,
                    .to_fractals = true,
                    .local = Space::l1,
                    .local_address = static_cast<std::uint32_t>(to.address),
                    .local_bytes = static_cast<std::uint32_t>(matrix.destination().hull().size())});
}

void copy_matrix_to_l1(Operation& op, const abi::LocalRef& to, const abi::LocalRef& from,
                       const abi::NdToNz& shape) {
  begin_copy_from_ub(op, to, from);
  op.approximate("DataCopy (ND in UB to NZ in L1)");
  const NzMatrix matrix(shape, to.type);
  const Footprint rows = matrix.source();
  const std::byte* const data = op.read("src", from, rows);
  {
    const PartnerMemory l1(op, Space::l1);
    matrix.write(op, to, address_of(from), data, rows.inner.stride);
  }
  op.issue(LocalTransfer{Space::ub, Space::l1, {}, static_cast<std::uint32_t>(matrix.bytes())});
}

}  // namespace ascsim::cube
