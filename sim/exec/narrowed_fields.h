// Assignments to a parameter struct's fields that did not fit, until a call uses them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

// A field is known by its name alone, in any of the spellings that structs and messages use.
class NarrowedFields {
 public:
  bool empty() const { return fields_.empty(); }
  void clear() { fields_.clear(); }

  void note_assignment(std::string_view name, std::int64_t meant, std::int64_t kept);
  // What the kernel meant by `value` in this field.
  std::int64_t meant(std::string_view name, std::int64_t value) const;

 private:
  struct Field {
    std::string key;
    std::int64_t meant;
    std::int64_t kept;
  };

  std::vector<Field> fields_;
};

}  // namespace ascsim
