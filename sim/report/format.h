// A report as text and as JSON.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/report/report.h"

namespace ascsim {

class Chip;

inline constexpr int kReportFormat = 1;

// A few lines for a terminal, findings first.
std::string summary(const Report& report);

// The report file: {"format": 1, "chip": ..., "launches": [...]}. docs/reports.md lists the keys.
std::string to_json(const std::string& chip, std::span<const Report> launches,
                    std::span<const Finding> host_findings = {});

// The same, with the profile and the explanation of `total`, which is that of the launches.
std::string to_detailed_json(const Chip& chip, std::span<const Report> launches,
                             std::span<const Finding> host_findings, const Report& total);

// Such as "core.count = 24 (was 48)". It is empty for a chip that is unchanged.
std::string chip_changes_text(const Report& report);

// Text of any encoding as a JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace ascsim
