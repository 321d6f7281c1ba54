#include "sim/calls/reg/view.h"

#include "sim/isa/shuffle.h"

namespace ascsim::vf {

View unpack_bits(Data& flags, View bits, int bytes) {
  shuffle::unpack_flags(flags.bytes, bits.bytes, bytes);
  if (!bits.clean) shuffle::merge_flags(flags.flags(), 8, bits.uninit, 1, bytes);
  return flags;
}

View pack_bits(Data& bits, View flags, int stride) {
  const auto pack = [&](const std::byte* from) {
    alignas(16) std::byte governing[kBytes] = {};
    shuffle::pick(governing, from, {1, stride}, kBytes / stride);
    return shuffle::pack_flags(governing);
  };
  const ByteMask values = pack(flags.bytes);
  std::memcpy(bits.bytes, &values, sizeof values);
  if (flags.clean) return bits;
  const ByteMask unknown = pack(flags.uninit);
  for (int byte = 0; byte < kBlockBytes; ++byte) {
    bits.flags()[byte] = std::byte{(unknown.words[byte / 8] >> 8 * (byte % 8) & 0xFF) == 0xFF};
  }
  return bits;
}

}  // namespace ascsim::vf
