#include "sim/host/environment.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "sim/check/policy.h"
#include "sim/support/output_file.h"

namespace ascsim {
namespace {

// Sets `value` to parse(text) if the variable is set.
template <class Value, class Parse>
void read_variable(const char* name, Value& value, Parse parse) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return;
  try {
    value = parse(std::string(text));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", name, error.what()));
  }
}

bool parse_switch(const std::string& text) {
  if (text == "1" || text == "on") return true;
  if (text == "0" || text == "off") return false;
  throw std::invalid_argument(fmt::format("'{}' is not one of 1, 0, on and off", text));
}

std::string parse_l2(const std::string& text) {
  if (text == "warm" || text == "cold" || text == "cleared" || text == "first") return text;
  throw std::invalid_argument(
      fmt::format("'{}' is not one of cold, cleared, first and warm", text));
}

template <class Number>
Number parse_setting(const std::string& text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) {
    throw std::invalid_argument(fmt::format("'{}' is not a number of the right kind", text));
  }
  return number;
}

double parse_seconds(const std::string& text) {
  const auto seconds = parse_setting<double>(text);
  if (seconds > 0) return seconds;
  throw std::invalid_argument(fmt::format("'{}' is not a positive number of seconds", text));
}

KindNames split_names(std::string_view text) {
  KindNames names;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(", "), text.size());
    if (length > 0) names.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return names;
}

void read_kinds(const char* name, FindingPolicy& policy,
                void (*apply)(FindingPolicy&, const KindNames&)) {
  read_variable(name, policy, [&](const std::string& text) {
    FindingPolicy changed = policy;
    apply(changed, split_names(text));
    return changed;
  });
}

// "0,4-7"
std::set<int> parse_cores(const std::string& text) {
  constexpr int kMostCores = 65535;
  std::set<int> cores;
  for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find(',', begin), text.size());
    const std::string item = text.substr(begin, end - begin);
    const std::size_t dash = item.find('-', 1);
    const int first = parse_setting<int>(item.substr(0, dash));
    const int last = dash == std::string::npos ? first : parse_setting<int>(item.substr(dash + 1));
    if (first < 0 || last < first || last > kMostCores) {
      throw std::invalid_argument(fmt::format("'{}' is not a core or a range such as 4-7", item));
    }
    for (int core = first; core <= last; ++core) cores.insert(core);
  }
  return cores;
}

}  // namespace

Environment read_environment(const std::string& default_chip) {
  std::optional<Chip> chip;
  LaunchOptions options{.echo = true};
  std::string json_path;
  std::string trace_path;
  std::string waves_path;
  std::set<int> trace_cores;
  bool explain = false;
  bool saves_profile = false;
  read_variable("ASCSIM_CHIP", chip, [](const std::string& text) { return Chip(text); });
  read_variable("ASCSIM_JSON", json_path,
                [](const std::string& path) { return output_path(path, OutputKind::report); });
  read_variable("ASCSIM_TIMING", options.timing, parse_switch);
  read_variable("ASCSIM_CHECKS", options.checks, parse_switch);
  std::string l2;
  read_variable("ASCSIM_L2", l2, parse_l2);
  options.warm_l2 = l2 == "warm";
  options.clear_l2 = l2 == "cleared";
  options.starts_process = l2 == "first";
  read_variable("ASCSIM_TIMEOUT_S", options.timeout_s, parse_seconds);
  read_variable("ASCSIM_TILING_KEY", options.tiling_key, parse_setting<std::uint64_t>);
  read_kinds("ASCSIM_IGNORE", options.policy, ignore_kinds);
  read_kinds("ASCSIM_FATAL", options.policy, make_kinds_fatal);
  read_kinds("ASCSIM_ENABLE", options.policy, enable_kinds);
  read_variable("ASCSIM_TRACE", trace_path,
                [](const std::string& path) { return output_path(path, OutputKind::trace); });
  read_variable("ASCSIM_WAVES", waves_path,
                [](const std::string& path) { return output_path(path, OutputKind::waves); });
  read_variable("ASCSIM_TRACE_CORES", trace_cores, parse_cores);
  read_variable("ASCSIM_EXPLAIN", explain, parse_switch);
  read_variable("ASCSIM_PROFILE", saves_profile, parse_switch);
  saves_profile = saves_profile && !json_path.empty();
  if (!options.timing && (explain || !trace_path.empty())) {
    throw std::invalid_argument("a trace or an explanation needs timing, which is off");
  }
  if (!trace_path.empty() && trace_path == json_path) {
    throw std::invalid_argument("the trace and the report need different files");
  }
  if (!waves_path.empty() && !options.timing)
    throw std::invalid_argument("waves need timing, which is off");
  if (!waves_path.empty() && (waves_path == json_path || waves_path == trace_path)) {
    throw std::invalid_argument("the waves need a file of their own");
  }
  options.profile = explain || saves_profile;
  options.timeline = saves_profile;
  return {chip ? *chip : Chip(default_chip),
          std::move(options),
          std::move(json_path),
          std::move(trace_path),
          std::move(waves_path),
          std::move(trace_cores),
          explain,
          saves_profile};
}

}  // namespace ascsim
