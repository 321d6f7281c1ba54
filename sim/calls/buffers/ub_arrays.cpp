#include "sim/calls/buffers/ub_arrays.h"

#include <fmt/core.h>

#include "sim/abi/instrumentation.h"
#include "sim/calls/library_state.h"

namespace ascsim {

std::int64_t UbArrays::place(Operation& op, const void* key, std::int64_t bytes) {
  BufferLayout& layout = op.core.layout();
  const auto known = regions_.find(key);
  if (known != regions_.end() && !layout[known->second].retired) {
    return layout[known->second].bytes.begin;
  }
  Pools& pools = op.core.library.pools;
  std::int64_t& next = pools.pipe() != nullptr ? pools.at(op, abi::kPipePool).next : end_;
  const std::int64_t start = std::max(next, layout.used_bytes());
  const Range range = key == nullptr ? Range{start, op.core.ub().size()}
                                     : bytes_from(start, round_up(bytes, kBlockBytes));
  next = range.end;
  regions_[key] = layout.add({.kind = BufferRegion::Kind::array, .site = op.site, .bytes = range});
  if (range.end > capacity_of(op, Space::ub)) Pools::stop_for_overflow(op, op.site, Space::ub);
  return range.begin;
}

void UbArrays::warn_of_overlap(const Operation& op, Range tensor) const {
  const BufferRegion* first = nullptr;
  for (const auto& [key, index] : regions_) {
    const BufferRegion& array = op.core.layout()[index];
    if (array.retired || array.bytes.begin >= tensor.end || tensor.begin >= array.bytes.end)
      continue;
    if (first == nullptr || array.bytes.begin < first->bytes.begin) first = &array;
  }
  if (first == nullptr) return;
  op.report(
      FindingKind::operand_overlap,
      [&] {
        return fmt::format(
            "a LocalTensor is placed at {}, where a __ubuf__ array takes bytes {}..{}",
            tensor.begin, first->bytes.begin, first->bytes.end - 1);
      },
      {{first->site, "the array is declared here"}}, Severity::warning);
}

void* abi::ascsim_ub_array(const void* key, std::int64_t bytes, const char* file,
                           std::uint32_t line) {
  return perform("a __ubuf__ array", Site::here(file, line), [&](Operation& op) {
    return op.core.ub().data() + op.core.library.ub_arrays.place(op, key, bytes);
  });
}

}  // namespace ascsim
