// The vector function that a core has open.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "sim/abi/reg.h"
#include "sim/calls/reg/accesses.h"
#include "sim/calls/reg/register_flow.h"
#include "sim/calls/reg/table.h"
#include "sim/isa/lane_mode.h"
#include "sim/isa/register_names.h"

namespace ascsim::vf {

// Unaligned stores whose last bytes still wait in their register.
struct Unflushed {
  const char* call = nullptr;  // null once flushed
  Site site{};
};

// The head of a mask whose first `count` lanes are active.
inline Register::Head first_lanes(std::uint64_t id, int stride, int count) {
  return {id, 0, 1, static_cast<std::uint64_t>(stride), static_cast<std::uint64_t>(count * stride)};
}
// The head of any other register that holds no uninitialised data.
inline Register::Head written_by(std::uint64_t id) { return {id, 0, 0, 0, 0}; }

// For ops whose files have these numbers.
const RegisterNames* register_names_for(const std::vector<const char*>& files);

struct Function {
  // A longer function is timed in parts, so that memory stays flat.
  static constexpr std::size_t kMostOps = 1 << 16;

  int depth = 0;      // of nested scopes
  bool open = false;  // and on a chip that has vector functions
  Site site{};
  LaneMode arithmetic{};  // as the control register has it
  // Instructions are numbered through the block. Those up to `before` are of earlier functions.
  std::uint64_t before = 0;
  std::uint64_t last = 0;
  std::vector<RegisterOp> ops;
  // A Shortcut applies only while there are fewer ops than this, so that it never allocates.
  std::size_t room = 0;
  Accesses accesses;
  std::vector<UninitOrigin> origins;
  std::vector<Unflushed> unflushed;

  std::vector<const char*> files;        // numbers them, for RegisterOp::site
  const RegisterNames* names = nullptr;  // for those files
  const char* file = nullptr;            // the last that was asked for, and its number
  std::uint32_t file_number = 0;
  std::bitset<256> approximated;  // by Call

  RegisterFlow register_flow;
  std::optional<std::int64_t> to_store;  // what the last Squeeze added, until it is stored

  // For RegisterOp::site. The low bits count the instructions of one call.
  ASCSIM_HOT std::uint32_t key_of(Call call, Site at) const {
    return RegisterNames::key_of(file_number, at.line, static_cast<int>(call));
  }
  // Records an instruction, whose id is then `last`.
  ASCSIM_HOT RegisterOp& start(Opcode opcode, const Form& form, std::uint32_t key) {
    static constexpr RegisterOp kBlank;
    ops.push_back(kBlank);
    RegisterOp& op = ops.back();
    op.opcode = opcode;
    op.source_type = form.source.type;
    op.result_type = form.result.type;
    op.site = key;
    ++last;
    return op;
  }
  // Whether its bytes can be used as they are.
  ASCSIM_HOT bool holds_values(const Register& from) const {
    return from.head.id > before && !from.head.unfilled && !from.head.dirty;
  }

  // Numbers the origins of uninitialised data. Each call has one number, which describes its latest
  // uninitialised data.
  std::uint16_t number(const UninitOrigin& origin);
  // Whether the instruction in progress needs the result of instruction `id`, by any path.
  bool depends_on(std::uint64_t id) const;
  // Ends the record of the instructions so far.
  void issue(Core& core);
};

}  // namespace ascsim::vf
