#include "sim/report/wording.h"

#include <fmt/format.h>

namespace ascsim::wording {

std::string grouped(std::int64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::int64_t count, const char* noun, const char* plural) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : plural);
}

std::string size_text(std::int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  auto size = static_cast<double>(bytes) / 1024;
  const char* unit = "KMGT";
  for (; size >= 1024 && unit[1] != '\0'; ++unit) size /= 1024;
  return fmt::format("{:.1f} {}iB", size, *unit);
}

}  // namespace ascsim::wording
