// Lets a tiling struct of the host write the plain struct that its kernel gets, as the device's
// build does. Each field adds one numbered overload, which the struct then visits in order.
#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include "sim/ascendc/register/operator_registry.h"

namespace ascsim::operators {

template <int number>
struct FieldNumber {};

// The name of a type, from the compiler's name for this function.
template <class Type>
std::string spelling_of() {
  const std::string signature = __PRETTY_FUNCTION__;
  const std::size_t start = signature.find("Type = ") + 7;
  return signature.substr(start, signature.find_first_of(";]", start) - start);
}

template <class Type, class = void>
inline constexpr bool kIsTilingStruct = false;
template <class Type>
inline constexpr bool kIsTilingStruct<Type, std::void_t<decltype(Type::ascsim_field_count)>> = true;

class DeclarationWriter {
 public:
  explicit DeclarationWriter(TilingClass& result) : result_(result) {}

  // Adds the struct's declaration, and returns the name that kernels know it by.
  template <class Struct>
  std::string declare() {
    // Kernels already have the structs of the high-level calls.
    if (spelling_of<Struct>().rfind("AscendC::", 0) == 0) return spelling_of<Struct>();
    DeclarationWriter inner(result_);
    inner.visit<Struct>(std::make_integer_sequence<int, Struct::ascsim_field_count>{});
    const std::string name = Struct::ascsim_name();
    result_.declarations.emplace_back(name, "struct " + name + " {\n" + inner.fields_ + "};\n");
    return name;
  }

  template <class Field>
  void add(const std::string& name) {
    if constexpr (std::is_array_v<Field>) {
      add<std::remove_extent_t<Field>>(name + "[" + std::to_string(std::extent_v<Field>) + "]");
    } else if constexpr (std::is_enum_v<Field>) {
      add<std::underlying_type_t<Field>>(name);
    } else if constexpr (kIsTilingStruct<Field>) {
      fields_ += "  " + declare<Field>() + " " + name + ";\n";
    } else {
      fields_ += "  " + spelling_of<Field>() + " " + name + ";\n";
    }
  }

 private:
  template <class Struct, int... numbers>
  void visit(std::integer_sequence<int, numbers...> /*sequence*/) {
    (Struct::ascsim_field(FieldNumber<numbers + 1>{}, *this), ...);
  }

  TilingClass& result_;
  std::string fields_;
};

template <class Struct>
bool register_tiling_class(const char* type) {
  TilingClass result;
  result.name = DeclarationWriter(result).declare<Struct>();
  registry().tiling_classes[type] = result;
  return true;
}

}  // namespace ascsim::operators

#define ASCSIM_TILING_BEGIN(name)                    \
  static const char* ascsim_name() { return #name; } \
  static constexpr int ascsim_first_number = __COUNTER__;
#define ASCSIM_TILING_FIELD(name)                                                               \
  static void ascsim_field(::ascsim::operators::FieldNumber<__COUNTER__ - ascsim_first_number>, \
                           ::ascsim::operators::DeclarationWriter& ascsim_writer) {             \
    ascsim_writer.add<decltype(name)>(#name);                                                   \
  }
#define ASCSIM_TILING_END \
  static constexpr int ascsim_field_count = __COUNTER__ - ascsim_first_number - 1;

#define REGISTER_TILING_DATA_CLASS(type, name) \
  ASCSIM_REGISTRATION = ::ascsim::operators::register_tiling_class<name>(#type);
