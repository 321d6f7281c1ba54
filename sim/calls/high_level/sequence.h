// A high-level call as a sequence of basic instructions. The vendor's own sequences are not
// documented, so the report marks the time of these as approximate.
#pragma once

#include "sim/abi/vector_high_level.h"
#include "sim/abi/vector_reduce.h"
#include "sim/calls/vector/stream.h"

namespace ascsim::vector {

inline abi::Operand tensor(const abi::LocalRef& ref) { return {abi::Operand::Kind::tensor, ref}; }
abi::Operand scalar(float value, DataType type);

inline abi::LocalRef retyped(abi::LocalRef ref, DataType type) {
  ref.type = type;
  return ref;
}

// Rows in UB, `pitch` bytes from start to start.
struct Matrix {
  abi::LocalRef ref;
  std::int64_t pitch = 0;    // 0 makes one row stand for all
  bool block_a_row = false;  // each row is one block, which stands for all its columns
};

// Each method is a step, which waits for the one before it.
class Sequence {
 public:
  Sequence(Operation& op, abi::VectorCall id, DataType type);
  Sequence(const Sequence&) = delete;
  Sequence& operator=(const Sequence&) = delete;
  ~Sequence();

  // Begins a step whose instructions the caller issues.
  void step();

  void lanewise(abi::VectorCall id, const abi::LocalRef& dst, const abi::Operand& a,
                const abi::Operand& b, std::int64_t count, abi::CastMode mode = {});
  void cast(const abi::LocalRef& dst, const abi::LocalRef& src, std::int64_t count) {
    lanewise(abi::VectorCall::Cast, dst, tensor(src), {}, count);
  }
  // A block of copies of each of `count` elements.
  void to_blocks(const abi::LocalRef& dst, const abi::LocalRef& src, std::int64_t count);

  // These take at most kMaxRepeats rows.
  void rowwise(abi::VectorCall id, const Matrix& dst, const Matrix& a, const Matrix& b,
               std::int64_t rows, std::int64_t length);
  // `scratch` has reduce_rows_bytes() for each row.
  void reduce_rows(abi::Reduction reduction, const abi::LocalRef& dst, const Matrix& src,
                   std::int64_t rows, std::int64_t length, const abi::LocalRef& scratch);

  // The time of an instruction over `vectors` vectors, for a call that computes its values itself.
  void account(Opcode opcode, const abi::LocalRef& dst, const abi::LocalRef& src,
               std::int64_t vectors, std::int64_t elements = 0);

 private:
  Operation& op_;
  bool begun_ = false;
};

std::int64_t reduce_rows_bytes(std::int64_t length, int element_bytes);

}  // namespace ascsim::vector
