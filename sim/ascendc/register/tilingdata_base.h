// The macros with which an operator's host code defines its tiling struct. Here they make a plain
// struct, which serves the kernel as well.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// Where an operator's host code is built, each struct can also write its declaration for the
// kernel.
#ifdef ASCSIM_OPERATOR_HOST
#include "sim/ascendc/register/tiling_declaration.h"
#else
#define ASCSIM_TILING_BEGIN(name)
#define ASCSIM_TILING_FIELD(name)
#define ASCSIM_TILING_END
#define REGISTER_TILING_DATA_CLASS(...)
#endif

#define BEGIN_TILING_DATA_DEF(name)                                          \
  struct name {                                                              \
    ASCSIM_TILING_BEGIN(name)                                                \
    std::size_t GetDataSize() const { return sizeof(name); }                 \
    void SaveToBuffer(void* buffer, std::size_t capacity) const {            \
      if (capacity >= sizeof(name)) std::memcpy(buffer, this, sizeof(name)); \
    }

#define TILING_DATA_FIELD_DEF(type, name)       \
  type name{};                                  \
  ASCSIM_TILING_FIELD(name)                     \
  void set_##name(type value) { name = value; } \
  type get_##name() const { return name; }

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                              \
  type name[count]{};                                                             \
  ASCSIM_TILING_FIELD(name)                                                       \
  void set_##name(const type* values) { std::memcpy(name, values, sizeof name); } \
  type* get_##name() { return name; }

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
  type name{};                                   \
  ASCSIM_TILING_FIELD(name)

#define END_TILING_DATA_DEF \
  ASCSIM_TILING_END         \
  }                         \
  ;
