// The scalar unit's accesses to UB and GM. A reference points at the element itself.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"
#include "sim/abi/vector.h"

namespace ascsim::abi {

void get_value(const LocalRef& from, void* value, int bytes, Site site);
void set_value(const LocalRef& to, const void* value, int bytes, Site site);
void get_value(const GmRef& from, void* value, int bytes, Site site);
void set_value(const GmRef& to, const void* value, int bytes, Site site);

// For operator(), whose result may be read or written: the element's host address.
void* element(const LocalRef& ref, int bytes, Site site);
void* element(const GmRef& ref, int bytes, Site site);
// The host address of a UB offset.
std::uint64_t host_address(std::int64_t address);

void read_past_cache(const GmRef& from, void* value, Site site);
void write_past_cache(const GmRef& to, const void* value, Site site);
void clean_cache(const GmRef& ref, bool entire, Site site);

void cast_scalar(void* result, DataType type, float value, CastMode mode);

enum class ScalarAtomic : std::uint8_t { add, max, min, exchange, compare_and_swap };

// `value` is the operand, and receives what GM held. `expected` is for compare_and_swap.
void scalar_atomic(const char* call, ScalarAtomic operation, const GmRef& ref, void* value,
                   const void* expected, Site site);

}  // namespace ascsim::abi
