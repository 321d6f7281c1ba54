#include "sim/watch/unwritten_output.h"

#include <fmt/format.h>

namespace ascsim {
namespace {

constexpr std::size_t kMostGapsShown = 4;

// As offsets in the buffer.
std::vector<Range> gaps_in(const GmBuffer& buffer, const RangeSet& written) {
  std::vector<Range> gaps;
  std::int64_t next = 0;
  written.for_each_in(bytes_from(buffer.address, buffer.bytes), [&](Range range) {
    range = shifted(range, -buffer.address);
    if (range.begin > next) gaps.push_back({next, range.begin});
    next = range.end;
  });
  if (next < buffer.bytes) gaps.push_back({next, buffer.bytes});
  return gaps;
}

std::string describe_gaps(const GmBuffer& buffer, const std::vector<Range>& gaps) {
  std::int64_t bytes = 0;
  std::vector<std::string> shown;
  for (const Range gap : gaps) {
    bytes += gap.size();
    if (shown.size() < kMostGapsShown)
      shown.push_back(fmt::format("{}..{}", gap.begin, gap.end - 1));
  }
  const std::size_t more = gaps.size() - shown.size();
  return fmt::format("no block wrote {} of the {} bytes of {}: bytes {}{}", bytes, buffer.bytes,
                     buffer.name, fmt::join(shown, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

void UnwrittenOutputCheck::on_access(const CoreState& /*core*/, const Access& access) {
  if (access.space != Space::gm) return;
  Use& use = uses_[access.gm_buffer];
  if (access.mode == AccessMode::read) return;
  access.footprint.for_each_range([&](Range range) { use.written.insert(range); });
  use.last_write = access.site;
}

void UnwrittenOutputCheck::report(GlobalMemory& memory, std::span<const void* const> arguments,
                                  Findings& findings) {
  std::uint32_t number = 0;
  for (const auto& buffer : memory.buffers()) {
    if (buffer->scratch || buffer->freed || !buffer->writable) continue;
    const auto use = uses_.find(buffer->address);
    const bool is_touched = use != uses_.end();
    const bool is_output = is_touched ? !use->second.written.empty()
                                      : std::ranges::any_of(arguments, [&](const void* argument) {
                                          return memory.find(argument) == buffer.get();
                                        });
    if (!is_output) continue;
    const Use& found = uses_[buffer->address];
    const std::vector<Range> gaps = gaps_in(*buffer, found.written);
    if (gaps.empty()) continue;
    const Site apart = Site::here("", ++number);  // so that the findings are not merged
    findings.add(FindingKind::unwritten_output, -1, found.last_write, apart, [&](Finding& finding) {
      finding.message = describe_gaps(*buffer, gaps);
      finding.notes = {{Site{}, is_touched ? "the line is that of the last write to it"
                                           : "no block read it either"}};
    });
  }
}

}  // namespace ascsim
