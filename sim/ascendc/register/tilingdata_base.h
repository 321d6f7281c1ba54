// The macros with which an operator's host code defines its tiling struct. Here they make a plain
// struct, which serves the kernel as well.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#define BEGIN_TILING_DATA_DEF(name)                                          \
  struct name {                                                              \
    std::size_t GetDataSize() const { return sizeof(name); }                 \
    void SaveToBuffer(void* buffer, std::size_t capacity) const {            \
      if (capacity >= sizeof(name)) std::memcpy(buffer, this, sizeof(name)); \
    }

#define TILING_DATA_FIELD_DEF(type, name)       \
  type name{};                                  \
  void set_##name(type value) { name = value; } \
  type get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                              \
  type name[count]{};                                                             \
  void set_##name(const type* values) { std::memcpy(name, values, sizeof name); } \
  type* get_##name() { return name; }

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) type name{};

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(...)
