// Copies from GM to a local memory that the host has not carried out yet.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/isa/footprint.h"

namespace ascsim {

// Most loaded bytes are read once and then replaced. If their reader takes them straight from GM,
// the host never has to copy them. Ranges are offsets in the local memory, which starts at
// `memory`.
class DeferredLoads {
 public:
  // Finding a shorter load again would cost more than copying it.
  static constexpr std::int64_t kLeastBytes = 1024;

  struct Load {
    Range bytes;
    const std::byte* source = nullptr;
    bool changeable = true;  // a kernel may write to the source
  };

  bool empty() const { return loads_.empty(); }
  void clear() { loads_.clear(); }

  // The source must not change until the load has been completed.
  void add(const Load& load, std::byte* memory);

  // These carry out every load that has any of these bytes as its target, or as its source.
  void complete(Range bytes, std::byte* memory);
  void complete_from(std::span<const std::byte> source, std::byte* memory);
  void complete_changeable(std::byte* memory);

  // Calls visit(Range piece, const std::byte* contents) for the consecutive pieces of `bytes`.
  template <class Visit>
  void for_each_piece(Range bytes, const std::byte* memory, Visit&& visit) const {
    std::int64_t at = bytes.begin;
    for (auto load = first_after(at); load != loads_.end() && load->bytes.begin < bytes.end;
         ++load) {
      const Range piece = load->bytes & bytes;
      if (at < piece.begin) visit(Range{at, piece.begin}, memory + at);
      visit(piece, load->source + (piece.begin - load->bytes.begin));
      at = piece.end;
    }
    if (at < bytes.end) visit(Range{at, bytes.end}, memory + at);
  }

 private:
  using Loads = std::vector<Load>;

  // The first load that ends after this address.
  Loads::const_iterator first_after(std::int64_t address) const {
    return std::ranges::partition_point(
        loads_, [&](const Load& load) { return load.bytes.end <= address; });
  }

  Loads loads_;  // in order of address; no two overlap
};

}  // namespace ascsim
