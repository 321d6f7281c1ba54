#include "models/vector/bank_layout.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ascsim::models {
namespace {

constexpr std::size_t kMostPatterns = 1 << 16;

std::uint32_t block_of(const VectorOperand& operand) { return operand.address / kBlockBytes; }

// A block that is read several times in one repeat is read once.
std::uint32_t distinct_blocks(const VectorOperand& operand) {
  return operand.block_stride == 0 ? std::min<std::uint32_t>(operand.blocks, 1) : operand.blocks;
}

bool same_blocks(const VectorOperand& a, const VectorOperand& b) {
  return a.address == b.address && a.block_stride == b.block_stride &&
         a.repeat_stride == b.repeat_stride && a.blocks == b.blocks;
}

}  // namespace

BankLayout::BankLayout(const Parameters& parameters)
    : groups_(parameters.ub_bank_groups.whole()),
      spans_(parameters.ub_banks_per_group.whole()),
      span_blocks_(parameters.ub_bank_span_bytes.whole() / kBlockBytes) {
  const std::uint32_t period = std::lcm(groups_, spans_ * span_blocks_);
  phase_mask_ = std::has_single_bit(period) ? period - 1 : ~0U;
}

double BankLayout::repeat_cycles(const VectorOp& op, double interval) {
  Operands operands = {op.result, op.sources[0], op.sources[1]};
  if (same_blocks(operands[1], operands[2])) operands[2].blocks = 0;
  double cycles = 0;
  // One pattern holds until an operand crosses into another span of banks.
  for (std::uint32_t left = op.repeats; left > 0;) {
    std::uint32_t repeats = left;
    for (const VectorOperand& operand : operands) {
      if (operand.blocks == 0 || operand.repeat_stride == 0 || left == 1) continue;
      const std::uint32_t room = span_blocks_ - block_of(operand) % span_blocks_;
      if (std::uint64_t{repeats} * operand.repeat_stride <= room) continue;
      repeats = std::min<std::uint32_t>(repeats, ceil_div(room, operand.repeat_stride));
    }
    const Pattern& pattern = pattern_of(operands);
    const std::uint32_t rounds = repeats / groups_;
    const std::uint32_t rest = repeats % groups_;
    for (std::uint32_t i = 0; i < std::min(repeats, groups_); ++i) {
      const double each = pattern[i] > 1 ? std::max<double>(pattern[i], interval) : interval;
      cycles += each * (rounds + (i < rest ? 1 : 0));
    }
    for (VectorOperand& operand : operands) {
      operand.address += repeats * operand.repeat_stride * kBlockBytes;
    }
    left -= repeats;
  }
  return cycles;
}

const BankLayout::Pattern& BankLayout::pattern_of(const Operands& operands) {
  const auto code = [&](const VectorOperand& operand) -> std::uint64_t {
    if (operand.blocks == 0) return 0;
    return bank_of(block_of(operand)) | (operand.repeat_stride % groups_) << 6 |
           std::min<std::uint32_t>(operand.blocks, 63) << 10 |
           std::uint32_t{operand.block_stride} << 16;
  };
  if (patterns_.size() >= kMostPatterns) patterns_.clear();
  const auto [entry, added] =
      patterns_.try_emplace({code(operands[0]), code(operands[1]) << 32 | code(operands[2])});
  if (added) entry->second = compute_pattern(operands);
  return entry->second;
}

// In one cycle, a group serves one read and one write, but not both in the same bank. The reads of
// a repeat can conflict with the writes of the previous repeat. This function must depend only on
// the fields that pattern_of() puts in its key.
BankLayout::Pattern BankLayout::compute_pattern(const Operands& operands) const {
  Pattern pattern{};
  for (std::uint32_t repeat = 0; repeat < groups_; ++repeat) {
    std::array<std::array<std::uint8_t, kMaxGroups>, 2> group_load{};
    std::array<std::uint8_t, kMaxBanks> bank_load{};
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const VectorOperand& operand = operands[index];
      const bool write = index == 0;
      const std::uint32_t step = write ? repeat + groups_ - 1 : repeat;
      for (std::uint32_t i = 0; i < std::min(distinct_blocks(operand), 63U); ++i) {
        const std::uint32_t offset = i * operand.block_stride;
        const std::uint32_t group =
            (block_of(operand) + step * operand.repeat_stride + offset) % groups_;
        const std::uint32_t span = (span_of(block_of(operand)) + offset / span_blocks_) % spans_;
        pattern[repeat] = std::max({pattern[repeat], ++group_load[write ? 1 : 0][group],
                                    ++bank_load[span * groups_ + group]});
      }
    }
  }
  return pattern;
}

std::uint64_t BankLayout::banks_of_vector(std::uint32_t block) const {
  std::uint64_t banks = 0;
  for (std::uint32_t i = 0; i < kBlocksPerVector; ++i) {
    banks |= std::uint64_t{1} << bank_of(block + i);
  }
  return banks;
}

// In one cycle, a bank serves one access, and a group serves two reads or one write.
int BankLayout::strided_cycles(std::uint32_t block, std::uint32_t stride, bool write) const {
  if (stride == 0) return 1;
  std::array<int, kMaxGroups> group_load{};
  std::array<int, kMaxBanks> bank_load{};
  int cycles = 1;
  for (std::uint32_t i = 0; i < kBlocksPerVector; ++i) {
    const int in_group = ++group_load[(block + i * stride) % groups_];
    cycles = std::max(
        {cycles, ++bank_load[bank_of(block + i * stride)], write ? in_group : (in_group + 1) / 2});
  }
  return cycles;
}

}  // namespace ascsim::models
