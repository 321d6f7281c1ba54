#include "sim/check/gm_log.h"

namespace ascsim::check {
namespace {

// Calls visit(word, bits) for the bitmap words that hold the range's bytes.
template <class Visit>
void for_each_bitmap_word(Range range, Visit&& visit) {
  const std::int64_t first = range.begin;
  const std::int64_t last = range.end - 1;
  for (std::int64_t word = first / 64; word <= last / 64; ++word) {
    std::uint64_t bits = ~std::uint64_t{0};
    if (word == first / 64) bits &= ~std::uint64_t{0} << first % 64;
    if (word == last / 64) bits &= ~std::uint64_t{0} >> (63 - last % 64);
    visit(word, bits);
  }
}

void mark(std::vector<std::uint64_t>& bitmap, Range range) {
  for_each_bitmap_word(range, [&](auto word, auto bits) { bitmap[word] |= bits; });
}

// The bytes and the pipe, with room for a block or a core in the low 16 bits.
std::uint64_t key_of(const GmAccess& logged) {
  return std::uint64_t{logged.first} << 16 | std::uint64_t{logged.last} << 32 |
         std::uint64_t{logged.pipe_index} << 48 | std::uint64_t{logged.dirty} << (48 + kPipeBits);
}

template <class Key>
void keep_newest(RangeLog<GmAccess>& log, std::uint32_t copies, Key key) {
  log.drop_repeats(copies, key,
                   [&](const GmAccess& a, const GmAccess& b) { return key(a) == key(b); });
}

}  // namespace

GmLog::Page& GmLog::look_up(std::int64_t number) {
  Page& page = pages_[number];
  if (pages_.size() * 2 > recent_.size()) recent_.assign(recent_.size() * 4, {});
  recent_[number & (recent_.size() - 1)] = {number, &page};
  return page;
}

void GmLog::Page::append(AccessMode mode, Range range, GmAccess logged) {
  RangeLog<GmAccess>& log = logs_[static_cast<int>(mode)];
  logged.first = static_cast<std::uint16_t>(range.begin);
  logged.last = static_cast<std::uint16_t>(range.end - 1);
  if (auto& bitmap = touched_[static_cast<int>(mode)]; !bitmap.empty()) mark(bitmap, range);
  // A walk through the data cache is one access: a dirty line counts from when it is cleaned, and
  // a line that is read, from when it was fetched.
  if (logged.pipe() == Pipe::scalar && !log.empty()) {
    const GmAccess& last = log.back();
    if (last.last + 1 == logged.first && last.origin == logged.origin &&
        last.block == logged.block && logged.first % kScalarCacheLineBytes != 0 &&
        (last.time == logged.time || (last.dirty && logged.dirty))) {
      logged.first = last.first;
      return log.replace_back(logged);
    }
  }
  if (log.has_doubled(kLongLog)) drop_superseded(mode);
  log.append(logged);
}

bool GmLog::Page::is_touched(AccessMode mode, Range range) {
  std::vector<std::uint64_t>& bitmap = touched_[static_cast<int>(mode)];
  if (bitmap.empty()) {
    bitmap.resize(kPageBytes / 64);
    for (const GmAccess& logged : logs_[static_cast<int>(mode)].entries())
      mark(bitmap, logged.range());
  }
  std::uint64_t found = 0;
  for_each_bitmap_word(range, [&](auto word, auto bits) { found |= bitmap[word] & bits; });
  return found != 0;
}

// Whatever races with an access also races with a newer one by that pipe to the same bytes.
// A crowded page also forgets all but the last two blocks to read a range, which is enough unless
// a writer synchronises with just those two, and all but each core's last block to write one.
void GmLog::Page::drop_superseded(AccessMode mode) {
  RangeLog<GmAccess>& log = logs_[static_cast<int>(mode)];
  keep_newest(log, 1, [](const GmAccess& logged) { return key_of(logged) | logged.block; });
  if (log.size() < kLongLog / 2) return;
  if (mode == AccessMode::read) {
    keep_newest(log, 2, key_of);
  } else {
    keep_newest(log, 1, [](const GmAccess& logged) { return key_of(logged) | logged.core; });
  }
}

}  // namespace ascsim::check
