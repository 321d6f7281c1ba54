// The calls that ascsim does not model. Reaching one stops the launch with an error that names it;
// the types that only such calls take are refused while compiling.
#pragma once

#include "sim/abi/system.h"
#include "sim/ascendc/base/local_tensor.h"
#include "sim/ascendc/not_modelled_calls.h"

namespace ascsim {

// Any first argument, with the place of the call. It is a worse match than any of a user's own
// overloads, as is the ellipsis that follows it.
struct AnyArgument {
  template <class T>
  AnyArgument(const T& /*argument*/, ASCSIM_SITE) : site(site) {}

  Site site;
};

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_REFUSE(Name, ...)                  \
  template <__VA_ARGS__>                          \
  void Name(ascsim::AnyArgument first, ...) {     \
    ascsim::abi::not_modelled(#Name, first.site); \
  }
#define ASCSIM_UNMODELLED(Name)             \
  ASCSIM_REFUSE(Name, class...)             \
  ASCSIM_REFUSE(Name, auto, auto...)        \
  ASCSIM_REFUSE(Name, class, auto, auto...) \
  ASCSIM_REFUSE(Name, class, class, auto, auto...)
ASCSIM_UNMODELLED_CUBE_CALLS(ASCSIM_UNMODELLED)
ASCSIM_UNMODELLED_VECTOR_CALLS(ASCSIM_UNMODELLED)
#undef ASCSIM_UNMODELLED
#undef ASCSIM_REFUSE

namespace Pattern::Reduce {
struct AR;
struct RA;
}  // namespace Pattern::Reduce

#define ASCSIM_UNMODELLED_ALONG_AXIS(Name)                          \
  template <class T, class Axes, bool isReuseSource = false>        \
  void Name(ascsim::AnyArgument first, ...) {                       \
    ascsim::abi::not_modelled(#Name " with a Pattern", first.site); \
  }
ASCSIM_UNMODELLED_ALONG_AXIS(ReduceSum)
ASCSIM_UNMODELLED_ALONG_AXIS(ReduceMax)
ASCSIM_UNMODELLED_ALONG_AXIS(ReduceMin)
#undef ASCSIM_UNMODELLED_ALONG_AXIS

#if __has_attribute(unavailable)
#define ASCSIM_UNAVAILABLE(what) __attribute__((unavailable("ascsim does not model " what)))
#else
#define ASCSIM_UNAVAILABLE(what) __attribute__((deprecated("ascsim does not model " what)))
#endif

struct ASCSIM_UNAVAILABLE("Mmad, or any of the cube") MmadParams {};
struct ASCSIM_UNAVAILABLE("LoadData, or any of the cube") LoadData2DParams {};
struct ASCSIM_UNAVAILABLE("LoadData, or any of the cube") LoadData2DParamsV2 {};
struct ASCSIM_UNAVAILABLE("Fixpipe, or any of the cube") FixpipeParamsV220 {};
struct ASCSIM_UNAVAILABLE("TopK") TopKInfo {};

struct ASCSIM_UNAVAILABLE("Matmul, or any of the cube") Matmul {};
struct ASCSIM_UNAVAILABLE("Matmul, or any of the cube") MatmulType {};

namespace tiling {
struct ASCSIM_UNAVAILABLE("Matmul, or any of the cube") TCubeTiling {};
}  // namespace tiling
#undef ASCSIM_UNAVAILABLE

}  // namespace AscendC

// Kernels open this namespace even where they use nothing of it.
namespace matmul {
using namespace AscendC;
}

#define REGIST_MATMUL_OBJ(...) \
  _Pragma("GCC error \"ascsim does not model Matmul, or any of the cube\"")
#define __simt_vf__ _Pragma("GCC error \"ascsim does not model SIMT code (__simt_vf__)\"")
#define __simt_callee__ _Pragma("GCC error \"ascsim does not model SIMT code (__simt_callee__)\"")
