#include "sim/isa/sum_conversion.h"

#include <limits>

#include "sim/isa/fractal.h"
#include "sim/isa/lanes/float_math.h"
#include "sim/isa/lanes/loop.h"

namespace ascsim {
namespace {

constexpr std::int64_t kSumsAtOnce = 32 * kFractalRows;

float integer_sum_as_float(std::int32_t sum, int shift) {
  using Narrow = std::numeric_limits<std::int16_t>;
  if (shift == 0) return static_cast<float>(sum);
  return static_cast<float>(std::clamp<std::int32_t>(sum >> shift, Narrow::min(), Narrow::max()));
}

// Applies ReLU and the scales, and gives every NaN the bits that it has on the device.
void scale_sums(float* to, const std::byte* sums, std::int64_t count, const ScaleWord* scales,
                const SumConversion& conversion) {
  float factors[kFractalRows];
  int shifts[kFractalRows];
  for (int column = 0; column < kFractalRows; ++column) {
    factors[column] = scales != nullptr ? scales[column].scale() : 1;
    shifts[column] = scales != nullptr && conversion.shifts ? scales[column].shift() : 0;
  }
  const bool relu = conversion.relu;
  const auto run = [&](auto sum_at) {
    for (std::int64_t first = 0; first < count; first += kFractalRows) {
      for (int column = 0; column < kFractalRows; ++column) {
        const float sum = sum_at(first + column, column);
        const float scaled = relu && sum < 0 ? 0 : sum * factors[column];
        to[first + column] = float_from_bits(lanes::device_bits(scaled));
      }
    }
  };
  if (conversion.source == DataType::f32) {
    run([&](std::int64_t i, int /*column*/) { return load_as<float>(sums, i); });
  } else {
    run([&](std::int64_t i, int column) {
      return integer_sum_as_float(load_as<std::int32_t>(sums, i), shifts[column]);
    });
  }
}

void quantise_sums(std::byte* to, const float* scaled, std::int64_t count,
                   const ScaleWord* scales) {
  std::int16_t rounded[kSumsAtOnce];
  find_lanes(Opcode::cast, DataType::i16, DataType::f32)(rounded, scaled, nullptr, nullptr, count,
                                                         {.saturate_integer = true});
  for (std::int64_t i = 0; i < count; ++i) {
    store_as(to, i, scales[i % kFractalRows].byte_of(rounded[i]));
  }
}

}  // namespace

void convert_sums(std::byte* to, const std::byte* sums, std::int64_t rows, const ScaleWord* scales,
                  const SumConversion& conversion) {
  const DataType result = conversion.result;
  const std::int64_t total = rows * kFractalRows;
  if (result == DataType::i32) {
    const std::int32_t least = conversion.relu ? 0 : std::numeric_limits<std::int32_t>::min();
    for (std::int64_t i = 0; i < total; ++i) {
      store_as(to, i, std::max(load_as<std::int32_t>(sums, i), least));
    }
    return;
  }
  alignas(64) float scaled[kSumsAtOnce];
  for (std::int64_t done = 0; done < total; done += kSumsAtOnce) {
    const std::int64_t count = std::min(kSumsAtOnce, total - done);
    std::byte* const out = to + done * size_of(result);
    lanes::on_this_host<scale_sums, float*, const std::byte*, std::int64_t, const ScaleWord*,
                        const SumConversion&>(scaled, sums + done * kSumBytes, count, scales,
                                              conversion);
    if (result == DataType::f32) {
      std::memcpy(out, scaled, count * kSumBytes);
    } else if (result == DataType::i8 || result == DataType::u8) {
      quantise_sums(out, scaled, count, scales);
    } else {
      find_lanes(Opcode::cast, result, DataType::f32)(out, scaled, nullptr, nullptr, count,
                                                      conversion.mode);
    }
  }
}

}  // namespace ascsim
