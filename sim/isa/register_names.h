// What RegisterOp::site stands for: the file, the line and the call of an op in a vector function.
#pragma once

#include <array>
#include <cstdint>

#include "sim/isa/instruction.h"

namespace ascsim {

// All of its strings are valid, and it is never freed.
struct RegisterNames {
  static constexpr int kCallShift = 4;  // the bits below count the instructions of one call
  static constexpr int kLineShift = 11;
  static constexpr int kFileShift = 27;

  std::array<const char*, 1 << (31 - kFileShift)> files;
  std::array<const char*, 1 << (kLineShift - kCallShift)> calls;

  static constexpr std::uint32_t key_of(std::uint32_t file, std::uint32_t line, int call) {
    return file << kFileShift ^ line << kLineShift ^ call << kCallShift;
  }

  Site site_of(const RegisterOp& op) const {
    constexpr std::uint32_t kLines = 1 << (kFileShift - kLineShift);
    return Site::here(files[op.site >> kFileShift], (op.site >> kLineShift) % kLines);
  }
  const char* call_of(const RegisterOp& op) const {
    return calls[(op.site >> kCallShift) % calls.size()];
  }
};

}  // namespace ascsim
