#include "models/config/chip_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

// toml++ asserts on some malformed input that it goes on to reject with an exception.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace ascsim::models {
namespace {

constexpr int kChipFormat = 1;
constexpr std::size_t kLongestLine = 8192;  // bounds how deep a dotted key can make toml++ recurse

[[noreturn]] void reject(const toml::node& node, const std::string& message) {
  throw std::invalid_argument(fmt::format("line {}: {}", node.source().begin.line, message));
}

std::string text_of(const toml::node& node, std::string_view key) {
  if (!node.is_string()) reject(node, fmt::format("'{}' must be a string", key));
  return node.as_string()->get();
}

std::string arch_name(Arch arch) { return fmt::format("dav-{}", static_cast<int>(arch)); }

Arch arch_of(const toml::node& node) {
  for (const Arch arch : {Arch::dav_2201, Arch::dav_3510}) {
    if (text_of(node, "arch") == arch_name(arch)) return arch;
  }
  reject(node, "'arch' must be \"dav-2201\" or \"dav-3510\"");
}

Evidence evidence_of(const toml::node& node) {
  using enum Evidence;
  for (const Evidence evidence : {documented, measured, fitted, assumed}) {
    if (text_of(node, "evidence") == name_of(evidence)) return evidence;
  }
  reject(node, "'evidence' must be documented, measured, fitted or assumed");
}

// Flattens nested tables into dotted keys.
class ValueReader {
 public:
  explicit ValueReader(ChipValues& values) : values_(values) {}

  void read_sources(const toml::node& node) {
    if (!node.is_table()) reject(node, "'sources' must be a table");
    for (const auto& [name, source] : *node.as_table()) {
      sources_[fmt::format("{{{}}}", name.str())] = text_of(source, name.str());
    }
  }

  // A table's source and evidence cover every number inside it.
  void read(const std::string& key, const toml::node& node, ChipValue value) {
    const toml::table* table = node.as_table();
    if (table == nullptr) return add(key, node, std::move(value));
    if (const auto* source = table->get("source")) value.source = expand(*source);
    if (const auto* evidence = table->get("evidence")) value.evidence = evidence_of(*evidence);
    if (const auto* unit = table->get("unit")) value.unit = text_of(*unit, "unit");
    bool has_number = false;
    for (const auto& [name, child] : *table) {
      if (name == "source" || name == "evidence" || name == "unit") continue;
      read(name == "value" ? key : fmt::format("{}.{}", key, name.str()), child, value);
      has_number = true;
    }
    if (!has_number && !table->empty()) reject(node, fmt::format("'{}' has no value", key));
  }

 private:
  void add(const std::string& key, const toml::node& node, ChipValue value) {
    if (!node.is_number()) reject(node, fmt::format("'{}' must be a number", key));
    value.value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                    : node.as_floating_point()->get();
    if (!values_.emplace(key, std::move(value)).second) {
      reject(node, fmt::format("'{}' is given twice", key));
    }
  }

  // Replaces each {name} by that entry of [sources].
  std::string expand(const toml::node& node) const {
    const std::string text = text_of(node, "source");
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const auto found = text[at] == '{'
                             ? sources_.find(text.substr(at, text.find('}', at) - at + 1))
                             : sources_.end();
      result += found == sources_.end() ? text.substr(at, 1) : found->second;
      at += found == sources_.end() ? 1 : found->first.size();
      if (result.size() > kLongestLine / 8) reject(node, "'source' is too long");
    }
    return result;
  }

  ChipValues& values_;
  std::map<std::string, std::string> sources_;
};

toml::table parse_toml(std::string_view text) {
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    if (end - begin > kLongestLine) throw std::invalid_argument("a line is too long");
    begin = end + 1;
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(
        fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
}

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const bool plain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' &&
                       letter != '\\' && letter != '\x7f';
    result += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", static_cast<int>(letter));
  }
  return result + '"';
}

}  // namespace

ChipFile parse_chip_file(std::string_view text) {
  const toml::table root = parse_toml(text);
  const toml::node* format = root.get("format");
  if (format == nullptr) throw std::invalid_argument("a chip file must start with 'format = 1'");
  if (format->value_exact<std::int64_t>() != kChipFormat) {
    reject(*format, "this version of ascsim reads only 'format = 1'");
  }
  ChipFile file;
  ValueReader reader(file.values);
  if (const auto* sources = root.get("sources")) reader.read_sources(*sources);
  for (const auto& [name, node] : root) {
    const std::string key(name.str());
    if (key == "format" || key == "sources") continue;
    if (key == "name") {
      file.name = text_of(node, key);
    } else if (key == "inherits") {
      file.inherits = text_of(node, key);
    } else if (key == "arch") {
      file.arch = arch_of(node);
    } else if (key == "aliases") {
      if (!node.is_array()) reject(node, "'aliases' must be a list of strings");
      for (const auto& alias : *node.as_array()) file.aliases.push_back(text_of(alias, key));
    } else if (node.is_table() || key.find('.') != std::string::npos) {
      reader.read(key, node, {0, "", "a chip file that gives no source", Evidence::assumed});
    } else {
      reject(node, fmt::format("unknown chip key '{}'{}", key,
                               suggestion(key, {"name", "inherits", "arch", "aliases"})));
    }
  }
  return file;
}

std::string format_chip_file(const std::string& name, Arch arch, const ChipValues& values) {
  std::string text = fmt::format("format = {}\nname = {}\narch = \"{}\"\n", kChipFormat,
                                 toml_string(name), arch_name(arch));
  std::string table;
  for (const auto& [key, value] : values) {
    const std::size_t dot = key.find('.');
    if (key.substr(0, dot) != table) {
      table = key.substr(0, dot);
      text += fmt::format("\n[{}]\n", table);
    }
    text += fmt::format("{} = {{ value = {}, unit = \"{}\", evidence = \"{}\", source = {} }}\n",
                        key.substr(dot + 1), value.value, value.unit, name_of(value.evidence),
                        toml_string(value.source));
  }
  return text;
}

}  // namespace ascsim::models
