// What a translated Triton kernel hands to the routines: views of UB and of GM.
//
// The vendor's compiler turns each operation on a tensor into a call of a library routine. The
// headers beside this one are ascsim's routines, a family in each. They follow the instruction
// sequences of the vendor's library, and use a scalar loop wherever that one does.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "sim/abi/buffers.h"
#include "sim/abi/element_loop.h"
#include "sim/abi/scalar.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/types.h"

namespace ascsim::triton {

// Counted in elements, which are bits for a tensor of bool in UB.
struct Axis {
  int64_t size = 1;
  int64_t stride = 0;
};

// A view has no type, since the compiler's integers have no sign. The routine's name gives one.
struct StridedView {
  using Numbers = std::initializer_list<int64_t>;
  static constexpr int kMaxRank = 4;

  StridedView(int64_t first, Numbers sizes, Numbers strides)
      : offset(first), rank(static_cast<int>(sizes.size())) {
    for (int i = 0; i < rank; ++i) axes[i] = {sizes.begin()[i], strides.begin()[i]};
  }

  int64_t offset;
  int rank;
  Axis axes[kMaxRank];  // the outermost first
};

struct Ub : StridedView {
  explicit Ub(int64_t byte_address = 0, int64_t first = 0, Numbers sizes = {}, Numbers strides = {})
      : StridedView(first, sizes, strides), address(byte_address) {}

  int64_t address;
};

struct Gm : StridedView {
  Gm(const void* pointer, int64_t first, Numbers sizes = {}, Numbers strides = {})
      : StridedView(first, sizes, strides), base(pointer) {}

  const void* base;
};

// The compiler lets buffers overlap and routines run past a view, so only UB's own bounds apply.
constexpr abi::LocalRef in_ub(int64_t address, DataType type) {
  return {address,
          UINT32_MAX,
          abi::LocalRef::kNoRegion,
          0,
          static_cast<uint8_t>(AscendC::TPosition::VECIN),
          type};
}

constexpr abi::GmRef in_gm(const void* base, int64_t offset, DataType type) {
  return {base, offset, -1, 0, 0, type};
}

// The other bits of its byte are kept. A byte counts as written once any of its bits is.
inline void write_bit(int64_t index, abi::HeldElement bit, Site site) {
  const abi::LocalRef byte = in_ub(index / 8, DataType::u8);
  abi::HeldElement held = abi::read_element(byte, site);
  held.bits = (held.bits & ~(1U << index % 8)) | (bit.bits & 1) << index % 8;
  if (bit.unwritten_at == abi::HeldElement::kWritten) held.unwritten_at = bit.unwritten_at;
  abi::integer_operations(2, site);
  abi::write_element(byte, held, site);
}

// ---- One element, for the kernel's own scalar code.

// A loop over a tile's elements also covers those that a masked load has left out. With one of
// these for each pass of its body, never-written data goes from the reads to the writes, and is a
// finding only if it reaches GM. Without one, to read it is a finding.
using Provenance = abi::HeldElement;

template <class T, class Ref>
T read_at(const Ref& ref, Provenance* provenance, Site site) {
  T value;
  if (provenance == nullptr) {
    abi::get_value(ref, &value, sizeof(T), site);
  } else {
    const abi::HeldElement held = abi::read_element(ref, site);
    __builtin_memcpy(&value, &held.bits, sizeof(T));
    *provenance = provenance->also_from(held);
  }
  return value;
}

template <class T>
abi::HeldElement held(T value, const Provenance* provenance = nullptr) {
  return abi::HeldElement{element_bits(value)}.also_from(provenance ? *provenance : Provenance{});
}

template <class T>
T read(int64_t address, int64_t index, Provenance* provenance = nullptr, ASCSIM_SITE) {
  if constexpr (std::is_same_v<T, bool>) {
    const abi::LocalRef byte = in_ub(address + index / 8, DataType::u8);
    return (read_at<uint8_t>(byte, provenance, site) >> index % 8 & 1) != 0;
  } else {
    return read_at<T>(in_ub(address + bytes_of<T>(index), type_of<T>()), provenance, site);
  }
}

template <class T>
T read(const void* base, int64_t index, Provenance* provenance = nullptr, ASCSIM_SITE) {
  return read_at<T>(in_gm(base, bytes_of<T>(index), type_of<T>()), provenance, site);
}

template <class T>
void write(int64_t address, int64_t index, T value, const Provenance* provenance = nullptr,
           ASCSIM_SITE) {
  if constexpr (std::is_same_v<T, bool>) {
    write_bit(8 * address + index, held(value, provenance), site);
  } else {
    abi::write_element(in_ub(address + bytes_of<T>(index), type_of<T>()), held(value, provenance),
                       site);
  }
}

template <class T>
void write(const void* base, int64_t index, T value, const Provenance* provenance = nullptr,
           ASCSIM_SITE) {
  abi::write_element(in_gm(base, bytes_of<T>(index), type_of<T>()), held(value, provenance), site);
}

}  // namespace ascsim::triton
