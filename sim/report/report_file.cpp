// Puts the report file together. format.h declares these functions.
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "sim/report/details_json.h"
#include "sim/report/explain.h"
#include "sim/report/format.h"
#include "sim/report/json.h"

namespace ascsim {
namespace {

namespace json = boost::json;

std::string base64(std::string_view bytes) {
  namespace it = boost::archive::iterators;
  using Digits = it::base64_from_binary<it::transform_width<const char*, 6, 8>>;
  std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

json::object file_value(const std::string& chip, std::span<const Report> launches,
                        std::span<const Finding> host_findings) {
  json::object file{{"format", kReportFormat}, {"chip", text_value(chip)}};
  json::array& values = file["launches"].emplace_array();
  for (const Report& report : launches) values.push_back(launch_value(report));
  file["total"] = nullptr;
  if (!launches.empty()) {
    json::object sum = launch_value(total(launches));
    sum.erase("findings");  // the launches list them
    file["total"] = std::move(sum);
  }
  file["findings"] = findings_value(host_findings);
  return file;
}

}  // namespace

std::string to_json(const std::string& chip, std::span<const Report> launches,
                    std::span<const Finding> host_findings) {
  return json::serialize(file_value(chip, launches, host_findings)) + "\n";
}

std::string to_detailed_json(const Chip& chip, std::span<const Report> launches,
                             std::span<const Finding> host_findings, const Report& total) {
  json::object file = file_value(chip.name(), launches, host_findings);
  if (json::object* sum = file["total"].if_object()) {
    for (auto& [key, value] : details_value(total, chip)) (*sum)[key] = value;
    if (total.profile) {
      const std::vector<Advice> pieces = advise(total);
      (*sum)["advice"] = advice_value(pieces);
      sum->at("explanation")
          .as_string()
          .append(text_value(advice_section(pieces, total.task_us())));
    }
    const PackedSpans packed = packed_spans(total);
    json::object& profile = sum->at("profile").as_object();
    profile["spans"] = base64(packed.spans);
    profile["span_calls"] = base64(packed.span_calls);
  }
  return json::serialize(file) + "\n";
}

}  // namespace ascsim
