// The Reg:: calls that combine lanes: sums, extremes and histograms.
#include "sim/calls/reg/register_call.h"
#include "sim/isa/reduce.h"
#include "sim/isa/shuffle.h"

namespace ascsim {
namespace vf {
namespace {

constexpr int kBins = 128;

Opcode combining(Opcode opcode) {
  if (opcode == Opcode::max_vector || opcode == Opcode::max_block) return Opcode::max;
  return opcode == Opcode::min_vector || opcode == Opcode::min_block ? Opcode::min : Opcode::add;
}

// Whether uninitialised data takes part in `count` lanes from `first`.
bool uses_uninit(View values, int size, const Mask& mask, int first, int count) {
  if (values.clean && mask.flags.clean) return false;
  for (int lane = first; lane < first + count; ++lane) {
    if (mask.unknown(lane) || (mask.active(lane) && values.any_uninit(lane * size, size))) {
      return true;
    }
  }
  return false;
}

// Converts the lanes to the result's type, and sets the masked-off lanes to the identity of
// `combine`.
const std::byte* padded(const Form& form, View values, const Mask& mask, Opcode combine,
                        Data& scratch) {
  const int lanes = form.source.lanes();
  const int size = form.result.size;
  if (size != form.source.size) {
    find_lanes(Opcode::cast, form.result.type, form.source.type)(scratch.bytes, values.bytes,
                                                                 nullptr, nullptr, lanes, {});
  } else if (mask.full()) {
    return values.bytes;
  } else {
    std::memcpy(scratch.bytes, values.bytes, lanes * size);
  }
  const std::uint64_t identity = reduction_identity(combine, form.result.type);
  if (mask.leading >= 0) {
    const int active = mask.leading / mask.stride;
    shuffle::fill(scratch.bytes + active * size, identity, size, lanes - active);
    return scratch.bytes;
  }
  for (int lane = 0; lane < lanes; ++lane) {
    if (!mask.active(lane)) std::memcpy(scratch.bytes + lane * size, &identity, size);
  }
  return scratch.bytes;
}

}  // namespace
}  // namespace vf

using namespace vf;

void abi::reg::reduce(const Form& form, Register* dst, Register* src, Register* mask_register,
                      Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const Opcode opcode = step.record->opcode;
    const Opcode combine = combining(opcode);
    const int lanes = form.source.lanes();
    const int size = form.result.size;
    const bool whole = has_trait(opcode, op_traits::kReducesVector);
    const int width = whole ? lanes : opcode == Opcode::sum_pair ? 2 : lanes / kBlocksPerVector;
    Data scratch[2];
    const View values = step.read(src, form.source, scratch[0]);
    const Mask mask = step.mask(mask_register, form.source.stride());
    step.uses_only(mask.leading);
    const std::byte* const operands = padded(form, values, mask, combine, scratch[1]);

    Data result;
    std::memset(result.bytes, 0, kBytes * form.result.registers);
    LaneMode mode = step.function.arithmetic;
    mode.saturate_integer = false;
    reduce_groups(combine, form.result.type, result.bytes, operands, lanes / width, width, mode);
    const bool with_index = whole && combine != Opcode::add;
    if (with_index) {
      const std::uint64_t index = first_extreme(combine, form.result.type, operands, lanes);
      std::memcpy(result.bytes + size, &index, size);
    }
    for (int group = 0; group < lanes / width; ++group) {
      if (!uses_uninit(values, form.source.size, mask, group * width, width)) continue;
      std::memset(result.flags() + group * size, 1, with_index ? 2 * size : size);
    }
    if (size == 8) step.guess(2, opcode);
    step.write(dst, form.result, result);
  });
}

// Form::option has the bin in its lowest bit, and whether the counts accumulate in the next.
void abi::reg::count_values(const Form& form, Register* dst, Register* src, Register* mask_register,
                            Site site) {
  perform_step(form, site, [&](RegisterCall& step) {
    const View values = step.read(src);
    const View before = step.read(dst);
    const Mask mask = step.mask(mask_register, 1);
    std::uint16_t counts[2 * kBins] = {};
    for (int lane = 0; lane < kBytes; ++lane) {
      if (mask.active(lane)) ++counts[static_cast<int>(values.bytes[lane])];
    }
    for (int bin = 1; bin < 2 * kBins && (form.option & 2) != 0; ++bin)
      counts[bin] += counts[bin - 1];
    Data result;
    find_lanes(Opcode::add, DataType::u16, DataType::u16)(
        result.bytes, before.bytes, counts + (form.option & 1) * kBins, nullptr, kBins, {});
    const bool spoiled = uses_uninit(values, 1, mask, 0, kBytes);
    if (spoiled || !before.clean) {
      shuffle::merge_flags(result.flags(), 2, spoiled ? kFlags.data() : before.uninit, 2, kBins);
    }
    step.write(dst, result);
  });
}

}  // namespace ascsim
