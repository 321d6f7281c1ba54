// The record that an API call leaves once its values are computed: all that checking its order
// and timing it need. UB addresses are offsets; GM addresses are simulated, never the host's.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <variant>

#include "sim/isa/cube.h"
#include "sim/isa/data_type.h"
#include "sim/isa/opcode.h"
#include "sim/isa/pipe.h"
#include "sim/isa/scalar_step.h"
#include "sim/isa/site.h"
#include "sim/isa/transfer.h"

namespace ascsim {

// ---- Work of the scalar unit.

// An API call that only does bookkeeping.
struct ScalarCall {
  enum class Job : std::uint8_t {
    simple,  // a query, or a write to a mask or control register
    queue,   // AllocTensor, EnQue, DeQue or FreeTensor, without its flag
    setup,   // making a TPipe, or InitBuffer
    // The end of the 2201's count-form ReduceSum: it waits for the vector pipe, reads the
    // accumulator and stores it. The API does not promise that wait, so it orders no access.
    store_sum,
  };
  Job job = Job::simple;
};

// Time that the kernel states with ASCSIM_SCALAR_CYCLES.
struct ScalarCycles {
  std::uint32_t cycles = 0;
};

// One segment of plain C++, which has run some number of times since its last record. Only the
// chip sees this record, and it does not part two calls that the compiler would fuse.
struct ScalarWork {
  const ScalarStep* steps = nullptr;  // never freed
  std::int64_t runs = 0;
  std::int64_t changes = 0;  // how often its branch went another way than the time before
  std::uint32_t step_count = 0;
  std::uint16_t first_outcome = 0;  // the number of the way that the branch took
  std::uint16_t last_outcome = 0;

  bool operator==(const ScalarWork&) const = default;
};

// Several of those in a row, in one record. A loop repeats the same few lists.
struct ScalarWorkList {
  static constexpr std::size_t kMostWorks = 64;

  std::span<const ScalarWork> works;  // at least two; never freed
};

// GetValue, SetValue and their variants. A GM access goes through the core's data cache if
// `cached`.
struct ScalarAccess {
  std::int64_t address = 0;
  Space space = Space::ub;
  bool write = false;
  bool cached = true;
};

// Writes back and drops the data cache's line at a GM address, or every line.
struct CacheClean {
  std::int64_t address = 0;
  bool entire = false;
};

// ---- Work of the other pipes.

// Strides are in blocks, from start to start.
struct VectorOperand {
  std::uint32_t address = 0;
  std::uint16_t block_stride = 1;
  std::uint16_t repeat_stride = 8;
  std::uint8_t blocks = 0;  // touched in each repeat; 0 for an absent or scalar operand
};

// One memory-based vector instruction.
struct VectorOp {
  Opcode opcode = Opcode::move;
  DataType source_type = DataType::f32;
  DataType result_type = DataType::f32;
  bool count_form = false;  // the call also sets and restores the mask
  std::uint32_t repeats = 0;
  // Cost that depends on data: the records merged by merge_sort, or the lanes moved by gather and
  // scatter; `conflicts` is then the sum over repeats of their bank-conflict degree.
  std::uint32_t elements = 0;
  std::uint32_t conflicts = 0;
  VectorOperand result{};
  std::array<VectorOperand, 2> sources{};
};

// One instruction inside a vector function (3510).
struct RegisterOp {
  Opcode opcode = Opcode::move;
  DataType source_type = DataType::f32;
  DataType result_type = DataType::f32;
  std::uint8_t conflicts = 1;      // gather and scatter: the bank-conflict degree
  std::uint16_t block = 0;         // loads and stores: UB address / 32
  std::uint16_t block_stride = 1;  // loads and stores
  // How many ops back each input (masks included) was produced. 0 for no input, or for one
  // produced more than 65,535 ops ago.
  std::array<std::uint16_t, 4> inputs{};
  std::uint32_t site : 31 = 0;  // stands for the file, the line and the kind of call
  bool ends_loop : 1 = false;   // it is the last op that a loop ran
};

struct RegisterNames;

// `ops` is valid only as long as the batch that holds this record.
struct VectorFunction {
  std::span<const RegisterOp> ops;
  const RegisterNames* names = nullptr;
};

// ---- Ordering.

struct Flag {
  Pipe from = Pipe::scalar;
  Pipe to = Pipe::scalar;
  std::uint8_t id = 0;

