// A view of GM.
#pragma once

#include "sim/abi/scalar.h"
#include "sim/ascendc/base/language.h"
#include "sim/ascendc/base/shape.h"
#include "sim/ascendc/base/types.h"

namespace AscendC {

enum class CacheMode : uint8_t {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

template <class T>
class GlobalTensor : public ascsim::Shaped {
 public:
  using PrimType = PrimT<T>;

  GlobalTensor() { ref_.type = ascsim::type_of<T>(); }
  explicit GlobalTensor(const ascsim::abi::GmRef& ref) : ref_(ref) {
    ref_.type = ascsim::type_of<T>();
  }

  // Not part of Ascend C: what the runtime is given.
  const ascsim::abi::GmRef& ref() const { return ref_; }

  void SetGlobalBuffer(const PrimType* buffer, int64_t elements = 0) {
    *this = GlobalTensor({buffer, 0, elements > 0 ? ascsim::bytes_of<T>(elements) : -1});
    ref_.origin = ascsim::abi::ascsim_origin_of(buffer);
  }
  template <CacheRwMode rwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    const uint8_t hint = mode == CacheMode::CACHE_MODE_NORMAL    ? 0
                         : mode == CacheMode::CACHE_MODE_DISABLE ? 1
                                                                 : 2;
    if (rwMode != CacheRwMode::WRITE) ref_.read_hint = hint;
    if (rwMode != CacheRwMode::READ) ref_.write_hint = hint;
  }

  PrimType GetValue(int64_t index, ASCSIM_SITE) const {
    std::remove_const_t<PrimType> value;
    ascsim::abi::get_value(at(index), &value, sizeof(PrimType), site);
    return value;
  }
  void SetValue(int64_t index, PrimType value, ASCSIM_SITE) const {
    ascsim::abi::set_value(at(index), &value, sizeof(PrimType), site);
  }
  PrimType& operator()(int64_t index, ASCSIM_SITE) const {
    return *static_cast<PrimType*>(ascsim::abi::element(at(index), sizeof(PrimType), site));
  }

  GlobalTensor operator[](int64_t offset) const { return GlobalTensor(at(offset)); }
  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    return GlobalTensor<U>(ref_);
  }

  PrimType* GetPhyAddr(int64_t offset = 0) const {
    return reinterpret_cast<PrimType*>(reinterpret_cast<uintptr_t>(ref_.base) + at(offset).offset);
  }
  uint64_t GetSize() const {
    return ref_.bytes > ref_.offset ? ascsim::elements_in<T>(ref_.bytes - ref_.offset) : 0;
  }

 private:
  ascsim::abi::GmRef at(int64_t index) const { return ref_.advanced(ascsim::bytes_of<T>(index)); }

  ascsim::abi::GmRef ref_;
};

}  // namespace AscendC

namespace ascsim {

template <class T>
abi::GmRef gm_ref(const volatile T* pointer) {
  return {const_cast<const T*>(pointer), 0, -1, 0, 0, type_of<T>()};
}

}  // namespace ascsim
