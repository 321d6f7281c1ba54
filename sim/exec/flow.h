// Says which bytes of a call's results come from which bytes of its operands, so that uninitialised
// data is followed until it does harm, and a watched value back to its inputs.
#pragma once

#include <initializer_list>
#include <vector>

#include "sim/exec/call_context.h"

namespace ascsim {

inline std::int64_t address_of(const abi::LocalRef& ref) {
  return first_address_of(ref.space) + ref.address;
}

// Consecutive lanes of `bits` bits each: 1 for a comparison's mask.
struct Lanes {
  std::int64_t address = 0;
  int bits = 8;
};

// Addresses are those of sim/isa/address_map.h, and the call has declared their bytes.
// Sources are seen as they were before the call. A result that is never mentioned is a constant.
class Flow {
 public:
  Flow(const CallContext& op, std::vector<UninitRange>& found)
      : core_(op.core), call_(op.call), site_(op.site), found_(found) {}

  // Byte for byte.
  void copy(std::int64_t to, std::int64_t from, std::int64_t bytes);
  // Lane i of `to` comes from lane i of each source. A byte of several lanes is uninitialised only
  // if all of them are, so that a mask's tail does not affect the lanes before it.
  void lanes(Lanes to, std::initializer_list<Lanes> from, std::int64_t count);
  // Every byte of `to` comes from all of `from`.
  void compute(Range to, std::initializer_list<Range> from);
  // The device leaves these bytes undefined.
  void uninit(Range to);

  // Only a watch has a use for these: a scalar operand of every result, and an index that chose
  // where a result comes from or goes.
  void scalar(DataType type, const void* value);
  void steered_by(Range to, Range index);

  // For results that depend on which sources hold values.
  bool written(Range bytes) const;
  // Whether the call may skip describing what comes from these bytes, which saves time.
  bool can_skip(Range bytes) const { return !core_.stream.wants_data_flow() && written(bytes); }

 private:
  template <class Visit>
  void for_each_uninit(Range bytes, Visit&& visit) const;
  void add(Range to, Range from);

  Core& core_;
  const char* call_;
  Site site_;
  std::vector<UninitRange>& found_;
};

}  // namespace ascsim
