// Numbers, lists and paragraphs as the reports write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::wording {

std::string grouped(std::int64_t number);  // "1,024"
std::string counted(std::int64_t count, const char* noun, const char* plural = "s");
std::string size_text(std::int64_t bytes);  // "1.5 KiB"

// For example, "a.asc:3, a.asc:9 and 2 more". An item that recurs is given once.
std::string listed(std::vector<std::string> items);

// Sentences as lines that fit the page. The first line begins with `margin`, and the others with
// as many spaces.
std::string wrapped(std::string_view sentences, std::string_view margin);

inline double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

}  // namespace ascsim::wording
