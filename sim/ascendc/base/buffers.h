// Queues, plain buffers and tensors at fixed addresses.
#pragma once

#include "sim/ascendc/base/custom_pool.h"
#include "sim/ascendc/base/local_tensor.h"

namespace ascsim {
class PoolBase;
}

namespace AscendC {

// Only its buffer count and length matter to a vector core, and InitBuffer gives those too.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor(ASCSIM_SITE) {
    return LocalTensor<T>(ascsim::abi::allocate_tensor(handle_, false, site));
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, ASCSIM_SITE) {
    tensor = LocalTensor<T>(ascsim::abi::allocate_tensor(handle_, true, site));
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_SITE) {
    return EnQue<from, to>(tensor, site);
  }
  template <TPosition source, TPosition destination, class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_SITE) {
    return ascsim::abi::enqueue(handle_, {source, destination}, tensor.ref(), site);
  }

  template <class T>
  LocalTensor<T> DeQue(ASCSIM_SITE) {
    return LocalTensor<T>(ascsim::abi::dequeue(handle_, false, site));
  }
  template <TPosition source, TPosition destination, class T>
  LocalTensor<T> DeQue(ASCSIM_SITE) {
    return DeQue<T>(site);
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, ASCSIM_SITE) {
    tensor = LocalTensor<T>(ascsim::abi::dequeue(handle_, true, site));
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor, ASCSIM_SITE) {
    ascsim::abi::free_tensor(handle_, tensor.ref(), site);
  }
  void FreeAllEvent(ASCSIM_SITE) { ascsim::abi::free_events(handle_, site); }

  int32_t GetTensorCountInQue(ASCSIM_SITE) {
    return ascsim::abi::count_queue(handle_, site).queued;
  }
  bool HasTensorInQue(ASCSIM_SITE) { return GetTensorCountInQue(site) > 0; }
  bool VacantInQue(ASCSIM_SITE) { return ascsim::abi::count_queue(handle_, site).vacant > 0; }
  bool HasIdleBuffer(ASCSIM_SITE) { return ascsim::abi::count_queue(handle_, site).idle > 0; }

  // A custom pool gives the number of buffers and then places each, in order.
  void InitStartBufHandle(TBufHandle /*first*/, uint8_t count, uint32_t /*bytes*/) {
    count_ = count;
  }
  template <class Pool>
  void InitBufHandle(Pool* pool, uint32_t index, TBufHandle /*buffer*/, uint32_t address,
                     uint32_t bytes, ASCSIM_SITE) {
    int64_t* const placements = pool->ascsim_pool.placements;
    placements[2 * index] = address;
    placements[2 * index + 1] = bytes;
    if (index + 1 != count_) return;
    handle_ = ascsim::abi::make_queue(pool->ascsim_pool.handle, {from, to}, depth, count_, 0,
                                      placements, site);
  }

 private:
  friend class ascsim::PoolBase;
  ascsim::abi::Handle handle_ = ascsim::abi::kNoHandle;
  uint8_t count_ = 0;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue
    : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                      position == TPosition::VECOUT ? TPosition::GM : position, depth, mask> {};

template <TPosition position = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get(ASCSIM_SITE) const {
    return LocalTensor<T>(ascsim::abi::view_buffer(ref_, 0, -1, site));
  }
  template <class T>
  LocalTensor<T> Get(uint32_t elements, ASCSIM_SITE) const {
    return GetWithOffset<T>(elements, 0, site);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t byteOffset, ASCSIM_SITE) const {
    return LocalTensor<T>(
        ascsim::abi::view_buffer(ref_, byteOffset, ascsim::bytes_of<T>(elements), site));
  }

  // A TBuf has one buffer and no flags, so these give it, and do nothing, on the device too.
  template <class T>
  LocalTensor<T> AllocTensor(ASCSIM_SITE) const {
    return Get<T>(site);
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

  // For a custom pool, as a queue has them.
  void InitStartBufHandle(TBufHandle /*first*/, uint8_t /*count*/, uint32_t /*bytes*/) {}
  template <class Pool>
  void InitBufHandle(Pool* /*pool*/, uint32_t /*index*/, TBufHandle /*buffer*/, uint32_t address,
                     uint32_t bytes, ASCSIM_SITE) {
    ref_ = ascsim::abi::place_tensor(position, address, bytes, false, site);
  }

 private:
  friend class ascsim::PoolBase;
  ascsim::abi::LocalRef ref_;
};

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPosition = memory == Hardware::UB       ? TPosition::VECCALC
                                         : memory == Hardware::L1     ? TPosition::A1
                                         : memory == Hardware::L0A    ? TPosition::A2
                                         : memory == Hardware::L0B    ? TPosition::B2
                                         : memory == Hardware::L0C    ? TPosition::CO1
                                         : memory == Hardware::BIAS   ? TPosition::C2
                                         : memory == Hardware::FIXBUF ? TPosition::C2PIPE2GM
                                                                      : TPosition::GM;

 public:
  template <TPosition position, class T>
  LocalTensor<T> Alloc(int64_t elements, ASCSIM_SITE) {
    const LocalTensor<T> tensor(
        ascsim::abi::place_tensor(position, next_, ascsim::bytes_of<T>(elements), true, site));
    next_ += tensor.GetLength();
    return tensor;
  }
  template <class T>
  LocalTensor<T> Alloc(int64_t elements, ASCSIM_SITE) {
    return Alloc<kPosition, T>(elements, site);
  }
  template <TPosition position, class T, uint32_t elements>
  LocalTensor<T> Alloc(ASCSIM_SITE) {
    return Alloc<position, T>(elements, site);
  }
  template <class T, uint32_t elements>
  LocalTensor<T> Alloc(ASCSIM_SITE) {
    return Alloc<kPosition, T>(elements, site);
  }

  uint32_t GetCurAddr() const { return next_; }

 private:
  uint32_t next_ = 0;
};

template <class T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor, ASCSIM_SITE) {
  tensor = LocalTensor<T>(ascsim::abi::unused_memory(position, site));
  return tensor.GetLength() > 0;
}

}  // namespace AscendC
