#include "sim/check/gm_log.h"

#include <utility>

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

// The bytes and the pipe, with room for a block or a core in the low bits.
std::uint64_t key_of(const GmAccess& logged) {
  const std::uint64_t key = std::uint64_t{logged.first} | std::uint64_t{logged.last} << 16 |
                            std::uint64_t{logged.pipe_index} << 32 |
                            std::uint64_t{logged.dirty} << (32 + kPipeBits);
  return key << kBlockBits;
}

// A race with a poll is not reported, so a small access must not replace an access of another
// source line.
template <class Key>
void keep_newest(RangeLog<GmAccess>& log, std::uint32_t copies, Key key) {
  log.drop_repeats(copies, key, [&](const GmAccess& a, const GmAccess& b) {
    return key(a) == key(b) && (a.origin == b.origin || !(a.small || b.small));
  });
}

// Consecutive scalar accesses within one cache line are logged as one access. That is exact,
// because a cached write takes effect when its line is cleaned, and a cached read when its line was
// fetched.
bool continues_walk(const GmAccess& last, const GmAccess& next) {
  return next.pipe() == Pipe::scalar && last.last + 1 == next.first && last.origin == next.origin &&
         last.block == next.block && next.first % kScalarCacheLineBytes != 0 &&
         (last.time == next.time || (last.dirty && next.dirty));
}

}  // namespace

GmLog::Page& GmLog::look_up(std::int64_t number) {
  Page& page = pages_[number];
  if (pages_.size() * 2 > recent_.size()) recent_.assign(recent_.size() * 4, {});
  recent_[number & (recent_.size() - 1)] = {number, &page};
  return page;
}

void GmLog::Page::append(AccessMode mode, Range range, GmAccess logged) {
  logged.first = static_cast<std::uint16_t>(range.begin);
  logged.last = static_cast<std::uint16_t>(range.end - 1);
  logs_[static_cast<int>(mode)].append(logged, mode == AccessMode::read);
}

void GmLog::Page::ModeLog::append(const GmAccess& logged, bool reads) {
  reads_ = reads;
  if (!touched_.empty()) mark(touched_, logged.range());
  RangeLog<GmAccess>& log = log_for(logged);
  if (!log.empty() && continues_walk(log.back(), logged)) {
    GmAccess walk = logged;
    walk.first = log.back().first;
    return log.replace_back(walk);
  }
  if (log.has_doubled(&log == &ranges_ ? 2 * kCrowdedLog : kShortLog / 2)) {
    drop_superseded(log);
  }
  log.append(logged);
}

RangeLog<GmAccess>& GmLog::Page::ModeLog::log_for(const GmAccess& logged) {
  if (line_numbers_.empty() || line_of(logged.first) != line_of(logged.last)) return ranges_;
  std::uint16_t& number = line_numbers_[line_of(logged.first)];
  if (number == 0) {
    lines_.emplace_back();
    number = static_cast<std::uint16_t>(lines_.size());
  }
  return lines_[number - 1];
}

void GmLog::Page::ModeLog::file_by_line() {
  line_numbers_.resize(line_of(kPageBytes));
  const RangeLog<GmAccess> all = std::exchange(ranges_, {});
  for (const GmAccess& logged : all.entries()) log_for(logged).append(logged);
}

bool GmLog::Page::ModeLog::is_touched(Range range) {
  if (touched_.empty()) {
    touched_.resize(kPageBytes / 64);
    for (const GmAccess& logged : ranges_.entries()) mark(touched_, logged.range());
  }
  std::uint64_t found = 0;
  for_each_bitmap_word(range, [&](auto word, auto bits) { found |= touched_[word] & bits; });
  return found != 0;
}

// If an access races with an old access, it also races with a newer access of the same pipe to the
// same bytes. So only the newer one is kept. A very long log also keeps only the last two blocks
// that read each range, which misses a race only if a writer synchronises with exactly those two.
// For writes, it keeps the last block of each core.
void GmLog::Page::ModeLog::drop_superseded(RangeLog<GmAccess>& log) const {
  keep_newest(log, 1, [](const GmAccess& logged) { return key_of(logged) | logged.block; });
  if (log.size() < kCrowdedLog) return;
  if (reads_) {
    keep_newest(log, 2, key_of);
  } else {
    keep_newest(log, 1, [](const GmAccess& logged) { return key_of(logged) | logged.core; });
  }
}

}  // namespace ascsim::check
