// The records of the cube core's own instructions. Copies between GM and L1 are plain Transfers.
#pragma once

#include <cstdint>

#include "sim/isa/data_type.h"
#include "sim/isa/pipe.h"
#include "sim/isa/transfer.h"

namespace ascsim {

// The unit flag lets a Fixpipe follow an Mmad through L0C, one 512-byte block at a time.
enum class UnitFlag : std::uint8_t {
  off = 0,
  keep = 2,  // waits for each block, and leaves its state as it is
  flip = 3,  // waits for each block, and then hands it to the other pipe
};

// A copy between two local memories, or a fill of one.
struct LocalTransfer {
  enum class Form : std::uint8_t { plain, transposing, image_to_column, fill };

  Space from = Space::l1;  // the same as `to` for a fill
  Space to = Space::l0a;
  Form form = Form::plain;
  std::uint32_t bytes = 0;  // that arrive, padding included
  std::uint32_t bursts = 1;
};

// One Mmad, which computes an m x n block of L0C.
struct MatrixOp {
  std::uint16_t m = 0;
  std::uint16_t n = 0;
  std::uint16_t k = 0;
  DataType operand_type = DataType::f16;
  bool hf32 = false;
  UnitFlag unit_flag = UnitFlag::off;
  std::uint32_t result_offset = 0;  // in L0C
};

// One Fixpipe, which moves an m x n block out of L0C.
struct FixpipeOp {
  Transfer gm{};                    // where it writes, if `to` is GM
  std::uint32_t source_offset = 0;  // in L0C
  std::uint16_t m = 0;              // the rows of all its matrices
  std::uint16_t n = 0;
  Space to = Space::gm;
  DataType result_type = DataType::f32;
  UnitFlag unit_flag = UnitFlag::off;
  bool to_both_vector_cores = false;  // each of the two gets half of the block
};

}  // namespace ascsim
