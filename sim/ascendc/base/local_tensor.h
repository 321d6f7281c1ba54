// A view of UB.
#pragma once

#include "sim/abi/buffers.h"
#include "sim/abi/scalar.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/shape.h"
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
  using PrimType = T;

  LocalTensor() { ref_.type = ascsim::type_of<T>(); }
  LocalTensor(TPosition position, int64_t address, int64_t elements, ASCSIM_SITE)
      : LocalTensor(ascsim::abi::place_tensor(position, address, ascsim::bytes_of<T>(elements),
                                              false, site)) {}
  explicit LocalTensor(const ascsim::abi::UbRef& ref) : ref_(ref) {
    ref_.type = ascsim::type_of<T>();
  }

  // c = a + b and its kin compute into the tensor, whereas c = a makes c a view of a.
  template <class U>
  const LocalTensor& operator=(const ascsim::TensorExpression<U>& expression) const {
    expression.assign_to(*this);
    return *this;
  }

  // Not part of Ascend C: what the runtime is given.
  const ascsim::abi::UbRef& ref() const { return ref_; }

  T GetValue(int64_t index, ASCSIM_SITE) const {
    std::remove_const_t<T> value;
    ascsim::abi::get_value(at(index), &value, sizeof(T), site);
    return value;
  }
  template <class U>
  void SetValue(int64_t index, const U& value, ASCSIM_SITE) const {
    const auto element = static_cast<T>(value);
    ascsim::abi::set_value(at(index), &element, sizeof(T), site);
  }
  T& operator()(int64_t index, ASCSIM_SITE) const {
    return *static_cast<T*>(ascsim::abi::element(at(index), sizeof(T), site));
  }

  LocalTensor operator[](int64_t offset) const { return LocalTensor(at(offset)); }
  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(ref_);
  }
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, int64_t offset) {
    *this = LocalTensor(source[offset].ref());
  }

  uint64_t GetPhyAddr(int64_t offset = 0) const {
    return ascsim::abi::host_address(at(offset).address);
  }
  int32_t GetPosition() const { return ref_.position; }
  uint32_t GetLength() const { return ref_.bytes > 0 ? static_cast<uint32_t>(ref_.bytes) : 0; }
  uint32_t GetSize() const { return static_cast<uint32_t>(ascsim::elements_in<T>(GetLength())); }
  void SetSize(uint32_t elements) { ref_.bytes = ascsim::bytes_of<T>(elements); }
  void SetBufferLen(uint32_t bytes) { ref_.bytes = bytes; }

  void SetUserTag(TTagType tag, ASCSIM_SITE) { ascsim::abi::set_tag(ref_, tag, site); }
  TTagType GetUserTag(ASCSIM_SITE) const { return ascsim::abi::get_tag(ref_, site); }

 private:
  ascsim::abi::UbRef at(int64_t index) const { return ref_.advanced(ascsim::bytes_of<T>(index)); }

  ascsim::abi::UbRef ref_;
};

}  // namespace AscendC
