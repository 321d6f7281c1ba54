#include "sim/report/json.h"

#include <boost/json/src.hpp>

#include "sim/isa/block_layout.h"
#include "sim/report/format.h"

namespace ascsim {
namespace {

namespace json = boost::json;

// The length of the well-formed UTF-8 character that `text` starts with, or 0.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  const int first = byte(0);
  if (first < 0x80) return 1;
  const std::size_t length = first < 0xC2   ? 0
                             : first < 0xE0 ? 2
                             : first < 0xF0 ? 3
                             : first < 0xF5 ? 4
                                            : 0;
  const int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const int most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  for (std::size_t at = 2; at < length; ++at) {
    if ((byte(at) & 0xC0) != 0x80) return 0;
  }
  return length;
}

json::object site_value(Site site) {
  if (site.line == 0) return {{"file", nullptr}, {"line", nullptr}};
  return {{"file", text_value(site.file)}, {"line", site.line}};
}

json::object place_value(Site site, const std::string& message) {
  json::object place = site_value(site);
  place["message"] = text_value(message);
  return place;
}

json::object ub_buffer_value(const UbBuffer& buffer) {
  json::object value = site_value(buffer.site);
  value["name"] = text_value(buffer.name);
  value["address"] = buffer.address;
  value["bytes"] = buffer.bytes;
  value["count"] = buffer.count;
  return value;
}

json::object finding_value(const Finding& finding) {
  json::object value = place_value(finding.site, finding.message);
  value["severity"] = name_of(finding.severity.value_or(default_severity(finding.kind)));
  value["kind"] = name_of(finding.kind);
  value["count"] = finding.count;
  value["block"] = finding.block >= 0 ? json::value(index_in_kind(finding.block)) : json::value();
  json::array& notes = value["notes"].emplace_array();
  for (const Note& note : finding.notes) notes.push_back(place_value(note.site, note.message));
  value["text"] = text_value(to_string(finding));
  return value;
}

json::object core_value(const CoreTiming& core) {
  json::object busy;
  if (core.cube) {
    for (const Pipe pipe : kCubePipes) busy[name_of(pipe)] = core.busy[pipe];
    busy[name_of(Pipe::mte3)] = core.busy[Pipe::mte3];
  } else {
    for (const Pipe pipe : kPipes) busy[name_of(pipe)] = core.busy[pipe];
  }
  json::object value{{"blocks", core.blocks},
                     {"cycles", core.cycles},
                     {"busy_cycles", busy},
                     {"conflict_cycles", core.conflict_cycles}};
  if (core.cube) value["matrix_cycles"] = core.matrix_cycles;
  return value;
}

void add_timing_keys(json::object& value, const Report& report, const Timing& timing) {
  value["task_us"] = timing.task_us;
  value["task_us_range"] = json::array{report.task_us_range.low, report.task_us_range.high};
  value["cycles"] = report.cycles();
  json::object& pipe_us = value["pipe_us"].emplace_object();
  for (const Pipe pipe : kPipes) pipe_us[name_of(pipe)] = report.pipe_us(pipe);
  value["core_us"] = report.core_us();
  value["bottleneck"] = report.bottleneck();
  value["assumed_share"] = timing.assumed_share;
  value["hbm_busy_us"] = timing.hbm_busy_us;
  const Traffic& traffic = timing.traffic;
  value["traffic"] = {{"read_bytes", traffic.read_bytes},
                      {"written_bytes", traffic.written_bytes},
                      {"l2_hit_bytes", traffic.l2_hit_bytes},
                      {"hbm_read_bytes", traffic.hbm_read_bytes},
                      {"hbm_written_bytes", traffic.hbm_written_bytes}};
  json::object& cube_pipe_us = value["cube_pipe_us"].emplace_object();
  for (const Pipe pipe : kCubePipes) cube_pipe_us[name_of(pipe)] = report.cube_pipe_us(pipe);
  value["cube_core_us"] = report.cube_core_us();
  value["cube_utilization"] = report.cube_utilization();
  for (const bool cube : {false, true}) {
    json::array& cores = value[cube ? "cube_cores" : "cores"].emplace_array();
    for (const CoreTiming& core : timing.cores) {
      if (core.cube == cube) cores.push_back(core_value(core));
    }
  }
}

}  // namespace

json::string text_value(std::string_view text) {
  json::string valid;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    valid.append(length > 0 ? text.substr(0, length) : std::string_view("\xEF\xBF\xBD"));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

json::array findings_value(std::span<const Finding> findings) {
  json::array values;
  for (const Finding& finding : findings) values.push_back(finding_value(finding));
  return values;
}

json::object launch_value(const Report& report) {
  json::object value{{"kernel", text_value(report.kernel)},
                     {"blocks", report.blocks},
                     {"launches", report.launches},
                     {"clock_mhz", report.clock_mhz},
                     {"instructions", report.instructions},
                     {"task_us", nullptr},
                     {"task_us_range", nullptr},
                     {"cycles", nullptr},
                     {"pipe_us", nullptr}};
  if (report.timing) add_timing_keys(value, report, *report.timing);
  json::array& approximate = value["approximate_calls"].emplace_array();
  for (const std::string& call : report.approximate_calls) approximate.emplace_back(call);
  json::object& changes = value["chip_changes"].emplace_object();
  for (const ChipChange& change : report.chip_changes) changes[change.key] = change.value;
  value["compiler"] = report.compiler;
  value["not_covered"] = report.not_covered;
  value["ub_bytes"] = report.ub_bytes;
  json::array& buffers = value["ub_buffers"].emplace_array();
  for (const UbBuffer& buffer : report.ub_buffers) buffers.push_back(ub_buffer_value(buffer));
  value["findings"] = findings_value(report.findings);
  return value;
}

std::string json_string(std::string_view text) { return json::serialize(text_value(text)); }

}  // namespace ascsim
