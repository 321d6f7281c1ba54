// Reads the list that an operator with a variable number of tensors is given.
#pragma once

#include "sim/ascendc/base/global_tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    int64_t elements = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) elements *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, elements);
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

// The list is 64-bit words: the byte offset of the data pointers; for each tensor its rank (low
// half) and index, then its extents, or one unused word for rank 0; and last the data pointers.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* data, uint32_t length = UINT32_MAX, uint32_t count = UINT32_MAX,
                 ASCSIM_SITE) {
    Init(data, length, count, site);
  }

  void Init(void* data, uint32_t /*length*/ = UINT32_MAX, uint32_t /*count*/ = UINT32_MAX,
            ASCSIM_SITE) {
    words_.SetGlobalBuffer(static_cast<uint64_t*>(data));
    pointers_ = words_.GetValue(0, site) / sizeof(uint64_t);
  }

  uint32_t GetSize(ASCSIM_SITE) const {
    uint32_t count = 0;
    for (uint64_t word = 1; word < pointers_; word = after(word, site)) ++count;
    return count;
  }

  template <class T>
  T* GetDataPtr(uint32_t index, ASCSIM_SITE) const {
    return reinterpret_cast<T*>(words_.GetValue(pointers_ + index, site));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, ASCSIM_SITE) const {
    uint64_t word = 1;
    for (uint32_t skipped = 0; skipped < index; ++skipped) word = after(word, site);
    desc.rank_ = static_cast<uint32_t>(words_.GetValue(word, site));
    desc.index_ = index;
    for (uint32_t axis = 0; axis < desc.rank_; ++axis) {
      desc.shape_[axis] = words_.GetValue(word + 1 + axis, site);
    }
    desc.data_ = GetDataPtr<T>(index, site);
  }

 private:
  uint64_t after(uint64_t word, ascsim::Site site) const {
    const auto rank = static_cast<uint32_t>(words_.GetValue(word, site));
    return word + 1 + (rank > 0 ? rank : 1);
  }

  GlobalTensor<uint64_t> words_;
  uint64_t pointers_ = 0;
};

}  // namespace AscendC
