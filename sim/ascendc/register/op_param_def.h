// The calls that define an operator's inputs, outputs and attributes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/ascendc/register/operator_registry.h"

// A call whose effect is on the compiler of graphs or on generated documentation.
#define ASCSIM_WITHOUT_EFFECT(owner, name)         \
  template <class... Arguments>                    \
  owner& name(const Arguments&... /*arguments*/) { \
    return *this;                                  \
  }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number number) : value(static_cast<double>(number)) {}
  double value;
};

class OpParamDef : public ascsim::operators::TensorDefinition {
 public:
  explicit OpParamDef(const char* tensor) { name = tensor; }

  OpParamDef& ParamType(Option option) {
    using ascsim::operators::Presence;
    const Presence single = option == REQUIRED ? Presence::required : Presence::optional;
    return set(presence, option == DYNAMIC ? Presence::dynamic : single);
  }
  OpParamDef& DataType(std::vector<ge::DataType> list) { return set(types, std::move(list)); }
  OpParamDef& DataTypeList(std::vector<ge::DataType> list) {
    return DataType(std::move(list)).set(any_of_types, true);
  }
  OpParamDef& Format(std::vector<ge::Format> list) { return set(formats, std::move(list)); }
  OpParamDef& FormatList(std::vector<ge::Format> list) { return Format(std::move(list)); }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) type_follows = input;
    if (what == FollowType::ALL || what == FollowType::SHAPE) shape_follows = input;
    return *this;
  }
  OpParamDef& ValueDepend(Option /*option*/, DependScope /*scope*/ = DependScope::ALL) {
    return set(read_by_host, true);
  }
  OpParamDef& InitValue(std::uint64_t value) { return InitValue({ScalarType::UINT64, value}); }
  OpParamDef& InitValue(const ScalarVar& scalar) { return set(initial_values, {scalar.value}); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& scalars) {
    initial_values.clear();
    for (const ScalarVar& scalar : scalars) initial_values.push_back(scalar.value);
    return *this;
  }
  OpParamDef& Scalar() { return set(is_scalar, true); }
  OpParamDef& To(ge::DataType type) { return DataTypeList({type}); }
  OpParamDef& To(const char* input) { return Follow(input, FollowType::DTYPE); }
  OpParamDef& AutoContiguous() { return set(made_contiguous, true); }
  OpParamDef& IgnoreContiguous() { return set(may_be_strided, true); }
  OpParamDef& OutputShapeDependOnCompute() { return set(shape_is_computed, true); }
  OpParamDef& Version(std::uint32_t number) { return set(version, number); }

  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*list*/) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*list*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*list*/) { return *this; }
  ASCSIM_WITHOUT_EFFECT(OpParamDef, Comment)

 private:
  template <class Value>
  OpParamDef& set(Value& member, Value value) {
    member = std::move(value);
    return *this;
  }
};

class OpAttrDef : public ascsim::operators::AttributeDefinition {
 public:
  explicit OpAttrDef(const char* attribute) { name = attribute; }

  OpAttrDef& AttrType(Option option) {
    required = option == REQUIRED;
    return *this;
  }
  OpAttrDef& Version(std::uint32_t number) {
    version = number;
    return *this;
  }
  bool IsRequired() const { return required; }
  ASCSIM_WITHOUT_EFFECT(OpAttrDef, Comment)

  // Each call gives the type, and its argument is the default value.
#define ASCSIM_ATTRIBUTE_TYPE(call, ...)      \
  OpAttrDef& call() {                         \
    value = {#call, {}, {}};                  \
    return *this;                             \
  }                                           \
  OpAttrDef& call(__VA_ARGS__ const& given) { \
    call().append(given);                     \
    has_default = true;                       \
    return *this;                             \
  }
  ASCSIM_ATTRIBUTE_TYPE(Bool, bool)
  ASCSIM_ATTRIBUTE_TYPE(Float, float)
  ASCSIM_ATTRIBUTE_TYPE(Int, std::int64_t)
  ASCSIM_ATTRIBUTE_TYPE(String, std::string)
  ASCSIM_ATTRIBUTE_TYPE(ListBool, std::vector<bool>)
  ASCSIM_ATTRIBUTE_TYPE(ListFloat, std::vector<float>)
  ASCSIM_ATTRIBUTE_TYPE(ListInt, std::vector<std::int64_t>)
  ASCSIM_ATTRIBUTE_TYPE(ListListInt, std::vector<std::vector<std::int64_t>>)
#undef ASCSIM_ATTRIBUTE_TYPE

 private:
  template <class Number>
  void append(Number number) {
    value.bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void append(const std::string& text) { value.bytes += text; }
  template <class Number>
  void append(const std::vector<Number>& numbers) {
    for (const Number number : numbers) append(number);
  }
  void append(const std::vector<std::vector<std::int64_t>>& rows) {
    for (const std::vector<std::int64_t>& row : rows) {
      append(row);
      value.row_lengths.push_back(row.size());
    }
  }
};

}  // namespace ops
