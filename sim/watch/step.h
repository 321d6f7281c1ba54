// What a watched launch keeps of one instruction, and of who wrote each byte.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/isa/footprint.h"
#include "sim/report/value_history.h"

namespace ascsim::watch {

struct Step;
using StepRef = std::shared_ptr<Step>;

// Lane i of `to` comes from lane i of `from`.
struct Edge {
  std::int64_t to;
  std::int64_t to_bits;
  std::int64_t from;
  std::int64_t from_bits;
  std::int64_t count;

  // The bytes of lanes [first, end).
  Range results(std::int64_t first, std::int64_t end) const {
    return {to + first * to_bits / 8, to + ceil_div(end * to_bits, 8)};
  }
  Range sources(std::int64_t first, std::int64_t end) const {
    return {from + first * from_bits / 8, from + ceil_div(end * from_bits, 8)};
  }
};

struct Operand {
  const char* role = "";
  DataType type = DataType::u8;
  bool written = false;
  Footprint footprint{};
  std::string buffer{};
  std::int64_t buffer_start = 0;
};

// Bytes that a step read, all from one writer.
struct Source {
  std::int64_t address;
  std::string bytes;
  StepRef writer;  // null for what was there before the launch

  Range range() const { return {address, address + std::ssize(bytes)}; }
};

struct Step {
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step();

  const char* call = "";
  Site site{};
  int block = 0;
  std::uint64_t serial = 0;
  std::vector<Operand> operands;
  std::vector<ValueHistory::Operand> scalars;
  std::vector<Edge> edges;
  std::vector<Source> sources;  // ascending and disjoint
  bool forgotten = false;       // its edges and sources were dropped to save memory

  std::int64_t* memory_in_use = nullptr;  // which counts `weight`
  std::int64_t weight = 0;
};

// The step that last wrote each byte.
class Writers {
 public:
  void assign(Range range, const StepRef& step);

  // Calls visit(Range, const StepRef&) for the parts of `range`, in order; null where none wrote.
  template <class Visit>
  void for_each_in(Range range, Visit&& visit) const {
    for (auto span = spans_.upper_bound(range.begin); !range.empty(); ++span) {
      const std::int64_t next = span == spans_.end() ? range.end : span->second.begin;
      if (next > range.begin) visit(Range{range.begin, std::min(next, range.end)}, StepRef{});
      if (next >= range.end) return;
      visit(range & Range{next, span->first}, span->second.step);
      range.begin = span->first;
    }
  }

 private:
  struct Span {
    std::int64_t begin;
    StepRef step;
  };
  std::map<std::int64_t, Span> spans_;  // by end
};

// Follows the parts of a value back to the launch's inputs.
ValueHistory history_of(const std::vector<Source>& value);

}  // namespace ascsim::watch
