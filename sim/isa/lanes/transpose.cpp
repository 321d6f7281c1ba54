#include <cstring>
#include <utility>

#include "sim/isa/bytes.h"
#include "sim/isa/fractal.h"

namespace ascsim {
namespace {

// A square whose rows are 16 bytes, since every host has vectors of that size.
template <class T>
struct Square {
  static constexpr int kSide = 16 / sizeof(T);
  using Row [[gnu::vector_size(16)]] = T;

  // Takes the lanes from `kFirst` on from the two rows in turn.
  template <int kFirst, int... kLane>
  static Row zip(Row a, Row b, std::integer_sequence<int, kLane...> /*lanes*/) {
#ifdef __clang__
    return __builtin_shufflevector(a, b, (kFirst + kLane / 2 + kLane % 2 * kSide)...);
#else
    return __builtin_shuffle(a, b, Row{(kFirst + kLane / 2 + kLane % 2 * kSide)...});
#endif
  }

  // Each round moves one bit of an element's row number into its column number.
  static void transpose(std::byte* to, std::int64_t to_pitch, const std::byte* from,
                        std::int64_t from_pitch) {
    constexpr auto kLanes = std::make_integer_sequence<int, kSide>();
    Row rows[kSide];
    for (int i = 0; i < kSide; ++i) std::memcpy(&rows[i], from + i * from_pitch, sizeof(Row));
    for (int done = 1; done < kSide; done *= 2) {
      Row zipped[kSide];
      for (int i = 0; i < kSide / 2; ++i) {
        zipped[2 * i] = zip<0>(rows[i], rows[i + kSide / 2], kLanes);
        zipped[2 * i + 1] = zip<kSide / 2>(rows[i], rows[i + kSide / 2], kLanes);
      }
      for (int i = 0; i < kSide; ++i) rows[i] = zipped[i];
    }
    for (int i = 0; i < kSide; ++i) std::memcpy(to + i * to_pitch, &rows[i], sizeof(Row));
  }
};

template <class T>
void transpose_elements(std::byte* to, std::int64_t to_pitch, const std::byte* from,
                        std::int64_t from_pitch, std::int64_t rows, std::int64_t columns) {
  constexpr int kSide = Square<T>::kSide;
  const std::int64_t square_rows = rows - rows % kSide;
  const std::int64_t square_columns = columns - columns % kSide;
  for (std::int64_t row = 0; row < square_rows; row += kSide) {
    for (std::int64_t column = 0; column < square_columns; column += kSide) {
      Square<T>::transpose(to + column * to_pitch + row * sizeof(T), to_pitch,
                           from + row * from_pitch + column * sizeof(T), from_pitch);
    }
  }
  for (std::int64_t row = square_columns == columns ? square_rows : 0; row < rows; ++row) {
    for (std::int64_t column = row < square_rows ? square_columns : 0; column < columns; ++column) {
      store_as(to + column * to_pitch, row, load_as<T>(from + row * from_pitch, column));
    }
  }
}

// The first of the two elements in a byte has its low bits.
void transpose_nibbles(std::byte* to, std::int64_t to_pitch, const std::byte* from,
                       std::int64_t from_pitch, std::int64_t rows, std::int64_t columns) {
  constexpr std::byte kNibble{0xF};
  for (std::int64_t row = 0; row < rows; ++row) {
    const int shift = row % 2 == 0 ? 0 : 4;
    for (std::int64_t column = 0; column < columns; ++column) {
      const std::byte element = from[row * from_pitch + column / 2] >> column % 2 * 4 & kNibble;
      std::byte& pair = to[column * to_pitch + row / 2];
      pair = (pair & ~(kNibble << shift)) | element << shift;
    }
  }
}

}  // namespace

void transpose(std::byte* to, std::int64_t to_pitch, const std::byte* from, std::int64_t from_pitch,
               std::int64_t rows, std::int64_t columns, int element_bits) {
  const auto run = element_bits == 4    ? transpose_nibbles
                   : element_bits == 8  ? transpose_elements<std::uint8_t>
                   : element_bits == 16 ? transpose_elements<std::uint16_t>
                                        : transpose_elements<std::uint32_t>;
  run(to, to_pitch, from, from_pitch, rows, columns);
}

}  // namespace ascsim
