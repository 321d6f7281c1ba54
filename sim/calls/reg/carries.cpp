// The 32-bit Reg:: calls that have two results: a product's halves, or a sum and its carry.
#include "sim/calls/reg/register_call.h"
#include "sim/isa/lanes.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace {

constexpr int kWordBytes = 4;
constexpr int kWordLanes = vf::kBytes / kWordBytes;

// The first result is the low word of each 64-bit lane, and the second is the high word.
void write_words(vf::RegisterCall& step, abi::reg::Register* low, abi::reg::Register* high,
                 vf::Data& wide, std::initializer_list<vf::View> sources,
                 abi::reg::Register* mask_register) {
  for (const vf::View& source : sources) {
    if (!source.clean) shuffle::merge_flags(wide.flags(), 8, source.uninit, kWordBytes, kWordLanes);
  }
  const vf::Mask mask = step.mask(mask_register, kWordBytes);
  for (const int half : {0, 1}) {
    vf::Data words;
    words.rearrange(
        [&](std::byte* to, const std::byte* from) {
          shuffle::pick(to, from, {kWordBytes, 8, half}, kWordLanes);
        },
        vf::View(wide));
    step.write(half == 0 ? low : high, words, mask);
  }
}

}  // namespace

using namespace vf;

void abi::reg::multiply_wide(const Form& form, Register* low, Register* high, Register* a,
                             Register* b, Register* mask, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const View x = step.read(a);
    const View y = step.read(b);
    const DataType wide = form.source.type == DataType::i32 ? DataType::i64 : DataType::u64;
    Data products;
    find_lanes(Opcode::mul_wide, wide, form.source.type)(products.bytes, x.bytes, y.bytes, nullptr,
                                                         kWordLanes, {});
    write_words(step, low, high, products, {x, y}, mask);
  });
}

// A subtraction adds the complement, so its carry is 1 if it does not borrow.
void abi::reg::compute_with_carry(const Form& form, Register* carry, Register* dst, Register* a,
                                  Register* b, Register* carry_in, Register* mask, Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const bool subtracts = step.record->opcode == Opcode::sub_carry;
    const View x = step.read(a);
    const View y = step.read(b);
    const Mask in = step.mask(carry_in, kWordBytes);
    Data sums;
    for (int lane = 0; lane < kWordLanes; ++lane) {
      const std::uint64_t sum = x.lane(lane, kWordBytes) +
                                (y.lane(lane, kWordBytes) ^ (subtracts ? UINT32_MAX : 0)) +
                                ((carry_in != nullptr ? in.active(lane) : subtracts) ? 1 : 0);
      std::memcpy(sums.bytes + lane * sizeof sum, &sum, sizeof sum);
    }
    write_words(step, dst, carry, sums, {x, y, in.flags}, mask);
  });
}

}  // namespace ascsim
