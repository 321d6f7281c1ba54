// The barriers within a vector function of the 950.
//
// Triton's IR has none: the vendor's closed back end adds them (--cce-vf-auto-sync=global).
// Here one is added where two accesses do meet. A compiler that must guess can only add more.
#pragma once

#include <initializer_list>

#include "sim/ascendc/reg/function.h"
#include "sim/ascendc/triton/view.h"

namespace ascsim::triton {

namespace Reg = AscendC::Reg;

template <class T>
T* ub_pointer(int64_t address, int64_t index = 0) {
  return reinterpret_cast<T*>(abi::host_address(address + index * int64_t{sizeof(T)}));
}

// Gives each of a function's `kCount` loads and stores its pointer, after any barrier that it
// needs. An access is to `count` elements from element `index` of the tensor at `address`.
template <int kCount>
class UbAccesses {
 public:
  template <class T>
  auto* source(int number, int64_t address, int64_t index, int64_t count, ASCSIM_SITE) {
    const Bytes bytes = bytes_of<T>(address, index, count);
    before_load(number, bytes, site);
    return pointer<T>(bytes);
  }

  // The stored value is computed from the loads `needed`, which therefore come first anyway.
  template <class T>
  auto* target(int number, int64_t address, int64_t index, int64_t count,
               std::initializer_list<int> needed, ASCSIM_SITE) {
    const Bytes bytes = bytes_of<T>(address, index, count);
    if (count > 0) before_store(number, bytes, needed, site);
    return pointer<T>(bytes);
  }

 private:
  struct Bytes {
    int64_t begin = 0, end = 0;
    bool meet(Bytes other) const { return begin < other.end && other.begin < end; }
    void cover(Bytes other) {
      if (end == 0 || other.begin < begin) begin = other.begin;
      if (other.end > end) end = other.end;
    }
  };
  using PerAccess = Bytes[kCount + 1];

  // A tensor of bool is packed.
  template <class T>
  static Bytes bytes_of(int64_t address, int64_t index, int64_t count) {
    constexpr int64_t kBits = std::is_same_v<T, bool> ? 1 : 8 * sizeof(T);
    return {address + index * kBits / 8, address + ((index + count) * kBits + 7) / 8};
  }

  template <class T>
  static auto* pointer(Bytes bytes) {
    return ub_pointer<std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>>(bytes.begin);
  }

  template <Reg::MemType earlier, Reg::MemType later>
  static void wait_for(PerAccess& pending, Site site) {
    Reg::LocalMemBar<earlier, later>(site);
    for (Bytes& bytes : pending) bytes = {};
  }

  [[gnu::noinline]] void before_load(int number, Bytes bytes, Site site) {
    for (const Bytes& stored : before_loads_) {
      if (!stored.meet(bytes)) continue;
      wait_for<kStore, kLoad>(before_loads_, site);
      for (Bytes& complete : before_stores_) complete = {};
    }
    loaded_[number] = {bytes.begin, bytes.begin + 1};  // The rest is often lanes that go unused.
  }

  [[gnu::noinline]] void before_store(int number, Bytes bytes, std::initializer_list<int> needed,
                                      Site site) {
    for (int other = 0; other < kCount; ++other) {
      if (other != number && before_stores_[other].meet(bytes)) {
        wait_for<kStore, kStore>(before_stores_, site);
      }
    }
    for (int other = 0; other < kCount; ++other) {
      bool overtakes = loaded_[other].meet(bytes);
      for (const int load : needed) overtakes = overtakes && load != other;
      if (overtakes) wait_for<kLoad, kStore>(loaded_, site);
    }
    before_loads_[number].cover(bytes);
    before_stores_[number].cover(bytes);
  }

  static constexpr Reg::MemType kLoad = Reg::MemType::VEC_LOAD, kStore = Reg::MemType::VEC_STORE;
  // What each store has written since the last barrier that a load, or a store, comes after.
  PerAccess before_loads_, before_stores_;
  PerAccess loaded_;  // by the last run of each load
};

}  // namespace ascsim::triton
