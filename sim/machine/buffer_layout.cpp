#include "sim/machine/buffer_layout.h"

#include <fmt/core.h>

#include <tuple>

#include "sim/machine/source_names.h"

namespace ascsim {
namespace {

// Tensors made at ever new addresses beyond this many are checked against their own size only.
constexpr std::size_t kMaxRegions = 4096;

std::string variable_of(const BufferRegion& region) {
  using Kind = BufferRegion::Kind;
  if (region.kind == Kind::array) return fmt::format("the array of line {}", region.site.line);
  const bool is_tensor = region.kind == Kind::tensor || region.kind == Kind::stack;
  const std::string& name =
      is_tensor ? variable_made_at(region.site) : buffer_set_up_at(region.site);
  if (!name.empty()) return fmt::format("'{}'", name);
  const char* noun = is_tensor ? "tensor" : region.kind == Kind::queue ? "queue" : "buffer";
  return fmt::format("the {} of line {}", noun, region.site.line);
}

}  // namespace

std::string BufferRegion::name() const {
  if (count == 1) return variable_of(*this);
  return fmt::format("{} (buffer {} of {})", variable_of(*this), number + 1, count);
}

void BufferLayout::reset(Space space) {
  space_ = space;
  regions_.clear();
}

std::int32_t BufferLayout::add(const BufferRegion& region) {
  for (std::int32_t index = size() - 1; index >= 0; --index) {
    BufferRegion& old = regions_[index];
    if (old.bytes == region.bytes && old.site == region.site && old.kind == region.kind &&
        old.number == region.number && (old.retired || old.kind != BufferRegion::Kind::queue)) {
      old.retired = old.released = false;
      old.pool = region.pool;
      old.free = region.free;
      return index;
    }
  }
  if (regions_.size() >= kMaxRegions && region.kind == BufferRegion::Kind::tensor) {
    return abi::LocalRef::kNoRegion;
  }
  regions_.push_back(region);
  return size() - 1;
}

void BufferLayout::retire(Range bytes, std::int32_t keep) {
  for (std::int32_t index = 0; index < size(); ++index) {
    if (index != keep && bytes.contains(regions_[index].bytes)) regions_[index].retired = true;
  }
}

abi::LocalRef BufferLayout::ref_to(std::int32_t index) const {
  const BufferRegion& region = regions_[index];
  return {.address = region.bytes.begin,
          .bytes = region.bytes.size(),
          .region = index,
          .generation = region.generation,
          .space = space_};
}

std::int32_t BufferLayout::find(std::int64_t address) const {
  std::int32_t best = abi::LocalRef::kNoRegion;
  const auto rank = [](const BufferRegion& region) {
    const bool is_container =
        region.kind == BufferRegion::Kind::pool || region.kind == BufferRegion::Kind::stack;
    return std::tuple(!is_container, !region.free, region.bytes.end);
  };
  for (std::int32_t index = 0; index < size(); ++index) {
    const BufferRegion& region = regions_[index];
    if (region.retired || address < region.bytes.begin || address >= region.bytes.end) continue;
    if (best < 0 || rank(region) > rank(regions_[best])) best = index;
  }
  return best;
}

std::int32_t BufferLayout::find_buffer_past(std::int64_t address) const {
  for (std::int32_t index = size() - 1; index >= 0; --index) {
    const BufferRegion& region = regions_[index];
    if (!region.retired && region.kind != BufferRegion::Kind::stack && region.bytes.end > address) {
      return index;
    }
  }
  return abi::LocalRef::kNoRegion;
}

std::vector<UbBuffer> BufferLayout::budget() const {
  std::vector<UbBuffer> lines;
  for (const BufferRegion& region : regions_) {
    if (region.retired || !region.budgeted || region.number != 0) continue;
    std::string name = variable_of(region);
    std::erase(name, '\'');
    lines.push_back({region.site, name, region.bytes.begin, region.bytes.size(), region.count});
  }
  return lines;
}

std::int64_t BufferLayout::used_bytes() const {
  std::int64_t end = 0;
  for (const BufferRegion& region : regions_) {
    if (!region.retired && region.budgeted) end = std::max(end, region.bytes.end);
  }
  return end;
}

std::string BufferLayout::describe(Range bytes) const {
  const std::int32_t index = find(bytes.begin);
  if (index < 0) return fmt::format("{} bytes {}..{}", name_of(space_), bytes.begin, bytes.end - 1);
  const BufferRegion& region = regions_[index];
  return fmt::format("bytes {}..{} of {}", bytes.begin - region.bytes.begin,
                     bytes.end - 1 - region.bytes.begin, region.name());
}

}  // namespace ascsim
