// An operator's input or output, as its host code sees it.
#pragma once

#include "sim/ascendc/exe_graph/runtime/shape.h"
#include "sim/ascendc/graph/types.h"

namespace gert {

// No format is ever converted, so a tensor has one format for both origin and storage.
class StorageFormat {
 public:
  explicit StorageFormat(ge::Format format = ascsim::operators::kPlainFormat) : format_(format) {}
  ge::Format GetOriginFormat() const { return format_; }
  ge::Format GetStorageFormat() const { return format_; }

 private:
  ge::Format format_;
};

class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  void SetStorageFormat(ge::Format format) { format_ = StorageFormat(format); }

 private:
  ge::DataType type_ = ascsim::operators::kUndefinedType;
  StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const Shape& shape, ge::DataType type, void* data) : shape_(shape, shape), data_(data) {
    SetDataType(type);
  }

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  std::int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  std::size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }

  // Host code may read the data only of an input that it has declared with ValueDepend.
  void* GetAddr() const { return data_; }
  template <class Element>
  Element* GetData() const {
    return static_cast<Element*>(data_);
  }
  void SetAddr(void* data) { data_ = data; }

 private:
  StorageShape shape_;
  void* data_ = nullptr;
};

}  // namespace gert
