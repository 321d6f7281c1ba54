#include "sim/support/source_names.h"

#include <cctype>
#include <filesystem>
#include <fstream>
#include <map>
#include <string_view>

namespace ascsim {
namespace {

std::string source_line(Site site) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(site.file, error)) return "";
  std::ifstream file(site.file);
  std::string line;
  for (std::uint32_t number = 0; number < site.line; ++number) {
    if (!std::getline(file, line)) return "";
  }
  return line;
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '[' || c == ']';
}

std::string last_name_in(std::string_view text) {
  while (!text.empty() && text.back() == ' ') text.remove_suffix(1);
  std::size_t begin = text.size();
  while (begin > 0 && is_name_character(text[begin - 1])) --begin;
  return std::string(text.substr(begin));
}

std::string first_argument_of_init(std::string_view line) {
  const std::size_t call = line.find("InitBuf");
  if (call == std::string_view::npos || line.rfind("InitBuf") != call) return "";
  const std::size_t comma = line.find(',', call);
  return comma == std::string_view::npos ? "" : last_name_in(line.substr(0, comma));
}

std::string declared_variable(std::string_view line) {
  const std::size_t end = line.find_first_of("=({");
  if (end == std::string_view::npos || line.find(';') != line.rfind(';')) return "";
  const std::string_view head = line.substr(0, end);
  return line[end] == '=' || head.find("LocalTensor") != std::string_view::npos ? last_name_in(head)
                                                                                : "";
}

// By the file's pointer, so that a kernel that is edited and built again is read again.
template <std::string (*parse)(std::string_view)>
const std::string& name_at(Site site) {
  static auto& names = *new std::map<std::pair<const char*, std::uint32_t>, std::string>;
  const auto [entry, is_new] = names.try_emplace({site.file, site.line});
  if (is_new) entry->second = parse(source_line(site));
  return entry->second;
}

}  // namespace

const std::string& buffer_set_up_at(Site site) { return name_at<first_argument_of_init>(site); }

const std::string& variable_made_at(Site site) { return name_at<declared_variable>(site); }

}  // namespace ascsim
