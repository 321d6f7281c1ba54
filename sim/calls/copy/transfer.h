// Moves bursts between GM and local memory: the one instruction that every form of copy comes down
// to.
#pragma once

#include <optional>

#include "sim/exec/operation.h"

namespace ascsim {

// In bytes; strides run from start to start.
struct BurstShape {
  std::int64_t count = 1;
  std::int64_t bytes = 0;
  std::int64_t gm_stride = 0;
  std::int64_t local_stride = 0;
  std::int64_t gm_alignment = 1;
  std::int64_t local_alignment = kBlockBytes;
  bool continued = false;  // a later step of one call
};

// What surrounds the data in local memory.
struct BurstFill {
  enum class With : std::uint8_t { uninit, value, first_element };

  With with = With::uninit;
  std::int64_t left = 0;  // bytes
  std::int64_t right = 0;
  bool last_only = false;  // `right` follows the last burst alone
  std::uint64_t value = 0;
};

// Ends a call that is meant for the other kind of core.
inline void require_own_memory(const Operation& op, Space space) {
  if (op.core.state.memory(space).size() == 0) throw ForeignCall{};
}

// The GM side of an instruction that stores there. It is atomic if the CTRL register says so.
class GmStore {
 public:
  // It comes before the instruction's operands, since it may let other cores run.
  GmStore(Operation& op, DataType type, std::int64_t bytes, std::int64_t alignment);

  bool is_atomic() const { return options_.combination.has_value(); }
  GmOperand declare(const abi::GmRef& to, const Footprint& footprint) const {
    return op_.use("dst", to, footprint, is_atomic() ? AccessMode::atomic : AccessMode::write,
                   options_);
  }
  void write(const GmOperand& gm, std::int64_t offset, const std::byte* from,
             std::int64_t bytes) const;

 private:
  Operation& op_;
  GmAccessOptions options_;
};

void transfer_in(Operation& op, const abi::LocalRef& to, const abi::GmRef& from,
                 const BurstShape& shape, const BurstFill& fill = {});
void transfer_out(Operation& op, const abi::GmRef& to, const abi::LocalRef& from,
                  const BurstShape& shape);

// By their code in the CTRL register; 0 is for none.
inline constexpr DataType kAtomicTypes[] = {DataType::other, DataType::f32,  DataType::f16,
                                            DataType::i16,   DataType::i32,  DataType::i8,
                                            DataType::bf16,  DataType::other};

}  // namespace ascsim
