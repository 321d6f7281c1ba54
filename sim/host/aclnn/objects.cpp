#include "sim/host/aclnn/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "sim/isa/float16.h"

namespace ascsim::operators {
namespace {

// Calls visit(Element{}) with the C++ type of a ge::DataType.
template <class Visit>
auto with_element_type(ge::DataType type, Visit visit) {
  switch (type) {
    case ge::DT_BOOL:
      return visit(bool{});
    case ge::DT_INT8:
      return visit(std::int8_t{});
    case ge::DT_UINT8:
      return visit(std::uint8_t{});
    case ge::DT_INT16:
      return visit(std::int16_t{});
    case ge::DT_UINT16:
      return visit(std::uint16_t{});
    case ge::DT_INT32:
      return visit(std::int32_t{});
    case ge::DT_UINT32:
      return visit(std::uint32_t{});
    case ge::DT_INT64:
      return visit(std::int64_t{});
    case ge::DT_UINT64:
      return visit(std::uint64_t{});
    case ge::DT_FLOAT:
      return visit(float{});
    case ge::DT_DOUBLE:
      return visit(double{});
    default:
      throw std::invalid_argument(
          fmt::format("a number cannot be converted to or from {}", element_type(type).name));
  }
}

template <class Element>
std::string raw_bytes(const Element* elements, std::size_t count) {
  return count > 0 ? std::string(reinterpret_cast<const char*>(elements), count * sizeof(Element))
                   : std::string();
}

template <class Element>
Element first_element(const std::string& bytes) {
  Element element{};
  std::memcpy(&element, bytes.data(), std::min(sizeof element, bytes.size()));
  return element;
}

template <class Array, class Element>
Array* new_array(ge::DataType type, const Element* values, std::uint64_t count) {
  return values != nullptr || count == 0 ? new Array{{type, raw_bytes(values, count)}} : nullptr;
}

template <class Object>
aclnnStatus destroy_object(const Object* object) {
  delete object;
  return ACLNN_SUCCESS;
}

bool is_contiguous(const std::int64_t* dims, const std::int64_t* strides, std::uint64_t rank) {
  std::int64_t step = 1;
  bool dense = true;
  for (std::uint64_t axis = rank; axis-- > 0; step *= dims[axis]) {
    dense = dense && (dims[axis] == 1 || strides[axis] == step);
  }
  return dense || step == 0;
}

}  // namespace

long double number_in(const HostArray& scalar) {
  if (scalar.type == ge::DT_FLOAT16)
    return half_to_float(first_element<std::uint16_t>(scalar.bytes));
  if (scalar.type == ge::DT_BF16)
    return bfloat16_to_float(first_element<std::uint16_t>(scalar.bytes));
  return with_element_type(scalar.type, [&](auto zero) {
    return static_cast<long double>(first_element<decltype(zero)>(scalar.bytes));
  });
}

std::string bytes_of(long double number, ge::DataType type) {
  if (type == ge::DT_FLOAT16 || type == ge::DT_BF16) {
    const auto single = static_cast<float>(number);
    const std::uint16_t bits =
        type == ge::DT_BF16 ? float_to_bfloat16(single) : float_to_half(single);
    return raw_bytes(&bits, 1);
  }
  return with_element_type(type, [&](auto zero) {
    const auto element = static_cast<decltype(zero)>(number);
    return raw_bytes(&element, 1);
  });
}

}  // namespace ascsim::operators

namespace operators = ascsim::operators;

aclnnStatus aclnnInit(const char* /*config_path*/) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* dims, uint64_t rank, aclDataType type,
                           const int64_t* strides, int64_t offset, aclFormat /*format*/,
                           const int64_t* /*storage_dims*/, uint64_t /*storage_rank*/, void* data) {
  if (dims == nullptr && rank > 0) return nullptr;
  const auto element = static_cast<ge::DataType>(type);
  const std::int64_t skipped = std::max<std::int64_t>(ge::GetSizeInBytes(offset, element), 0);
  auto* tensor =
      new aclTensor{{dims, dims + rank}, {}, element, static_cast<std::byte*>(data) + skipped};
  if (strides != nullptr && !operators::is_contiguous(dims, strides, rank)) {
    tensor->strides.assign(strides, strides + rank);
  }
  return tensor;
}

aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t count) {
  return tensors != nullptr || count == 0 ? new aclTensorList{{tensors, tensors + count}} : nullptr;
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  return operators::new_array<aclScalar>(static_cast<ge::DataType>(type),
                                         static_cast<const char*>(value), aclDataTypeSize(type));
}
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) {
  return operators::new_array<aclIntArray>(ge::DT_INT64, values, count);
}
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) {
  return operators::new_array<aclFloatArray>(ge::DT_FLOAT, values, count);
}
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) {
  return operators::new_array<aclBoolArray>(ge::DT_BOOL, values, count);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return operators::destroy_object(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return operators::destroy_object(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return operators::destroy_object(array);
}
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return operators::destroy_object(array);
}
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return operators::destroy_object(array);
}
aclnnStatus aclDestroyTensorList(const aclTensorList* list) {
  if (list != nullptr) std::ranges::for_each(list->tensors, aclDestroyTensor);
  return operators::destroy_object(list);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
  if (tensor == nullptr || dims == nullptr || rank == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *rank = tensor->dims.size();
  *dims = new int64_t[*rank];
  std::ranges::copy(tensor->dims, *dims);
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
  if (tensor == nullptr || type == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *type = static_cast<aclDataType>(tensor->type);
  return ACLNN_SUCCESS;
}
