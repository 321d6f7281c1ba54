#include "sim/support/call_chains.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <span>

namespace ascsim {
namespace {

struct Chain {
  std::uint32_t outer = 0;
  std::span<const abi::CallLink> links;  // outermost first; no kernel is ever unloaded
};

// Neither is ever destroyed, since a program's static destructors may launch too.
auto& chains = *new std::vector<Chain>(1);
auto& numbers =
    *new boost::unordered_flat_map<std::pair<std::uint32_t, const void*>, std::uint32_t>;

std::uint32_t new_chain(std::uint32_t outer, const abi::CallLink* links) {
  for (std::uint32_t at = outer; at != 0; at = chains[at].outer) {
    if (chains[at].links.data() == links) return outer;  // recursion would never stop adding
  }
  std::size_t count = 0;
  while (links[count].callee != nullptr) ++count;
  chains.push_back({outer, {links, count}});
  return static_cast<std::uint32_t>(chains.size() - 1);
}

void add_callers_of(Site site, std::vector<Note>& notes) {
  std::uint32_t line = site.line;
  for (std::uint32_t at = site.caller; line != 0 && at != 0; at = chains[at].outer) {
    const std::span<const abi::CallLink> links = chains[at].links;
    for (auto link = links.rbegin(); link != links.rend(); ++link) {
      const Note note{
          Site::here(link->file, link->line),
          fmt::format("line {} is reached through this call of {}", line, link->callee)};
      const auto is_same = [&](const Note& other) {
        return other.site == note.site && other.message == note.message;
      };
      if (std::ranges::none_of(notes, is_same)) notes.push_back(note);
    }
  }
}

}  // namespace

std::uint32_t call_chain(std::uint32_t outer, const abi::CallLink* links) {
  const auto [known, is_new] = numbers.try_emplace({outer, links});
  if (is_new) known->second = new_chain(outer, links);
  return known->second;
}

void name_callers(Finding& finding) {
  std::vector<Note> added;
  add_callers_of(finding.site, added);
  for (const Note& note : finding.notes) add_callers_of(note.site, added);
  // Advice, which has no line, stays last.
  auto advice = finding.notes.end();
  while (advice != finding.notes.begin() && (advice - 1)->site.line == 0) --advice;
  finding.notes.insert(advice, added.begin(), added.end());
}

}  // namespace ascsim
