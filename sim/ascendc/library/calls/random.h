// PhiloxRandom: the Philox4x32 generator of Salmon et al., "Parallel Random Numbers: As Easy as
// 1, 2, 3" (2011). Each counter gives four words.
#pragma once

#include "sim/ascendc/library/calls/signature.h"
#include "sim/ascendc/library/engine/operators.h"

namespace AscendC {

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

}  // namespace AscendC

namespace ascsim::library {

class Philox {
 public:
  // Row r starts `stride` words further on in the stream than row r - 1.
  ASCSIM_PLANNING Philox(CallSteps& steps, const LocalRef& dst, const uint32_t* key,
                         const uint32_t* counter, int rounds, Area area, int64_t stride)
      : steps_(steps) {
    const int64_t count = area.rows * area.columns;
    const int64_t counters = ceil_div(count, 4);
    steps.writes("dst", dst, 4 * count);
    // Half of the space is left to the formulas.
    constexpr int64_t kLeast = 2 * kArrays * kBlockBytes;
    const LocalRef space = retyped(steps.scratch(kLeast), DataType::u32);
    lanes_ = lesser(ceil_div(counters, kFloatsPerBlock), space.bytes / kLeast) * kFloatsPerBlock;
    arrays_ = {steps.keep(space, kArrays * 4 * lanes_), 4 * lanes_};
    for (int64_t first = 0; first < counters; first += lanes_) {
      count_from(counter, first, ceil_div(area.columns, 4), stride / 4);
      const LocalRef words = scramble(key, rounds);
      Formula formula({1, lesser(4 * lanes_, count - 4 * first)});
      Term word = formula.read({"sharedTmpBuffer", retyped(words, kInt), Shaping::matrix});
      // A float takes the low 23 bits as its fraction.
      if (dst.type == kFloat) word = ((word & 0x7fffff) + bits_of(1.0F)).as(kFloat) - 1;
      formula.store({"dst", dst.advanced(16 * first), Shaping::matrix}, word.as(dst.type));
      evaluate(steps, formula);
    }
  }

 private:
  // Four words, four products and two spare; then two pairs and the result, four arrays long.
  static constexpr int64_t kArrays = 18;

  // The first four arrays get the 128-bit counters, low word first.
  ASCSIM_PLANNING void count_from(const uint32_t* counter, int64_t first, int64_t each_row,
                                  int64_t row_step) {
    Formula f({1, lanes_});
    const Term place = f.position() + first;
    Term added = place + quotient(place, each_row) * (row_step - each_row);
    for (int word = 0; word < 4; ++word) {
      const Term base = static_cast<std::int32_t>(counter[word]);
      const Term sum = added + base;
      f.store({"sharedTmpBuffer", arrays_.from(word).as(kInt).ref, Shaping::matrix}, sum);
      // `added` is below 2^31, so the sum carries only by clearing the top bit.
      added = (has_sign(~sum) & (counter[word] >> 31)) & 1;
    }
    evaluate(steps_, f);
  }

  ASCSIM_PLANNING void exclusive_or(const UbView& to, const UbView& a, const UbView& b) {
    const UbView both = arrays_.from(8);
    steps_.lanewise(VectorCall::And, both, a, b, {1, lanes_});
    steps_.lanewise(VectorCall::Or, to, a, b, {1, lanes_});
    steps_.lanewise(VectorCall::Sub, to, to, both, {1, lanes_});
  }

  // Gives the words in the order of the stream.
  ASCSIM_PLANNING LocalRef scramble(const uint32_t* key, int rounds) {
    const uint32_t multipliers[] = {0xD2511F53, 0xCD9E8D57};
    const uint32_t key_steps[] = {0x9E3779B9, 0xBB67AE85};
    const UbView constant = arrays_.from(9);
    const auto word = [&](int index) { return arrays_.from(index); };
    for (int round = 0; round < rounds; ++round) {
      for (int half = 0; half < 2; ++half) {
        steps_.fill(constant, multipliers[half], {1, lanes_});
        steps_.begin();
        abi::multiply_wide(steps_.basic(VectorCall::Mull), lanes_, word(4 + 2 * half).ref,
                           word(5 + 2 * half).ref, word(2 * half).ref, constant.ref);
      }
      for (int half = 0; half < 2; ++half) {
        const UbView high = word(7 - 2 * half);
        exclusive_or(high, high, word(2 * half + 1));
        steps_.fill(constant, key[half] + round * key_steps[half], {1, lanes_});
        exclusive_or(word(2 * half), high, constant);
        steps_.convert(word(2 * half + 1), word(6 - 2 * half), {1, lanes_});
      }
    }
    const auto interleave = [&](int to, int a, int b, int arrays) {
      const LocalRef second = word(b).ref;
      steps_.begin();
      abi::interleave(steps_.basic(VectorCall::Interleave), word(to).ref, word(to + arrays).ref,
                      word(a).ref, &second, arrays * lanes_);
    };
    interleave(10, 0, 2, 1);
    interleave(12, 1, 3, 1);
    interleave(14, 10, 12, 2);
    return word(14).ref;
  }

  CallSteps& steps_;
  UbView arrays_;
  int64_t lanes_;
};

ASCSIM_PLANNING void generate(const LibraryCall& call, const LocalRef& dst, const uint32_t* key,
                              const uint32_t* counter, int rounds, Area area, int64_t stride) {
  CallSteps steps(call, dst.type, on_3510(kInt32s | TypeSet(kFloat)));
  steps.require(rounds == 7 || rounds == 10, "7 or 10 rounds");
  if (steps.in_range("the number of elements", area.rows * area.columns, 0, 65535) == 0) return;
  const Philox philox(steps, dst, key, counter, rounds, area, stride);
}

}  // namespace ascsim::library

// clang-format off
ASCSIM_DEFINE(PhiloxRandom, (uint16_t Rounds = 7, class T),
  (Ub<T> dst, const PhiloxKey& key, const PhiloxCounter& counter, ElementCount count),
  generate(call, dst.ref(), key, counter, Rounds, {1, count}, 0))
ASCSIM_DEFINE(PhiloxRandom, (uint16_t Rounds = 7, class T),
  (Ub<T> dst, const PhiloxKey& key, const PhiloxCounter& counter, const PhiloxRandomParams& params),
  abi::require_rule(call, params.column % 4 == 0 && params.stride % 4 == 0 &&
                    params.stride >= params.column,
                    "a column and a stride that are multiples of 4, the stride being no smaller");
  generate(call, dst.ref(), key, counter, Rounds, {params.row, params.column}, params.stride))
// clang-format on
