// Gives a number to each operand in the source that accesses memory, so that a log entry is small.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "sim/check/access.h"

namespace ascsim::check {

// What the accesses of one operand of one call have in common.
struct Origin {
  const char* call = "";
  Site site{};
  Pipe pipe = Pipe::scalar;
  AccessMode mode = AccessMode::read;
  bool cached = false;
  std::optional<Opcode> combination{};

  bool writes() const { return mode != AccessMode::read; }
};

using OriginId = std::uint16_t;

class Origins {
 public:
  OriginId id_of(const Access& access) {
    const Key key{access.site.line, access.site.caller, access.call,   access.site.file,
                  access.pipe,      access.mode,        access.cached, access.combination};
    Recent& recent = recent_[(access.site.line * 2 + (access.mode == AccessMode::read)) % kRecent];
    if (recent.key != key) recent = {key, look_up(key, access)};
    return recent.id;
  }

  const Origin& operator[](OriginId id) const { return origins_[id]; }

 private:
  using Key = std::tuple<std::uint32_t, std::uint32_t, const void*, const void*, Pipe, AccessMode,
                         bool, std::optional<Opcode>>;
  struct Recent {
    Key key{};
    OriginId id = 0;
  };
  static constexpr std::size_t kRecent = 256;

  OriginId look_up(const Key& key, const Access& access);

  std::array<Recent, kRecent> recent_{};
  std::map<Key, OriginId> ids_;
  std::vector<Origin> origins_;
};

}  // namespace ascsim::check
