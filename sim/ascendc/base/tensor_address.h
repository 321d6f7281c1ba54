// Placing a LocalTensor by hand, through SetAddr or the fields of its address_.
#pragma once

#include "sim/abi/buffers.h"
#include "sim/ascendc/base/language.h"

namespace AscendC {

using TBufHandle = uint8_t*;

struct TBuffAddr {
  uint32_t dataLen = 0;     // bytes; 0 leaves the size open
  uint32_t bufferAddr = 0;  // offset in the memory
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = 0;  // a TPosition
};

}  // namespace AscendC

namespace ascsim {

// A tensor that is placed by hand belongs to no buffer, so only its memory's bounds apply to it.
constexpr void place_by_hand(abi::LocalRef& ref) {
  const auto position = static_cast<abi::Position>(ref.position);
  const Space space = position == abi::Position::GM ? Space::ub  // it has yet to be set
                                                    : abi::memory_at(position);
  if (ref.bytes <= 0) ref.bytes = UINT32_MAX;
  ref.region = space != Space::gm ? abi::LocalRef::kNoRegion : abi::LocalRef::kNoMemory;
  ref.space = space != Space::gm ? space : Space::ub;
}

// One field of address_. It lies over the whole reference, so that a write can update the rest.
template <class Value, auto field>
struct AddressField {
  abi::LocalRef ref;

  operator Value() const { return static_cast<Value>(ref.*field); }
  void operator=(Value value) {
    ref.*field = value;
    place_by_hand(ref);
  }
  void operator+=(Value step) { *this = *this + step; }
};

// It differs by element type, so that assigning one to another never changes a tensor's type.
template <class Element>
union TensorAddress {
  template <class Value, auto field>
  struct Field : AddressField<Value, field> {
    using AddressField<Value, field>::operator=;
  };

  abi::LocalRef ref;
  Field<uint32_t, &abi::LocalRef::bytes> dataLen;
  Field<uint32_t, &abi::LocalRef::address> bufferAddr;
  Field<uint8_t, &abi::LocalRef::position> logicPos;

  constexpr TensorAddress(const abi::LocalRef& first = {}) : ref(first) {}

  void operator=(const AscendC::TBuffAddr& address) {
    ref.address = address.bufferAddr;
    ref.bytes = address.dataLen;
    ref.position = address.logicPos;
    place_by_hand(ref);
  }
  operator AscendC::TBuffAddr() const { return {dataLen, bufferAddr, nullptr, logicPos}; }
};

}  // namespace ascsim
