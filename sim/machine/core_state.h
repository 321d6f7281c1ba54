// The architectural state of one core: all that an instruction can read or change, apart from GM
// and the flags. The 3510's vector registers are variables of the kernel (sim/abi/reg.h).
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "sim/abi/copies.h"
#include "sim/abi/vector_move.h"
#include "sim/abi/vector_reduce.h"
#include "sim/isa/byte_mask.h"
#include "sim/isa/core_kind.h"
#include "sim/machine/buffer_layout.h"
#include "sim/machine/control_register.h"
#include "sim/machine/global_memory.h"
#include "sim/machine/local_memory.h"

namespace ascsim {

struct CubeState;

struct ReducedRegister {
  abi::Reduced reduced{};
  DataType type = DataType::other;  // until a reduction fills it
  bool written = true;              // false if it comes from uninitialised data
  const char* caveat = nullptr;     // why the vendor does not promise it
};

// The vector unit's special registers, which carry state from one call to the next.
struct VectorRegisters {
  bool counter_mode = false;
  ByteMask mask = ByteMask::full();  // a bit for each lane; in counter mode, word 0 is the count
  std::array<std::uint64_t, 2> compare{};
  std::optional<std::uint64_t> dequant_scale;
  bool dequant_scale_is_half = false;  // otherwise it is a word with an offset and a sign mode
  std::optional<abi::LocalRef> dequant_table;
  ReducedRegister sum;
  ReducedRegister extreme;
  std::optional<abi::MergeCounts> merge_counts;  // of the last merge that could suspend
  std::int64_t squeezed_bytes = 0;               // the 3510's AR register
};

// What applies to every later copy between GM and UB.
struct CopyRegisters {
  std::optional<std::uint64_t> pad_value;
  std::array<abi::CopyLoop, 2> loops[2];  // [to UB]: inner, outer
};

// The 3510's mutexes pass from pipe to pipe in program order.
struct PipeMutex {
  bool allocated = false;
  bool locked = false;
  Pipe pipe = Pipe::scalar;        // that holds it, or held it last
  std::uint64_t instructions = 0;  // that the pipe had been given when it unlocked the mutex
  Site locked_at{};
};

inline constexpr int kMutexIds = 32;

struct CoreState {
  // Every memory is then uninitialised, and every register has its first value.
  void begin_block(const CoreKind& core_kind, int block_index, bool saturates_float16);
  // For example, "bytes 0..63 of argument 'x'". The addresses are those of sim/isa/address_map.h.
  std::string describe(Range bytes, const GlobalMemory& gm) const;

  LocalMemory& memory(Space space) { return memories[index_of(space)]; }
  const LocalMemory& memory(Space space) const { return memories[index_of(space)]; }
  BufferLayout& layout(Space space) { return layouts[index_of(space)]; }
  const BufferLayout& layout(Space space) const { return layouts[index_of(space)]; }

  const CoreKind* kind = nullptr;
  Arch arch = Arch::dav_2201;
  int index = 0;  // among the cores of the launch
  int block = 0;

  std::array<LocalMemory, kSpaceCount> memories;  // those that the kind lacks have no bytes
  std::array<BufferLayout, kSpaceCount> layouts;  // the buffers that the block has placed in each
  ControlRegister control;
  VectorRegisters vector;
  CopyRegisters copy;
  std::shared_ptr<CubeState> cube;  // null on a vector core
  std::array<PipeMutex, kMutexIds> mutexes{};
};

}  // namespace ascsim
