// A place in the user's source.
#pragma once

#include <cstdint>

namespace ascsim {

// `file` is never freed: it points into a loaded kernel or to an interned string. One file may
// have several pointers.
struct Site {
  const char* file = "";
  std::uint32_t line = 0;
  // Numbers the chain of calls that led to this line; 0 if it is unknown. Comparisons ignore it.
  std::uint32_t caller = 0;

  // As a trailing default argument, this is the place of the call.
  static constexpr Site here(const char* file = __builtin_FILE(),
                             std::uint32_t line = __builtin_LINE()) {
    return Site(Tag{}, file, line);
  }

  // No braced list converts to a Site, so one never makes a user's call ambiguous.
  constexpr explicit Site() = default;

  constexpr bool operator==(const Site& other) const {
    return line == other.line && (file == other.file || __builtin_strcmp(file, other.file) == 0);
  }

 private:
  struct Tag {};
  constexpr Site(Tag /*tag*/, const char* file, std::uint32_t line) : file(file), line(line) {}
};

}  // namespace ascsim
