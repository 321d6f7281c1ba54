// The values of an operator's attributes, in the order of their definition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector(const void* data, std::size_t size) : data_(data), size_(size) {}
  std::size_t GetSize() const { return size_; }
  std::size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_; }

 private:
  const void* data_;
  std::size_t size_;
};

template <class Element>
class TypedContinuousVector : public ContinuousVector {
 public:
  const Element* GetData() const {
    return static_cast<const Element*>(ContinuousVector::GetData());
  }
};

class ContinuousVectorVector : public ContinuousVector {
 public:
  const ContinuousVector* Get(std::size_t index) const {
    return index < GetSize() ? static_cast<const ContinuousVector*>(GetData()) + index : nullptr;
  }
};

// As on a device, nothing checks the type that a caller asks for. An integer is an int64_t, and an
// index past the last attribute gives null.
class RuntimeAttrs {
 public:
  explicit RuntimeAttrs(std::vector<const void*> values = {}) : values_(std::move(values)) {}

  std::size_t GetAttrNum() const { return values_.size(); }
  template <class Value>
  const Value* GetAttrPointer(std::size_t index) const {
    return index < values_.size() ? static_cast<const Value*>(values_[index]) : nullptr;
  }

  const bool* GetBool(std::size_t index) const { return GetAttrPointer<bool>(index); }
  const float* GetFloat(std::size_t index) const { return GetAttrPointer<float>(index); }
  const std::int64_t* GetInt(std::size_t index) const {
    return GetAttrPointer<std::int64_t>(index);
  }
  const char* GetStr(std::size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<float>* GetListFloat(std::size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const TypedContinuousVector<std::int64_t>* GetListInt(std::size_t index) const {
    return GetAttrPointer<TypedContinuousVector<std::int64_t>>(index);
  }
  const ContinuousVectorVector* GetListListInt(std::size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

 private:
  std::vector<const void*> values_;
};

}  // namespace gert
