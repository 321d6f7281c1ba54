#include "sim/report/wording.h"

#include <fmt/format.h>

#include <algorithm>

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

std::string listed(std::vector<std::string> items) {
  constexpr std::size_t kMostItems = 4;
  std::vector<std::string> shown;
  for (std::string& item : items) {
    if (std::ranges::find(shown, item) == shown.end()) shown.push_back(std::move(item));
  }
  if (shown.size() > kMostItems) {
    shown[kMostItems - 1] = fmt::format("{} more", shown.size() - kMostItems + 1);
    shown.resize(kMostItems);
  }
  std::string text;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    text += (at == 0 ? "" : at + 1 == shown.size() ? " and " : ", ") + shown[at];
  }
  return text;
}

std::string wrapped(std::string_view sentences, std::string_view margin) {
  constexpr std::size_t kPageWidth = 100;
  const std::size_t room = kPageWidth - margin.size();
  std::string text;
  while (!sentences.empty()) {
    const std::size_t length = std::min(
        sentences.size() <= room ? sentences.size() : sentences.rfind(' ', room), sentences.size());
    text += fmt::format("{:<{}}{}\n", text.empty() ? margin : "", margin.size(),
                        sentences.substr(0, length));
    sentences.remove_prefix(std::min(length + 1, sentences.size()));
  }
  return text;
}

}  // namespace ascsim::wording