  constexpr bool operator==(const Flag&) const = default;
};

// On flag.from: fires once all earlier work of that pipe is complete, and does not block it.
struct SetFlag {
  Flag flag;
};

// On flag.to: blocks that pipe until the flag is set, then clears it.
struct WaitFlag {
  Flag flag;
};

// Holds later work of its pipe until earlier work is complete. On the scalar pipe it is
// PIPE_ALL: nothing more is issued until every pipe is idle.
struct Barrier {};

// Blocks its pipe until the first `count` instructions that this block gave to `source` are
// complete. Every record on that pipe counts, flags and barriers too. On the scalar pipe, this is
// the sync that the device compiler adds before a scalar access; on the others, a pipe mutex.
struct Await {
  Pipe source = Pipe::vector;
  std::uint64_t count = 0;
  bool unit_flag = false;  // it stands for the order that a unit flag gives
};

// Which blocks a cross-core flag joins. sim/isa/block_layout.h explains blocks and groups.
enum class CoreGroup : std::uint8_t {
  all,          // mode 0: every block of the sender's kind sets it and waits for it
  pair,         // mode 1: so do the two vector blocks of a group
  other_kind,   // mode 2: from a cube block to all vector blocks of its group, or the other way
  one_partner,  // mode 4: between a cube block and one vector block of its group
};

// A cube block adds 16 to the id of a mode 4 flag to mean its second vector block. The counters of
// mode 4 are apart from those of the other modes, and have the numbers from this one on.
inline constexpr std::uint8_t kFirstPartnerCounter = 16;

// The counters that stand for the messages of the Matmul library. Their group is one_partner, and
// they have no upper limit.
struct MatmulCounters {
  static constexpr int kDoorbell = 48;      // either vector block raises it for each message
  static constexpr int kFirstMessage = 49;  // one for each vector block
  static constexpr int kFirstReply = 51;
  static constexpr int kObjects = 4;

  static constexpr int reply(int member, int object) {
    return kFirstReply + member * kObjects + object;
  }
};
inline constexpr int kCrossCoreCounters = MatmulCounters::reply(2, 0);

// Fires as a SetFlag does. When every sender has fired, each receiver's counter goes up.
struct SetCrossCore {
  CoreGroup group = CoreGroup::all;
  std::uint8_t id = 0;  // of the counter
};

// Blocks its pipe until this block's counter `id` is positive, then lowers it.
//
// The 3510 can hold back one pipe alone. Values are computed in program order, so that takes two
// records. The first is on the scalar pipe and names the pipe in `holds`: it waits only until the
// senders have issued their sets. The second is on that pipe, and waits until the sets have fired.
struct WaitCrossCore {
  std::uint8_t id = 0;
  Pipe holds = Pipe::scalar;  // the scalar pipe stands for all pipes
};

struct Instruction {
  using Work =
      std::variant<ScalarCall, ScalarCycles, ScalarAccess, CacheClean, Transfer, VectorOp,
                   VectorFunction, SetFlag, WaitFlag, Barrier, Await, SetCrossCore, WaitCrossCore,
                   ScalarWork, LocalTransfer, MatrixOp, FixpipeOp, ScalarWorkList>;

  const char* call = "";  // the API call's name, never freed
  Site site{};
  Pipe pipe = Pipe::scalar;
  Work work;
};

// The segments of plain C++ that a record stands for, if any.
inline std::span<const ScalarWork> plain_code_in(const Instruction& record) {
  if (const auto* list = std::get_if<ScalarWorkList>(&record.work)) return list->works;
  const auto* work = std::get_if<ScalarWork>(&record.work);
  return {work, work != nullptr ? 1U : 0U};
}

}  // namespace ascsim
