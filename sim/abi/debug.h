// A kernel's printing, dumps and assertions.
#pragma once

#include <cstdint>

#include "sim/abi/refs.h"

namespace ascsim::abi {

// The device formats an argument by its own type, whatever length the format gives.
struct PrintArgument {
  enum class Kind : std::uint8_t { integer, unsigned_integer, real, pointer };

  Kind kind = Kind::integer;
  std::uint8_t bytes = 8;
  std::uint64_t bits = 0;
  double real = 0;
};

struct Message {
  const char* format = "";
  const PrintArgument* arguments = nullptr;
  int count = 0;
};

int print(const Message& message);
[[noreturn]] void fail_assertion(const char* condition, const Message& message, Site site);
[[noreturn]] void trap(Site site);

struct Dump {
  std::uint32_t tag = 0;
  std::int64_t bytes = 0;
  const std::uint32_t* shape = nullptr;
  int rank = 0;
};
void dump(const LocalRef& tensor, const Dump& dump, Site site);
void dump(const GmRef& tensor, const Dump& dump, Site site);

}  // namespace ascsim::abi
