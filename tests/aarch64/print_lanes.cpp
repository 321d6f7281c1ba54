// Prints every bit that the library's arithmetic gives for awkward inputs, one case on each line.
#include <cinttypes>
#include <cstdio>
#include <string>

#include "sim/isa/matrix_product.h"
#include "sim/isa/reduce.h"
#include "sim/isa/sort.h"
#include "sim/isa/sum_conversion.h"
#include "tests/isa/lane_samples.h"

namespace ascsim {
namespace {

using namespace lane_samples;
using Bytes = std::vector<std::byte>;
using enum DataType;

constexpr std::size_t kSamples = 512;

// For a float: zero, subnormals, one, the largest, infinity, and signalling and quiet NaNs, each
// with both signs. For an integer, the same patterns hold its extremes.
Bits edges(DataType type) {
  const int width = bit_width_of(type);
  const int fraction = type == f64 ? 52 : type == f32 ? 23 : type == f16 ? 10 : (width - 1) / 2;
  const std::uint64_t sign = 1ULL << (width - 1);
  const std::uint64_t least_normal = 1ULL << fraction;
  const std::uint64_t infinity = sign - least_normal;
  Bits all;
  for (const std::uint64_t bits :
       {std::uint64_t{0}, std::uint64_t{1}, least_normal - 1, sign / 2 - least_normal, infinity - 1,
        infinity, infinity + 1, sign - 1}) {
    all.insert(all.end(), {bits, bits | sign});
  }
  return all;
}

// Together, the first two sources hold every pair of edges.
Bits inputs(DataType type, unsigned source) {
  const Bits special = edges(type);
  const std::size_t count = special.size();
  Bits bits = samples(type, kSamples, source);
  for (std::size_t i = 0; i < count * count; ++i) {
    bits[i] = special[(source == 0 ? i : source == 1 ? i / count : i + i / count) % count];
  }
  return bits;
}

Bytes packed(const Bits& bits, DataType type) {
  Bytes bytes(bits.size() * size_of(type));
  for (std::size_t i = 0; i < bits.size(); ++i) {
    std::memcpy(&bytes[i * size_of(type)], &bits[i], size_of(type));
  }
  return bytes;
}

template <class T>
void print(const std::string& name, const std::vector<T>& values) {
  std::printf("%s:", name.c_str());
  for (const T value : values) std::printf(" %" PRIx64, static_cast<std::uint64_t>(value));
  std::printf("\n");
}

// Between them, the six modes have each rounding, each comparison, and each switch on and off.
LaneMode mode_number(int i) {
  return {kRoundings[i], Comparison(i), i % 2 == 1, i < 3, i % 3 == 1, i == 3, i == 1, i % 2 == 1};
}

void print_lanes(Opcode opcode, DataType to, DataType from) {
  const LaneFunction lanes = find_lanes(opcode, to, from);
  if (lanes == nullptr) return;
  const std::vector<Bits> sources = {inputs(from, 0), inputs(from, 1), inputs(to, 2)};
  for (int i = 0; i < 6; ++i) {
    print(std::string(name_of(opcode)) + " " + name_of(from) + " to " + name_of(to) + " in mode " +
              std::to_string(i),
          run(lanes, to, from, sources, mode_number(i)));
  }
}

void print_reductions_and_ranks(DataType type) {
  const Bytes values = packed(inputs(type, 2), type);
  for (const Opcode opcode : {Opcode::add, Opcode::max, Opcode::min}) {
    for (const std::size_t width : {2, 8, 64}) {
      Bytes result(values.size() / width);
      reduce_groups(opcode, type, result.data(), values.data(), kSamples / width, width, {});
      print(std::string("reduce ") + name_of(opcode) + " " + name_of(type), result);
    }
  }
  std::vector<std::uint32_t> places(kSamples);
  rank_groups(type, values.data(), kSamples / kSortGroup, places.data());
  print(std::string("rank ") + name_of(type), places);
}

void print_product(DataType type, const Bits& left_bits, const Bits& right_bits) {
  const Bytes left = packed(left_bits, type);
  const Bytes right = packed(right_bits, type);
  Bytes sums(kSumFractalBytes);
  add_product(sums.data(), {.left = {left.data(), type},
                            .right = {right.data(), type},
                            .row_fractals = 1,
                            .column_fractals = 1,
                            .k = std::ssize(left_bits) / kFractalRows});
  for (const DataType result : {f32, f16}) {
    Bytes converted(kFractalRows * kFractalRows * size_of(result));
    convert_sums(converted.data(), sums.data(), kFractalRows, nullptr, {.result = result});
    print(std::string("product of ") + name_of(type) + " as " + name_of(result), converted);
  }
}

// With the top bit of the exponent clear, no sum overflows, so each one shows how it was rounded.
Bits below_two(Bits bits, DataType type) {
  for (std::uint64_t& one : bits) one &= ~(1ULL << (bit_width_of(type) - 2));
  return bits;
}

void print_all() {
  for (int opcode = 0; opcode < kOpcodeCount; ++opcode) {
    for (int pair = 0; pair < kDataTypeCount * kDataTypeCount; ++pair) {
      print_lanes(Opcode(opcode), DataType(pair / kDataTypeCount), DataType(pair % kDataTypeCount));
    }
  }
  for (const DataType type : {f16, f32}) print_reductions_and_ranks(type);
  for (const DataType type : {f16, bf16, f32}) {
    const Bits left = inputs(type, 0);
    const Bits right = inputs(type, 1);
    print_product(type, left, right);
    print_product(type, below_two(left, type), below_two(right, type));
  }
}

}  // namespace
}  // namespace ascsim

int main() { ascsim::print_all(); }
