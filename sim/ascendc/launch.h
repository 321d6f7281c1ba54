// What `kernel<<<blocks, ub, stream>>>(arguments)` is rewritten into:
//
//   ascsim::launch(ascsim::KernelName{"kernel", arch, auto_sync, vf_fusion},
//                  [&](auto probe) -> decltype(probe(kernel)) { return {}; },
//                  [&](auto&... arguments) -> decltype(void(kernel(arguments...))) {},
//                  [=](auto&... arguments) { kernel(arguments...); },
//                  blocks, ub, stream)(arguments)
//
// The first lambda yields the parameter types, where the name alone fixes them, so that 0, NULL
// and braced lists convert as in a call. The second tells whether the kernel takes the arguments
// as they are. The third makes the call, and keeps overloading and template deduction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "host_launch.h"
#include "sim/abi/buffer_names.h"
#include "sim/abi/compiler.h"
#include "sim/abi/given.h"
#include "sim/abi/host.h"

namespace ascsim {

struct KernelName {
  const char* name;
  int arch;
  bool auto_sync;
  bool vf_fusion = true;
};

namespace detail {

template <class... Parameters>
struct ParameterList {};
struct UnknownParameters {};

struct ParameterProbe {
  template <class... Parameters>
  ParameterList<Parameters...> operator()(void (*kernel)(Parameters...)) const;
};

// A launch's argument, copied bit for bit as for a device. The checks, which forbid a kernel to
// read host memory, do not see the copying.
template <class T>
class DeviceCopy {
 public:
  __attribute__((noinline, no_sanitize_address)) explicit DeviceCopy(const void* host) {
    __builtin_memcpy(bytes_, host, sizeof(T));
  }
  T& get() { return *reinterpret_cast<T*>(bytes_); }

 private:
  alignas(T) unsigned char bytes_[sizeof(T)];
};

// Host code holds device memory as void*, and may give it for any pointer parameter.
struct UntypedPointer {
  void* address;

  template <class T>
  operator T*() const {  // NOLINT: implicit
    return static_cast<T*>(address);
  }
};

// Null for an argument that is no pointer to data.
template <class T>
const void* address_in(const T& argument) {
  if constexpr (std::is_same_v<T, UntypedPointer>) return argument.address;
  if constexpr (std::is_pointer_v<T> && std::is_convertible_v<T, const void*>) return argument;
  return nullptr;
}

template <class Call>
struct PendingLaunch {
  abi::HostLaunch launch;
  Call call;

  template <class... Arguments>
  void run(Arguments&... arguments) {
    const void* const pointers[] = {detail::address_in(arguments)..., nullptr};
    launch.pointers = pointers;
    launch.argument_count = sizeof...(arguments);
    auto body = [call = call, arguments...]() mutable { call(arguments...); };
    launch.body = [](void* context) {
      abi::forget_indirect_assignment();
      ASCSIM_NOTE_COMPILER();
      DeviceCopy<decltype(body)>(context).get()();
    };
    launch.context = &body;
    launch.context_bytes = sizeof(body);
    abi::launch(launch);
  }
};

template <class Pointer>
struct PointerArgument {
  Pointer pointer = nullptr;

  PointerArgument(std::nullptr_t /*null*/ = nullptr) {}  // NOLINT: implicit
  template <class T, std::enable_if_t<std::is_convertible_v<T, Pointer> ||
                                          std::is_same_v<std::decay_t<T>, void*>,
                                      int> = 0>
  PointerArgument(T&& value) : pointer(static_cast<Pointer>(value)) {}  // NOLINT: implicit
};

template <class T>
using Accepting = std::conditional_t<std::is_pointer_v<T>, PointerArgument<T>, T>;

template <class T>
T& value_of(T& argument) {
  return argument;
}
template <class Pointer>
Pointer& value_of(PointerArgument<Pointer>& argument) {
  return argument.pointer;
}

template <class Accepts, class Call>
struct DeducingLauncher : PendingLaunch<Call> {
  template <class... Arguments>
  void operator()(Arguments... arguments) {
    if constexpr ((std::is_same_v<Arguments, void*> || ...) &&
                  !std::is_invocable_v<Accepts, Arguments&...>) {
      (*this)(std::conditional_t<std::is_same_v<Arguments, void*>, UntypedPointer, Arguments>{
          arguments}...);
    } else {
      this->run(arguments...);
    }
  }
};

template <class Accepts, class Call, class List>
struct Launcher : DeducingLauncher<Accepts, Call> {};

template <class Accepts, class Call, class... Parameters>
struct Launcher<Accepts, Call, ParameterList<Parameters...>> : DeducingLauncher<Accepts, Call> {
  void operator()(Accepting<Parameters>... arguments) { this->run(detail::value_of(arguments)...); }

  // For default arguments, and for the compiler's own words on a wrong count.
  template <class... Arguments,
            class = std::enable_if_t<sizeof...(Arguments) != sizeof...(Parameters)>>
  void operator()(Arguments... arguments) {
    DeducingLauncher<Accepts, Call>::operator()(arguments...);
  }
};

template <class Probe>
auto parameters_of(Probe& probe, int) -> decltype(probe(ParameterProbe{}));
template <class Probe>
UnknownParameters parameters_of(Probe& probe, long);

template <class Parameter, class Argument>
Parameter from_host(Argument argument) {
  if constexpr (std::is_same_v<Argument, HostValue>) {
    return argument.template as<Parameter>();
  } else {
    return static_cast<Parameter>(argument);
  }
}

}  // namespace detail

// `ub` is a size in new code and a pointer in old. It has no effect.
template <class Probe, class Accepts, class Call, class Ub = int>
auto launch(KernelName kernel, Probe probe, Accepts /*accepts*/, Call call, std::int64_t blocks,
            Ub /*ub*/ = {}, void* stream = nullptr, Site site = Site::here()) {
  const abi::HostLaunch launch{kernel.name,
                               site,
                               static_cast<Arch>(kernel.arch),
                               kernel.auto_sync,
                               kernel.vf_fusion,
                               blocks,
                               nullptr,
                               nullptr,
                               stream};
  return detail::Launcher<Accepts, Call, decltype(detail::parameters_of(probe, 0))>{
      {{launch, call}}};
}

// The body of an aclrtlaunch_<kernel> function.
template <class... Parameters, class... Arguments>
std::uint32_t launch_from_host(KernelName name, void (*kernel)(Parameters...), std::int64_t blocks,
                               void* stream, Arguments... arguments) {
  const auto probe = [](auto) { return detail::ParameterList<Parameters...>{}; };
  launch(name, probe, kernel, kernel, blocks, 0, stream,
         Site())(detail::from_host<Parameters>(arguments)...);
  return 0;
}

}  // namespace ascsim
