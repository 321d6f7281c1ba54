// Atomic copies to GM, and the scalar unit's atomic and uncached accesses.
#pragma once

#include "sim/abi/copies.h"
#include "sim/ascendc/base/global_tensor.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/base/refusal.h"

namespace AscendC {

#define ASCSIM_ATOMIC_COPY(name, operation)                                                  \
  template <class T>                                                                         \
  void name(ASCSIM_SITE) {                                                                   \
    ascsim::abi::set_atomic(#name, ascsim::abi::AtomicCopy::operation, ascsim::type_of<T>(), \
                            site);                                                           \
  }
ASCSIM_ATOMIC_COPY(SetAtomicAdd, add)
ASCSIM_ATOMIC_COPY(SetAtomicMax, max)
ASCSIM_ATOMIC_COPY(SetAtomicMin, min)
ASCSIM_ATOMIC_COPY(SetAtomicType, unchanged)
#undef ASCSIM_ATOMIC_COPY

inline void DisableDmaAtomic(ASCSIM_SITE) {
  ascsim::abi::set_atomic("DisableDmaAtomic", ascsim::abi::AtomicCopy::none, {}, site);
}
inline void SetAtomicNone(ASCSIM_SITE) { DisableDmaAtomic(site); }

enum class AtomicDtype {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp { ATOMIC_SUM };
template <AtomicDtype type, AtomicOp operation>
[[gnu::always_inline]] inline void SetStoreAtomicConfig(ASCSIM_SITE) {
  if (type != AtomicDtype::ATOMIC_NONE) ASCSIM_NOT_MODELLED("SetStoreAtomicConfig");
}

#define ASCSIM_SCALAR_ATOMIC(name, operation)                                   \
  template <class T>                                                            \
  T name(T* address, std::common_type_t<T> value, ASCSIM_SITE) {                \
    ascsim::abi::scalar_atomic(#name, ascsim::abi::ScalarAtomic::operation,     \
                               ascsim::gm_ref(address), &value, nullptr, site); \
    return value;                                                               \
  }
ASCSIM_SCALAR_ATOMIC(AtomicAdd, add)
ASCSIM_SCALAR_ATOMIC(AtomicMax, max)
ASCSIM_SCALAR_ATOMIC(AtomicMin, min)
ASCSIM_SCALAR_ATOMIC(AtomicExch, exchange)
#undef ASCSIM_SCALAR_ATOMIC

template <class T>
T AtomicCas(T* address, std::common_type_t<T> expected, std::common_type_t<T> value, ASCSIM_SITE) {
  ascsim::abi::scalar_atomic("AtomicCas", ascsim::abi::ScalarAtomic::compare_and_swap,
                             ascsim::gm_ref(address), &value, &expected, site);
  return value;
}

template <class T>
std::remove_cv_t<T> ReadGmByPassDCache(T* address, ASCSIM_SITE) {
  std::remove_cv_t<T> value;
  ascsim::abi::read_past_cache(ascsim::gm_ref(address), &value, site);
  return value;
}
template <class T>
void WriteGmByPassDCache(T* address, std::remove_cv_t<T> value, ASCSIM_SITE) {
  ascsim::abi::write_past_cache(ascsim::gm_ref(address), &value, site);
}

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE = 0, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL = 0, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine lines, DcciDst memory = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, ASCSIM_SITE) {
  ascsim::abi::clean_cache(dst.ref(), lines == CacheLine::ENTIRE_DATA_CACHE, site);
}
// Scalar accesses to UB are not cached here.
template <class T, CacheLine lines, DcciDst memory>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*dst*/, ASCSIM_SITE) {
  ascsim::abi::simple_call("DataCacheCleanAndInvalid", false, site);
}

}  // namespace AscendC
