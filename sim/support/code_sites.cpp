#include "sim/support/code_sites.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace ascsim {
namespace {

constexpr const char* kPlaceholderFile = "<code>";

bool is_users_file(std::string_view file) {
  constexpr std::string_view kThisFile = __FILE__;
  constexpr std::string_view kPathInSim = "support/code_sites.cpp";
  static_assert(kThisFile.ends_with(kPathInSim));
  constexpr std::string_view kOurSources = kThisFile.substr(0, kThisFile.rfind(kPathInSim));
  for (const char* foreign : {"include/ascsim/sim/", "/include/c++/"}) {
    if (file.find(foreign) != std::string_view::npos) return false;
  }
  return !file.starts_with(kOurSources) && !file.starts_with("/usr/include/") &&
         !file.starts_with("?");
}

std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

// The user's lines at an instruction: its own, and then those of the calls that were inlined around
// it. Asks binutils, which the compiler needs anyway.
std::vector<Site> ask_addr2line(const void* instruction) {
  Dl_info info{};
  link_map* object = nullptr;
  if (dladdr1(instruction, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0)
    return {};
  std::error_code error;
  const std::string path = *object->l_name != '\0'
                               ? object->l_name
                               : std::filesystem::read_symlink("/proc/self/exe", error).string();
  if (path.find("/libc.so") != std::string::npos) return {};
  const std::string command =
      fmt::format("addr2line -i -e {} {:x} 2>/dev/null", shell_quoted(path),
                  reinterpret_cast<std::uintptr_t>(instruction) - object->l_addr);
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::vector<Site> lines;
  char line[4096];
  while (output && std::fgets(line, sizeof line, output.get()) != nullptr) {
    const std::string_view text = line;  // "file:line", perhaps with a remark after it
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) continue;
    const auto number = static_cast<std::uint32_t>(std::strtoul(line + colon + 1, nullptr, 10));
    if (number == 0 || !is_users_file(text.substr(0, colon))) continue;
    static auto& files = *new std::set<std::string>;  // the report is written at exit
    lines.push_back(Site::here(files.emplace(text.substr(0, colon)).first->c_str(), number));
  }
  return lines;
}

const std::vector<Site>& users_lines_at(const void* instruction) {
  static std::mutex mutex;  // acl calls come here too, outside any launch
  const std::lock_guard lock(mutex);
  static auto& known = *new std::map<const void*, std::vector<Site>>;  // no kernel is unloaded
  const auto [entry, is_new] = known.try_emplace(instruction);
  if (is_new) entry->second = ask_addr2line(instruction);
  return entry->second;
}

bool folds_into(const Finding& a, const Finding& b) {
  return a.kind == b.kind && a.severity == b.severity && a.stops == b.stops && a.site == b.site &&
         std::ranges::equal(a.notes, b.notes, {}, &Note::site, &Note::site);
}

}  // namespace

Site CodeSites::site_of(std::span<const void* const> stack, Site fallback) {
  entries_.push_back({{stack.begin(), stack.end()}, fallback});
  return Site::here(kPlaceholderFile, entries_.size());
}

Site CodeSites::site_of(const void* instruction, Site fallback) {
  const auto [entry, is_new] = by_instruction_.try_emplace(instruction);
  if (is_new) entry->second = site_of({&instruction, 1}, fallback);
  return entry->second;
}

Site CodeSites::resolve(Site site) const {
  if (std::string_view(site.file) != kPlaceholderFile) return site;
  const Entry& entry = entries_[site.line - 1];
  for (const void* instruction : entry.stack) {
    if (const std::vector<Site>& lines = users_lines_at(instruction); !lines.empty())
      return lines.front();
  }
  return resolve(entry.fallback);
}

// The instructions of a crash or a timeout have no hook that knows their callers, but a stack.
void CodeSites::name_callers(Finding& finding) const {
  constexpr std::size_t kMostCallers = 8;
  if (!finding.stops || std::string_view(finding.site.file) != kPlaceholderFile) return;
  std::vector<Site> lines;
  for (const void* instruction : entries_[finding.site.line - 1].stack) {
    if (lines.size() > kMostCallers) break;
    for (const Site line : users_lines_at(instruction)) {
      if (std::string_view(line.file).ends_with("<ascsim>")) continue;  // the kernel's entry
      if (std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
    }
  }
  for (std::size_t at = 1; at < lines.size(); ++at) {
    finding.notes.push_back(
        {lines[at], fmt::format("line {} is reached through this call", lines.front().line)});
  }
}

void CodeSites::resolve(std::vector<Finding>& findings) const {
  if (entries_.empty()) return;
  std::vector<Finding> folded;
  for (Finding& finding : findings) {
    if (finding.site.caller == 0) name_callers(finding);
    finding.site = resolve(finding.site);
    for (Note& note : finding.notes) note.site = resolve(note.site);
    const auto twin = std::ranges::find_if(
        folded, [&](const Finding& other) { return folds_into(finding, other); });
    if (twin == folded.end()) {
      folded.push_back(std::move(finding));
    } else {
      twin->count += finding.count;
    }
  }
  findings = std::move(folded);
}

}  // namespace ascsim
