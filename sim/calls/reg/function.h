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

// The Register::Head of a mask whose first `count` lanes are active.
inline Register::Head first_lanes(std::uint64_t id, int stride, int count) {
  return {id, 0, 1, static_cast<std::uint64_t>(stride), static_cast<std::uint64_t>(count * stride)};
}
// The head of any other register that holds no uninitialised data.
inline Register::Head written_by(std::uint64_t id) { return {id, 0, 0, 0, 0}; }

// The names for ops whose file numbers are indices into `files`.
const RegisterNames* register_names_for(const std::vector<const char*>& files);

struct Function {
  // A longer function is timed in parts, so that memory use stays bounded.
  static constexpr std::size_t kMostOps = 1 << 16;

  int depth = 0;      // of nested scopes
  bool open = false;  // a function is open, and the chip has vector functions
  Site site{};
  LaneMode arithmetic{};  // as the control register has it
  // The instructions of a block are numbered consecutively. Those up to `before` belong to earlier
  // functions.
  std::uint64_t before = 0;
  std::uint64_t last = 0;
  std::vector<RegisterOp> ops;
  // A Shortcut applies only while there are fewer ops than this, so that it never allocates.
  std::size_t room = 0;
  Accesses accesses;
  std::vector<UninitOrigin> origins;
  std::vector<Unflushed> unflushed;

  // RegisterOp::site holds an index into this
  std::vector<const char*> files;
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
  // Whether this function has written the register, and all its bytes are initialised and up to
  // date.
  ASCSIM_HOT bool holds_values(const Register& from) const {
    return from.head.id > before && !from.head.unfilled && !from.head.dirty;
  }

  // Returns the number of an origin of uninitialised data. Each call has one number, which refers
  // to the latest such data of that call.
  std::uint16_t number(const UninitOrigin& origin);
  // Whether the instruction in progress needs the result of instruction `id`, by any path.
  bool depends_on(std::uint64_t id) const;
  // Issues one record for the instructions so far.
  void issue(Core& core);
};

}  // namespace ascsim::vf
