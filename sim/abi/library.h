// What the high-level calls in sim/ascendc/library need beside the basic calls: a way to report
// faults under the user's call, and scratch space.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"

namespace ascsim::abi {

// One use of a high-level call in a kernel.
struct LibraryCall {
  const char* name;
  Site site;
  const LocalRef* scratch = nullptr;  // null stands for the UB that no buffer has taken
};

// The element types that a call takes on each architecture.
struct ArchTypes {
  TypeSet on_2201;
  TypeSet on_3510;
};

// Between these the mask belongs to the call, whose time is marked as approximate.
void begin_library_call(const LibraryCall& call);
void end_library_call(const LibraryCall& call);
void vector_barrier(const LibraryCall& call);

// These stop the launch unless the rule holds. `rule` completes "<call> needs".
void require_type(const LibraryCall& call, DataType type, const ArchTypes& types);
void require_3510(const LibraryCall& call, const char* what);
void require_range(const LibraryCall& call, const char* what, std::int64_t value, std::int64_t low,
                   std::int64_t high);
void require_rule(const LibraryCall& call, bool holds, const char* rule);

// The bytes of an argument that a call uses.
struct Argument {
  const char* role;
  std::int64_t address;
  std::int64_t bytes;
};
// What the vendor says of a result that lies exactly on a source. Other overlaps are all errors.
enum class InPlace : std::uint8_t { allowed, not_promised, wrong };
void check_overlap(const LibraryCall& call, const Argument& result, const Argument& source,
                   InPlace in_place);

// The call's scratch space. Stops the launch if that has fewer than `least` bytes.
LocalRef take_scratch(const LibraryCall& call, std::int64_t least);

// Whether scratch space begins with these eight bytes. Looking takes no time and is no access.
bool starts_with(const LibraryCall& call, const LocalRef& scratch, std::uint64_t bits);

}  // namespace ascsim::abi
