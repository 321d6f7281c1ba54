// A view of a local memory.
#pragma once

#include "sim/abi/buffers.h"
#include "sim/abi/scalar.h"
#include "sim/abi/utilities.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/layout.h"
#include "sim/ascendc/base/shape.h"
#include "sim/ascendc/base/tensor_address.h"
#include "sim/ascendc/base/types.h"

namespace ascsim {
template <class T>
struct TensorExpression;
}

namespace AscendC {

using QuePosition = TPosition;
using TTagType = int32_t;

template <class T>
class LocalTensor : public ascsim::Shaped {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() { address_.ref.type = ascsim::type_of<T>(); }
  LocalTensor(TPosition position, int64_t address, int64_t elements, ASCSIM_SITE)
      : LocalTensor(ascsim::abi::place_tensor(position, address, ascsim::bytes_of<T>(elements),
                                              false, site)) {}
  // A TensorTrait gives the position, and the size by a layout of constants.
  template <class Trait = T, TPosition position = Trait::tPos>
  explicit LocalTensor(uint32_t address, ASCSIM_SITE)
      : LocalTensor(ascsim::abi::place_tensor(position, address, ascsim::bytes_of_layout<Trait>(),
                                              false, site)) {}
  explicit LocalTensor(const ascsim::abi::LocalRef& ref) : address_(ref) {
    address_.ref.type = ascsim::type_of<T>();
  }

  // c = a + b and its kin compute into the tensor, whereas c = a makes c a view of a.
  template <class U>
  const LocalTensor& operator=(const ascsim::TensorExpression<U>& expression) const {
    expression.assign_to(*this);
    return *this;
  }

  // Not part of Ascend C: what the runtime is given.
  const ascsim::abi::LocalRef& ref() const { return address_.ref; }

  PrimType GetValue(int64_t index, ASCSIM_SITE) const {
    std::remove_const_t<PrimType> value;
    ascsim::abi::get_value(at(index), &value, sizeof(PrimType), site);
    return value;
  }
  template <class U>
  void SetValue(int64_t index, const U& value, ASCSIM_SITE) const {
    const auto element = static_cast<PrimType>(value);
    ascsim::abi::set_value(at(index), &element, sizeof(PrimType), site);
  }
  PrimType& operator()(int64_t index, ASCSIM_SITE) const {
    return *static_cast<PrimType*>(ascsim::abi::element(at(index), sizeof(PrimType), site));
  }

  LocalTensor operator[](int64_t offset) const { return LocalTensor(at(offset)); }
  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(address_.ref);
  }
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, int64_t offset) {
    *this = LocalTensor(source[offset].ref());
  }

  // Only UB can be reached through a pointer, so the other memories give an offset.
  uint64_t GetPhyAddr(int64_t offset = 0) const {
    const int64_t address = at(offset).address;
    return ref().space == ascsim::Space::ub ? ascsim::abi::host_address(address) : address;
  }
  int32_t GetPosition() const { return address_.ref.position; }
  uint32_t GetLength() const {
    return address_.ref.bytes > 0 ? static_cast<uint32_t>(address_.ref.bytes) : 0;
  }
  uint32_t GetSize() const { return static_cast<uint32_t>(ascsim::elements_in<T>(GetLength())); }
  void SetSize(uint32_t elements) { address_.ref.bytes = ascsim::bytes_of<T>(elements); }
  void SetBufferLen(uint32_t bytes) { address_.ref.bytes = bytes; }

  void SetUserTag(TTagType tag, ASCSIM_SITE) { ascsim::abi::set_tag(address_.ref, tag, site); }
  TTagType GetUserTag(ASCSIM_SITE) const { return ascsim::abi::get_tag(address_.ref, site); }

  // The vendor's CPU mode has these two, to debug with. base/utilities.h defines Print.
  void Print(int64_t count = -1, ASCSIM_SITE) const;
  int32_t ToFile(const char* path, ASCSIM_SITE) const {
    return ascsim::abi::write_to_file(ref(), path, site) ? 0 : -1;
  }
  template <class String, class = decltype(&String::c_str)>
  int32_t ToFile(const String& path, ASCSIM_SITE) const {
    return ToFile(path.c_str(), site);
  }

  // The vendor does not document these, but libraries of kernels place tensors through them.
  void SetAddr(const TBuffAddr& address) { address_ = address; }
  void InitBuffer(uint32_t address, uint32_t elements) {
    address_.bufferAddr = address;
    SetSize(elements);
  }
  ascsim::TensorAddress<T> address_;

 private:
  ascsim::abi::LocalRef at(int64_t index) const {
    return address_.ref.advanced(ascsim::bytes_of<T>(index));
  }
};

}  // namespace AscendC
