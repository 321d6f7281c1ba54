// What the registration macros of an operator's host code record, for sim/host/operators to read.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/ascendc/graph/types.h"

namespace gert {
class InferDataTypeContext;
class InferShapeContext;
class TilingContext;
class TilingParseContext;
}  // namespace gert

namespace ascsim::operators {

enum class Presence { required, optional, dynamic };

// An input or an output.
struct TensorDefinition {
  std::string name;
  Presence presence = Presence::required;
  // The nth types of all tensors make one combination, unless `any_of_types` says that each of
  // these goes with every combination.
  std::vector<ge::DataType> types;
  bool any_of_types = false;
  std::vector<ge::Format> formats;
  std::string type_follows;            // the name of an input
  std::string shape_follows;           // likewise
  std::vector<double> initial_values;  // one for all types, or one for each
  bool read_by_host = false;
  bool is_scalar = false;  // or a list of scalars; it changes only the aclnn call
  bool made_contiguous = false;
  bool may_be_strided = false;
  bool shape_is_computed = false;
  std::uint32_t version = 0;  // of the first aclnn call that has it
};

struct AttributeValue {
  std::string type;   // "Int", "ListFloat" and so on, as OpAttrDef names them
  std::string bytes;  // the elements, each a bool, a float, an int64_t or a character
  std::vector<std::size_t> row_lengths;  // of a list of lists
};

struct AttributeDefinition {
  std::string name;
  bool required = true;
  bool has_default = false;
  AttributeValue value;
  std::uint32_t version = 0;
};

// What differs on one family of chips.
struct ChipConfiguration {
  std::vector<TensorDefinition> inputs;
  std::vector<TensorDefinition> outputs;
  std::map<std::string, std::string> settings;
};

struct OperatorDefinition {
  bool has_prototype = false;  // OP_ADD has been given
  std::vector<TensorDefinition> inputs;
  std::vector<TensorDefinition> outputs;
  std::vector<AttributeDefinition> attributes;
  std::map<std::string, ChipConfiguration> configurations;  // by names such as "ascend910b"
  bool launches_when_empty = false;
};

struct HostFunctions {
  ge::graphStatus (*infer_shapes)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_types)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*prepare)(gert::TilingParseContext*) = nullptr;
  void* (*make_compile_info)() = nullptr;
  void (*delete_compile_info)(void*) = nullptr;
  std::vector<std::int32_t> inputs_read;  // whose data they read
};

struct TilingClass {
  std::string name;
  // The names and C++ declarations of the structs inside it, and last its own.
  std::vector<std::pair<std::string, std::string>> declarations;
};

// A template parameter of a kernel, or the values of it that are selected for building.
struct TemplateParameter {
  std::string name;
  std::string kind;  // "type", "unsigned", "number", "struct", or "option" for what is no argument
  int bits = 0;      // that it takes in the tiling key
  std::vector<std::uint64_t> values;
};

struct KernelTemplate {
  std::vector<TemplateParameter> parameters;
  std::vector<std::vector<TemplateParameter>> selections;
};

// Each map is keyed by the operator's type.
struct OperatorRegistry {
  std::map<std::string, OperatorDefinition> definitions;
  std::map<std::string, HostFunctions> functions;
  std::map<std::string, TilingClass> tiling_classes;  // also "Type_7", for the tiling key 7
  std::map<std::string, KernelTemplate> templates;
};

// Each host library has its own.
__attribute__((visibility("hidden"))) inline OperatorRegistry& registry() {
  static OperatorRegistry instance;
  return instance;
}

}  // namespace ascsim::operators

#ifdef ASCSIM_OPERATOR_HOST
extern "C" __attribute__((visibility("default"), used)) inline void* ascsim_operator_registry() {
  return &ascsim::operators::registry();
}
#endif

#define ASCSIM_JOINED(first, second) first##second
#define ASCSIM_NUMBERED(name, number) ASCSIM_JOINED(name, number)
// A variable whose initialiser registers something.
#define ASCSIM_REGISTRATION \
  [[maybe_unused]] static const auto ASCSIM_NUMBERED(ascsim_registration_, __COUNTER__)
