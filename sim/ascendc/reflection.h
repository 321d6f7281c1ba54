// Describes kernels and structs to Python, so that the compiler decides every size and offset.
// python/ascsim/_launch/reflection.py reads these tables, and _toolchain/rewriting/exports.py
// writes their uses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kernel_operator.h"
#include "launch.h"

namespace ascsim::reflection {

struct Type {
  const char* (*signature)();  // the compiler's text, which holds "T = <name>"
  char number_code;            // NumPy's character for it, or 0 if NumPy has no such type
  bool is_pointer;
  bool is_record;
  std::int64_t bytes;
  const Type* element;  // of a pointer or an array
};

template <class T>
const char* signature() {
  return __PRETTY_FUNCTION__;
}

template <class T, class = void>
inline constexpr std::int64_t kBytes = 0;  // of void and of incomplete types
template <class T>
inline constexpr std::int64_t
    kBytes<T, std::enable_if_t<!std::is_void_v<T> && !std::is_function_v<T>,
                               std::void_t<decltype(sizeof(T))>>> = sizeof(T);

template <class T>
inline constexpr bool kIsRecord = (std::is_class_v<T> ||
                                   std::is_union_v<T>)&&!std::is_same_v<T, half> &&
                                  !std::is_same_v<T, bfloat16_t>;

template <class T>
constexpr char number_code_of() {
  if constexpr (std::is_enum_v<T>) return number_code_of<std::underlying_type_t<T>>();
  if (kBytes < T >> 8) return 0;
  if (std::is_same_v<T, bool>) return 'b';
  if (std::is_integral_v<T>) return std::is_signed_v<T> ? 'i' : 'u';
  if (std::is_floating_point_v<T> || std::is_same_v<T, half>) return 'f';
  return std::is_same_v<T, bfloat16_t> ? 'E' : 0;  // as in ml_dtypes
}

template <class T>
constexpr const Type* element_of();

template <class T>
inline constexpr Type kType{signature<T>, number_code_of<T>(), std::is_pointer_v<T>,
                            kIsRecord<T>, kBytes<T>,           element_of<T>()};

template <class T>
constexpr const Type* element_of() {
  if constexpr (std::is_pointer_v<T>) return &kType<std::remove_cv_t<std::remove_pointer_t<T>>>;
  if constexpr (std::is_array_v<T>) return &kType<std::remove_cv_t<std::remove_extent_t<T>>>;
  return nullptr;
}

struct Entry {
  void (*call)(void* arguments);  // takes an array of pointers to the arguments' bytes
  const Type* const* parameters;  // ends with null
};

template <auto kernel, class... Parameters>
struct Thunk {
  static constexpr const Type* kParameters[] = {&kType<Parameters>..., nullptr};

  template <std::size_t... index>
  static void call_with([[maybe_unused]] void** arguments, std::index_sequence<index...>) {
    using detail::DeviceCopy;
    ASCSIM_NOTE_COMPILER();
    kernel(DeviceCopy<Parameters>(DeviceCopy<void*>(arguments + index).get()).get()...);
  }
  static void call(void* arguments) {
    abi::forget_indirect_assignment();
    call_with(static_cast<void**>(arguments), std::index_sequence_for<Parameters...>{});
  }
};

template <auto kernel, class... Parameters>
constexpr Entry entry(void (*)(Parameters...)) {
  using Kernel = Thunk<kernel, std::decay_t<Parameters>...>;
  return {Kernel::call, Kernel::kParameters};
}

// Told of each struct, with its initial bytes and a null name, and then of each of its fields.
using FieldSink = void (*)(const Type* record, const char* name, const Type* field,
                           std::int64_t offset, const void* initial);

// `Fields::visit(object, visit)` calls visit(name, member) for each public data member.
template <class Fields, class T>
void describe(FieldSink sink) {
  if constexpr (std::is_array_v<T>) {
    describe<Fields, std::remove_cv_t<std::remove_extent_t<T>>>(sink);
  } else if constexpr (kIsRecord<T>) {
    alignas(T) static unsigned char storage[sizeof(T)];
    if constexpr (std::is_default_constructible_v<T>) {
      static const T initial = T();
      std::memcpy(storage, static_cast<const void*>(&initial), sizeof(T));
    }
    sink(&kType<T>, nullptr, nullptr, 0, storage);
    Fields::visit(*reinterpret_cast<T*>(storage), [&](const char* name, auto* member) {
      using Member = std::remove_cv_t<std::remove_pointer_t<decltype(member)>>;
      const auto offset =
          reinterpret_cast<std::intptr_t>(member) - reinterpret_cast<std::intptr_t>(storage);
      if (offset < 0 || offset >= kBytes<T>) return;  // a static member
      describe<Fields, Member>(sink);
      sink(&kType<T>, name, &kType<Member>, offset, nullptr);
    });
  }
}

}  // namespace ascsim::reflection
