// Runs a registered operator's own host functions, for the chip of the current session.
// A function that fails throws std::invalid_argument, with its log.
#pragma once

#include <string>
#include <vector>

#include "sim/ascendc/exe_graph/runtime/extended_kernel_context.h"
#include "sim/ascendc/register/operator_registry.h"

namespace ascsim::operators {

// Loads a library that was built from an op_host folder. It is never unloaded.
const OperatorRegistry& load_registry(const std::string& path);

// One use of an operator. Each tensor's address is that of its first element.
struct OperatorCall {
  const OperatorRegistry* registry = nullptr;
  std::string type;
  TensorGroups inputs{};
  TensorGroups outputs{};
  std::vector<AttributeValue> attributes{};

  const OperatorDefinition& definition() const { return registry->definitions.at(type); }
};

struct TilingResult {
  std::uint64_t key = 0;
  std::uint32_t blocks = 0;
  std::size_t workspace_bytes = 0;  // the system's part and the kernel's
  std::size_t system_bytes = 0;
  bool initializes_outputs = false;  // to the values that InitValue gave
  std::string data;
  std::string signature;  // see gert::TilingContext::data_signature
};

// Sets the types of those outputs that the operator's function gives a type.
void infer_types(OperatorCall& call);
// Sets the outputs' shapes. Returns, for each output tensor, whether the function dealt with it.
std::vector<bool> infer_shapes(OperatorCall& call);
TilingResult run_tiling(const OperatorCall& call);

}  // namespace ascsim::operators
