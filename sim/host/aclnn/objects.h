// What the handles of aclnn/acl_meta.h hold.
#pragma once

#include <string>
#include <vector>

#include "sim/ascendc/aclnn/acl_meta.h"
#include "sim/ascendc/graph/types.h"

struct aclTensor {
  mutable std::vector<std::int64_t> dims;  // A kernel may compute an output's shape.
  std::vector<std::int64_t> strides;       // in elements; empty where it is contiguous
  ge::DataType type;
  std::byte* first;  // element
};

struct aclTensorList {
  std::vector<const aclTensor*> tensors;
};

namespace ascsim::operators {

// Elements that the host holds.
struct HostArray {
  ge::DataType type;
  std::string bytes;
};

// One element of a type that is a number. Another type is a std::invalid_argument.
long double number_in(const HostArray& scalar);
std::string bytes_of(long double number, ge::DataType type);

}  // namespace ascsim::operators

struct aclScalar : ascsim::operators::HostArray {};
struct aclIntArray : ascsim::operators::HostArray {};
struct aclFloatArray : ascsim::operators::HostArray {};
struct aclBoolArray : ascsim::operators::HostArray {};
