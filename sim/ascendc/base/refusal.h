// How a header declares a call that builds, and stops the launch if it is reached.
#pragma once

#include <initializer_list>

#include "sim/abi/utilities.h"
#include "sim/ascendc/base/language.h"

// Leaves a symbol in the object file, unless the compiler drops this code as unreachable.
// `ascsim check` lists such symbols (python/ascsim/_check/reached.py). It finds the user's line
// only if the enclosing function is inlined. The message may not hold any of % { | } and ".
#define ASCSIM_LIST_BLOCKER(message) __asm__ volatile("\"ascsim-blocker %= " message "\": nop" ::)

// Stops the launch at the enclosing function's `site`.
#define ASCSIM_NOT_MODELLED(what)                       \
  do {                                                  \
    ASCSIM_LIST_BLOCKER("ascsim does not model " what); \
    ::ascsim::abi::refuse_unmodelled(what, site);       \
  } while (false)

namespace ascsim {

// Takes any argument, a braced list included. It is a worse match than a user's own overload.
struct IgnoredArgument {
  constexpr IgnoredArgument() = default;
  template <class T>
  constexpr IgnoredArgument(const T& /*argument*/) {}
  constexpr IgnoredArgument(std::initializer_list<IgnoredArgument> /*list*/) {}
};

// The result of a call that stops the launch. It converts to what the caller expects.
struct NoResult {
  template <class T>
  operator T() const {
    return {};
  }
};

}  // namespace ascsim

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and statements.
#define ASCSIM_FOUR_ARGUMENTS                                                                     \
  ::ascsim::IgnoredArgument = {}, ::ascsim::IgnoredArgument = {}, ::ascsim::IgnoredArgument = {}, \
  ::ascsim::IgnoredArgument = {}
#define ASCSIM_REFUSING_OVERLOAD(Name, stop, ...)                                                 \
  template <__VA_ARGS__>                                                                          \
  [[gnu::always_inline]] inline ::ascsim::NoResult Name(                                          \
      ASCSIM_FOUR_ARGUMENTS, ASCSIM_FOUR_ARGUMENTS, ASCSIM_FOUR_ARGUMENTS, ASCSIM_FOUR_ARGUMENTS, \
      ASCSIM_SITE) {                                                                              \
    stop;                                                                                         \
    return {};                                                                                    \
  }

// Declares `Name` for any arguments and template arguments, with the statement `stop` as its body.
#define ASCSIM_REFUSE(Name, stop)                            \
  ASCSIM_REFUSING_OVERLOAD(Name, stop, class...)             \
  ASCSIM_REFUSING_OVERLOAD(Name, stop, auto, auto...)        \
  ASCSIM_REFUSING_OVERLOAD(Name, stop, class, auto, auto...) \
  ASCSIM_REFUSING_OVERLOAD(Name, stop, class, class, auto, auto...)
// NOLINTEND(bugprone-macro-parentheses)
