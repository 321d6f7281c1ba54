// The operator forms of LocalTensor: `c = a - b` is Sub over all of c, and `c = a < b` is Compare
// over all of a.
#pragma once

#include "sim/ascendc/vector/operands.h"

namespace ascsim {

// An operator has no default arguments, so its right operand picks up the place in the source.
template <class T>
struct TensorAt {
  TensorAt(const AscendC::LocalTensor<T>& tensor, ASCSIM_SITE) : ref(tensor.ref()), site(site) {}

  abi::LocalRef ref;
  Site site;
};

template <class T>
struct TensorExpression {
  abi::Call call;
  abi::LocalRef left;
  abi::LocalRef right;
  Comparison comparison;

  template <class U>
  void assign_to(const AscendC::LocalTensor<U>& dst) const {
    const abi::Operand a{abi::Operand::Kind::tensor, left};
    const abi::Operand b{abi::Operand::Kind::tensor, right};
    if (call.id == abi::VectorCall::Compare) {
      abi::compare(call, first_lanes(elements_in<T>(left.bytes)), &dst.ref(), a, b, comparison);
    } else {
      abi::elementwise(call, first_lanes(dst.GetSize()), operand(dst), a, b);
    }
  }
};

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_OPERATOR(symbol, Name, mode)                                      \
  template <class T>                                                             \
  [[nodiscard]] ascsim::TensorExpression<T> operator symbol(                     \
      const LocalTensor<T>& left, ascsim::Exactly<ascsim::TensorAt<T>> right) {  \
    const ascsim::Site site = right.site;                                        \
    return {ASCSIM_CALL(Name), left.ref(), right.ref, ascsim::Comparison::mode}; \
  }
ASCSIM_OPERATOR(+, Add, eq)
ASCSIM_OPERATOR(-, Sub, eq)
ASCSIM_OPERATOR(*, Mul, eq)
ASCSIM_OPERATOR(/, Div, eq)
ASCSIM_OPERATOR(&, And, eq)
ASCSIM_OPERATOR(|, Or, eq)
ASCSIM_OPERATOR(<, Compare, lt)
ASCSIM_OPERATOR(>, Compare, gt)
ASCSIM_OPERATOR(==, Compare, eq)
ASCSIM_OPERATOR(<=, Compare, le)
ASCSIM_OPERATOR(>=, Compare, ge)
ASCSIM_OPERATOR(!=, Compare, ne)
#undef ASCSIM_OPERATOR

}  // namespace AscendC
