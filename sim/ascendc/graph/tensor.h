// The shape that the tiling functions of the high-level calls take.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/ascendc/graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<std::int64_t> dims) : dims_(std::move(dims)) {}

  std::size_t GetDimNum() const { return dims_.size(); }
  std::int64_t GetDim(std::size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
  std::vector<std::int64_t> GetDims() const { return dims_; }
  graphStatus SetDim(std::size_t index, std::int64_t extent) {
    if (index >= dims_.size()) return GRAPH_FAILED;
    dims_[index] = extent;
    return GRAPH_SUCCESS;
  }
  std::int64_t GetShapeSize() const {
    std::int64_t size = dims_.empty() ? 0 : 1;
    for (const std::int64_t dim : dims_) size *= dim;
    return size;
  }

 private:
  std::vector<std::int64_t> dims_;
};

class AscendString {
 public:
  AscendString(const char* text = "") : text_(text) {}  // NOLINT: implicit
  const char* GetString() const { return text_.c_str(); }
  std::size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }

 private:
  std::string text_;
};

}  // namespace ge
