// A report as text and as JSON.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/report/report.h"

namespace ascsim {

inline constexpr int kReportFormat = 1;

// A few lines for a terminal, findings first.
std::string summary(const Report& report);

// The report file: {"format": 1, "chip": ..., "launches": [...]}. docs/reports.md lists the keys.
std::string to_json(const std::string& chip, std::span<const Report> launches,
                    std::span<const Finding> host_findings = {});

// Text of any encoding as a JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace ascsim
