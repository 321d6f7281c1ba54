// What the generated aclrtlaunch_<kernel>.h headers share. Host code of any C++ dialect includes
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "acl/acl.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

namespace ascsim {

// An argument whose type only the kernel's source declares: a struct, given by value or by its
// host address, an enum or an alias. It is passed as a pointer or an integer would be.
class HostValue {
 public:
  template <class T>
  HostValue(const T& value) : bits_(encode(value, std::is_class<T>{})) {}  // NOLINT: implicit

  template <class T>
  T as() const {
    return decode<T>(std::is_class<T>{}, std::is_floating_point<T>{});
  }

 private:
  template <class T>
  static std::uint64_t encode(const T& value, std::true_type /*is_class*/) {
    return reinterpret_cast<std::uintptr_t>(&value);
  }
  template <class T>
  static std::uint64_t encode(const T& value, std::false_type /*is_class*/) {
    return (std::uint64_t)value;  // a pointer, an enum or an integer
  }
  static std::uint64_t encode(double value, std::false_type /*is_class*/) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  static std::uint64_t encode(float value, std::false_type no) { return encode(double{value}, no); }

  template <class T>
  T decode(std::true_type /*is_class*/, std::false_type /*is_floating*/) const {
    return *reinterpret_cast<const T*>(bits_);
  }
  template <class T>
  T decode(std::false_type /*is_class*/, std::false_type /*is_floating*/) const {
    return (T)bits_;
  }
  template <class T>
  T decode(std::false_type /*is_class*/, std::true_type /*is_floating*/) const {
    double value = 0;
    std::memcpy(&value, &bits_, sizeof value);
    return static_cast<T>(value);
  }

  std::uint64_t bits_;
};

}  // namespace ascsim
