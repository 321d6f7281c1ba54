// The tables and the calls that python/ascsim/_toolchain/ir adds to a kernel's code. That writes
// LLVM IR, and so has its own copy of each layout and each signature. Host code makes these calls
// too, and they then do nothing.
#pragma once

#include <cstdint>

#include "sim/isa/scalar_step.h"

namespace ascsim::abi {

// One segment of plain C++, with what it has done since its last record.
struct Segment {
  std::int64_t runs;
  std::int64_t outcome;  // the number of the way that its branch took last, from 1; 0 with no runs
  std::int64_t changes;  // how often the branch went another way than the time before
  std::int64_t first_outcome;
  Segment* next;  // among those that have run
  const ScalarStep* steps;
  std::int64_t step_count;
};

// One call of a function that is called from several lines.
struct CallLink {
  const char* callee;
  const char* file;
  std::uint32_t line;
};

enum class OffsetArithmetic : std::int32_t {
  add,
  multiply,
  shift,
  signed_add,
  signed_multiply,
  narrow,  // from 64 bits; there is no second operand
};

extern "C" {

// The segment has run once more. If `outcome` is the segment's, the kernel may just raise `runs`.
void ascsim_count(Segment* segment, std::int64_t outcome);

// These come just before the access. A line of 0 stands for that of the last API call. `origin` is
// as in GmRef, and `alignment` is what the compiler takes for granted. A read is made from the
// address that comes back.
const void* ascsim_read(const void* pointer, std::uint64_t bytes, std::uintptr_t origin,
                        std::uint32_t alignment, const char* file, std::uint32_t line);
void ascsim_write(const void* pointer, std::uint64_t bytes, std::uintptr_t origin,
                  std::uint32_t alignment, const char* file, std::uint32_t line);

// The present value of Site::caller.
std::uint32_t ascsim_callers();
// The API calls that follow are reached through `outer` and then through `links`, which run
// inwards and end with a null callee. `links` may be null.
void ascsim_called_through(std::uint32_t outer, const CallLink* links);

// Before 32-bit arithmetic whose result becomes an offset.
void ascsim_check_offset(OffsetArithmetic arithmetic, std::int64_t first, std::uint32_t second,
                         const char* file, std::uint32_t line);

// The host address of a __ubuf__ array. Each array has a `key` of its own.
void* ascsim_ub_array(const void* key, std::int64_t bytes, const char* file, std::uint32_t line);
// Comes before each use of a __gm__ array, which is declared at this line.
void ascsim_gm_array(void* data, std::int64_t bytes, int writable, std::uint32_t line);
}

}  // namespace ascsim::abi
