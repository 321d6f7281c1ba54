// A tensor's shape, as shape inference and tiling functions see it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace gert {

class Shape {
 public:
  static constexpr std::size_t kMaxDimNum = 25;
  static constexpr std::int64_t kInvalidDimValue = std::numeric_limits<std::int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<std::int64_t> dims) {
    for (const std::int64_t dim : dims) AppendDim(dim);
  }

  std::size_t GetDimNum() const { return rank_; }
  void SetDimNum(std::size_t rank) { rank_ = rank < kMaxDimNum ? rank : kMaxDimNum; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }

  std::int64_t GetDim(std::size_t index) const {
    return index < kMaxDimNum ? dims_[index] : kInvalidDimValue;
  }
  // Setting a dimension beyond the rank raises the rank.
  void SetDim(std::size_t index, std::int64_t extent) {
    if (index >= kMaxDimNum) return;
    dims_[index] = extent;
    if (index >= rank_) rank_ = index + 1;
  }
  Shape& AppendDim(std::int64_t extent) {
    SetDim(rank_, extent);
    return *this;
  }
  const std::int64_t& operator[](std::size_t index) const { return dims_[index]; }
  std::int64_t& operator[](std::size_t index) { return dims_[index]; }

  // The number of elements, which is 1 for a scalar.
  std::int64_t GetShapeSize() const {
    std::int64_t size = 1;
    for (std::size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(size, dims_[axis], &size)) return kInvalidDimValue;
    }
    return size;
  }

  bool operator==(const Shape& other) const {
    for (std::size_t axis = 0; axis < rank_; ++axis) {
      if (dims_[axis] != other.dims_[axis]) return false;
    }
    return rank_ == other.rank_;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  std::size_t rank_ = 0;
  std::int64_t dims_[kMaxDimNum] = {};
};

// The origin shape is the logical one, and the storage shape is that of the memory.
class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const Shape& origin, const Shape& storage) : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

}  // namespace gert
