#include "sim/machine/written_bits.h"

#include <cstring>

namespace ascsim {
namespace {

constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

// The words that a range touches, and its bits in the first and the last.
struct WordSpan {
  explicit WordSpan(Range range)
      : first(range.begin >> 6),
        last((range.end - 1) >> 6),
        head(kAllBits << (range.begin & 63)),
        tail(kAllBits >> (-range.end & 63)) {
    if (first == last) head = tail = head & tail;
  }

  std::int64_t between() const { return last - first - 1; }

  std::int64_t first;
  std::int64_t last;
  std::uint64_t head;
  std::uint64_t tail;
};

void blend(std::uint64_t& word, std::uint64_t which, std::uint64_t bits) {
  word = (word & ~which) | (bits & which);
}

}  // namespace

// Spare words let a vector's worth of bits be read at any address.
void WrittenBits::resize(std::int64_t bytes) { words_.assign((bytes + kVectorBytes) / 64 + 2, 0); }

bool WrittenBits::all(Range range) const {
  if (range.empty()) return true;
  const WordSpan span(range);
  if ((~words_[span.first] & span.head) != 0 || (~words_[span.last] & span.tail) != 0) return false;
  if (span.between() <= 0) return true;
  const std::uint64_t* middle = &words_[span.first + 1];
  return middle[0] == kAllBits && std::memcmp(middle, middle + 1, 8 * (span.between() - 1)) == 0;
}

void WrittenBits::assign(Range range, bool written) {
  if (range.empty()) return;
  const WordSpan span(range);
  blend(words_[span.first], span.head, written ? kAllBits : 0);
  blend(words_[span.last], span.tail, written ? kAllBits : 0);
  if (span.between() > 0) {
    std::memset(&words_[span.first + 1], written ? 0xFF : 0, 8 * span.between());
  }
}

ByteMask WrittenBits::at(std::int64_t address) const {
  const std::uint64_t* word = &words_[address >> 6];
  const int shift = address & 63;
  ByteMask mask{};
  for (int i = 0; i < 4; ++i) mask.words[i] = word[i] >> shift | word[i + 1] << 1 << (63 - shift);
  return mask;
}

void WrittenBits::assign(std::int64_t address, const ByteMask& which, const ByteMask& written) {
  std::uint64_t* word = &words_[address >> 6];
  const int shift = address & 63;
  for (int i = 0; i < 4; ++i) {
    blend(word[i], which.words[i] << shift, written.words[i] << shift);
    blend(word[i + 1], which.words[i] >> 1 >> (63 - shift), written.words[i] >> 1 >> (63 - shift));
  }
}

std::int64_t WrittenBits::find(bool value, Range range) const {
  for (std::int64_t at = range.begin; at < range.end; at = (at | 63) + 1) {
    const std::uint64_t rest = (value ? words_[at >> 6] : ~words_[at >> 6]) >> (at & 63);
    if (rest != 0) return std::min(at + __builtin_ctzll(rest), range.end);
  }
  return range.end;
}

}  // namespace ascsim
