// Numbers as the reports spell them.
#pragma once

#include <cstdint>
#include <string>

namespace ascsim::wording {

std::string grouped(std::int64_t number);  // "1,024"
std::string counted(std::int64_t count, const char* noun, const char* plural = "s");
std::string size_text(std::int64_t bytes);  // "1.5 KiB"

inline double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

}  // namespace ascsim::wording
