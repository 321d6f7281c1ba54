// Gives source lines to machine code that made no API call: a raw access, or a crash.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "sim/check/finding.h"

namespace ascsim {

// Looking a line up takes a process, so sites are placeholders until a finding needs one.
class CodeSites {
 public:
  // `stack` is addresses inside instructions, innermost first. The site is the first line among
  // them that is the user's own; `fallback` if debug information names none.
  Site site_of(std::span<const void* const> stack, Site fallback);
  Site site_of(const void* instruction, Site fallback);

  // Replaces the placeholders, and folds the findings that then have the same places.
  void resolve(std::vector<Finding>& findings) const;
  Site resolve(Site site) const;

 private:
  struct Entry {
    std::vector<const void*> stack;
    Site fallback;
  };

  void name_callers(Finding& finding) const;

  std::vector<Entry> entries_;
  std::unordered_map<const void*, Site> by_instruction_;
};

}  // namespace ascsim
