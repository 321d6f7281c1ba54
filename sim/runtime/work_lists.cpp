#include "sim/runtime/work_lists.h"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

namespace ascsim {
namespace {

constexpr int kMostListsForASegment = 256;

struct WorkLists {
  boost::unordered_flat_map<std::uint64_t, std::vector<ScalarWork>> by_hash;
  boost::unordered_flat_map<const ScalarStep*, int> count_by_first_segment;
};

std::uint64_t hash_of_list(std::span<const ScalarWork> works) {
  std::uint64_t hash = 0;
  for (const ScalarWork& work : works) {
    hash = std::rotl(hash, 11) + reinterpret_cast<std::uintptr_t>(work.steps) + (work.runs << 24) +
           (work.changes << 44) + (work.first_outcome ^ work.last_outcome << 1);
  }
  return hash;
}

}  // namespace

std::optional<ScalarWorkList> kept_list_of(std::span<const ScalarWork> works) {
  // It is never destroyed, since a program's static destructors may launch too.
  static auto& lists = *new WorkLists;
  const std::uint64_t hash = hash_of_list(works);
  auto found = lists.by_hash.find(hash);
  if (found == lists.by_hash.end()) {
    int& count = lists.count_by_first_segment[works.front().steps];
    if (count == kMostListsForASegment) return std::nullopt;
    ++count;
    found = lists.by_hash.try_emplace(hash, works.begin(), works.end()).first;
  }
  if (!std::ranges::equal(found->second, works)) return std::nullopt;
  return ScalarWorkList{found->second};
}

}  // namespace ascsim
