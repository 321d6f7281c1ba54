// The vector function that a core has open.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "sim/runtime/calls/reg/accesses.h"
#include "sim/runtime/calls/reg/table.h"

namespace ascsim::vf {

// Unaligned stores whose last bytes still wait in their register.
struct Unflushed {
  const char* call = nullptr;  // null once flushed
  Site site{};
};

struct Function {
  // A longer function is timed in parts, so that memory stays flat.
  static constexpr std::size_t kMostOps = 1 << 16;

  int depth = 0;      // of nested scopes
  bool open = false;  // and on a chip that has vector functions
  Site site{};
  // Instructions are numbered through the block. Those up to `before` are of earlier functions.
  std::uint64_t before = 0;
  std::uint64_t last = 0;
  std::vector<RegisterOp> ops;
  Accesses accesses;
  std::vector<GarbageOrigin> origins;
  std::vector<Unflushed> unflushed;

  std::vector<const char*> files;  // numbers them, for RegisterOp::site
  const char* file = nullptr;      // the last that was asked for, and its number
  std::uint32_t file_number = 0;
  std::bitset<256> approximated;  // by Call

  std::int64_t squeezed_bytes = 0;       // the AR register
  std::optional<std::int64_t> to_store;  // what the last Squeeze added, until it is stored

  void find_file(const char* name);
  // A number for where garbage comes from. A call has one, which tells of its last garbage.
  std::uint16_t number(const GarbageOrigin& origin);
  // Whether `next`, the coming instruction, needs the result of instruction `id`, by any path.
  bool depends(const RegisterOp& next, std::uint64_t id) const;
  // Ends the record of the instructions so far.
  void issue(Core& core);
};

}  // namespace ascsim::vf
