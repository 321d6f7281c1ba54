// The last load of a row also reads the bytes after the row (its tail), which a copy may be
// writing. Only the lanes that the function uses can race with that copy, and those lanes are known
// only when the function ends. So the tails are declared then.
#pragma once

#include <span>
#include <vector>

#include "sim/exec/core.h"

namespace ascsim::vf {

class Tails {
 public:
  struct Tail {
    const char* call;
    Site site;
    std::uint64_t id;  // of the load
    Range loaded;      // the bytes that fill its register
    Range undeclared;  // the last part of `loaded`
  };

  // Instruction `id` uses only the first `bytes` of its source registers.
  void limit(std::uint64_t id, int bytes) { limits_.push_back({id, bytes}); }
  bool has_limits() const { return !limits_.empty(); }
  void hold_back(const Tail& tail) { tails_.push_back(tail); }
  // Declares the part of each tail that `ops` use. The last of them has the id `last`. Without any
  // ops, every tail is declared whole.
  void declare(Core& core, std::span<const RegisterOp> ops, std::uint64_t last);

 private:
  struct Limit {
    std::uint64_t id;
    int bytes;
  };

  void find_uses(std::span<const RegisterOp> ops, std::uint64_t first);

  std::vector<Limit> limits_;  // in order of id
  std::vector<Tail> tails_;
  std::vector<std::uint16_t> used_;  // for each op, how many bytes of its result are used
};

}  // namespace ascsim::vf
