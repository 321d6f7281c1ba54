// Moves bursts between GM and UB: the one instruction that every form of copy comes down to.
#pragma once

#include <optional>

#include "sim/exec/operation.h"

namespace ascsim {

// In bytes; strides run from start to start.
struct BurstShape {
  std::int64_t count = 1;
  std::int64_t bytes = 0;
  std::int64_t gm_stride = 0;
  std::int64_t ub_stride = 0;
  std::int64_t gm_alignment = 1;
  std::int64_t ub_alignment = kBlockBytes;
  bool continued = false;  // a later step of one call
};

// What surrounds the data in UB.
struct BurstFill {
  enum class With : std::uint8_t { uninit, value, first_element };

  With with = With::uninit;
  std::int64_t left = 0;  // bytes
  std::int64_t right = 0;
  bool last_only = false;  // `right` follows the last burst alone
  std::uint64_t value = 0;
};

void transfer_in(Operation& op, const abi::LocalRef& to, const abi::GmRef& from,
                 const BurstShape& shape, const BurstFill& fill = {});
// Atomic if the CTRL register says so.
void transfer_out(Operation& op, const abi::GmRef& to, const abi::LocalRef& from,
                  const BurstShape& shape);

// By their code in the CTRL register; 0 is for none.
inline constexpr DataType kAtomicTypes[] = {DataType::other, DataType::f32,  DataType::f16,
                                            DataType::i16,   DataType::i32,  DataType::i8,
                                            DataType::bf16,  DataType::other};

}  // namespace ascsim
