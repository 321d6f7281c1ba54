#include "sim/report/details_json.h"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <tuple>

#include "sim/report/bottleneck.h"
#include "sim/report/explain.h"
#include "sim/report/format.h"
#include "sim/report/json.h"
#include "sim/report/profile.h"

namespace ascsim {
namespace {

namespace json = boost::json;

// The fields are those of CALL_FIELDS in python/ascsim/_reports/line_profile.py.
json::array call_rows(const Profile& profile) {
  json::array rows;
  for (const CallProfile& call : profile.calls) {
    rows.push_back(json::array{
        text_value(call.site.file), call.site.line, call.call, distinct_name(call.pipe, call.cube),
        call.issue, call.count, call.busy, call.critical, call.conflict, call.bytes,
        call.l2_hit_bytes, json::array(call.stalls.begin(), call.stalls.end())});
  }
  return rows;
}

// By kind of core, and then by core.
std::vector<const Track*> ordered_tracks(const Profile& profile) {
  std::vector<const Track*> tracks;
  tracks.reserve(profile.tracks.size());
  for (const Track& track : profile.tracks) tracks.push_back(&track);
  std::ranges::stable_sort(tracks, {}, [](const Track* track) {
    return std::pair(track->owner().kind, track->owner().core);
  });
  return tracks;
}

void add_tracks(json::object& fields, const Profile& profile, double clock_mhz) {
  json::array sizes;
  json::array kinds;  // for each: its name, its cores' numbers and its pipes
  const TrackOwner* previous = nullptr;
  for (const Track* track : ordered_tracks(profile)) {
    sizes.push_back(json::array{track->size(), track->resolution() / clock_mhz});
    const TrackOwner& owner = track->owner();
    if (previous == nullptr || previous->kind != owner.kind) {
      kinds.push_back(json::array{owner.kind, json::array(), json::array()});
    }
    json::array& kind = kinds.back().as_array();
    json::array& cores = kind[1].as_array();
    if (cores.empty() || previous->core != owner.core) cores.emplace_back(owner.core);
    if (cores.size() == 1) kind[2].as_array().emplace_back(name_of(owner.pipe));
    previous = &owner;
  }
  fields["tracks"] = std::move(sizes);
  fields["track_owners"] = std::move(kinds);
}

json::object profile_value(const Profile& profile, double clock_mhz) {
  json::object fields;
  fields["stall_names"] = json::array(std::begin(kStallNames), std::end(kStallNames));
  fields["calls"] = call_rows(profile);
  fields["launch_us"] = profile.launch_cycles / clock_mhz;
  fields["core_start_us"] = profile.core_start_cycles / clock_mhz;
  json::array starts;
  json::array kernels;
  for (const LaunchProfile& launch : profile.launches) {
    starts.emplace_back(launch.start / clock_mhz);
    kernels.emplace_back(text_value(launch.kernel));
  }
  fields["launch_starts_us"] = std::move(starts);
  fields["launch_kernels"] = std::move(kernels);
  add_tracks(fields, profile, clock_mhz);
  return fields;
}

// The keys are the fields of the classes in python/ascsim/_reports/vector_functions.py.
json::object function_value(const FunctionProfile& function) {
  const FunctionBreakdown& sum = function.sum;
  json::object ports;
  for (std::size_t port = 0; port < sum.port_cycles.size(); ++port) {
    ports[kFunctionPortNames[port]] = sum.port_cycles[port];
  }
  json::array lines;
  for (const FunctionLine& line : sum.lines) {
    std::int64_t on_chain = 0;
    for (const ChainLink& link : sum.chain) {
      if (link.site == line.site && std::string_view(link.call) == line.call)
        on_chain += link.instructions;
    }
    lines.push_back({{"file", text_value(line.site.file)},
                     {"line", line.site.line},
                     {"call", line.call},
                     {"instructions", line.instructions},
                     {"cycles", line.cycles},
                     {"dependence_cycles", line.dependence_cycles},
                     {"spills", line.spills},
                     {"chain_instructions", on_chain}});
  }
  return {{"file", text_value(function.site.file)},
          {"line", function.site.line},
          {"runs", function.runs},
          {"cycles", sum.cycles},
          {"port_cycles", std::move(ports)},
          {"chain_cycles", sum.chain_cycles},
          {"lines", std::move(lines)}};
}

template <class Numbers>
void pack(std::string& bytes, Numbers numbers) {
  bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers);
}

}  // namespace

json::object details_value(const Report& report, const Chip& chip) {
  json::object fields;
  fields["arch"] = "dav-" + std::to_string(static_cast<int>(chip.arch()));
  fields["stdout"] = text_value(report.printed);
  fields["summary"] = text_value(summary(report));
  fields["explanation"] = text_value(explain_without_advice(report, chip));
  fields["spread_kind"] = report.timing ? busiest_resource(report) : "";
  json::array& functions = fields["vector_functions"].emplace_array();
  if (report.profile) {
    std::ranges::transform(report.profile->functions, std::back_inserter(functions),
                           function_value);
  }
  fields["limits"] = {{"cores", chip.core_count()},
                      {"cube_cores", chip.cube_core_count()},
                      {"hbm_gb_s", chip.values().at("gm.bandwidth_gb_s").value},
                      {"l2_gb_s", chip.values().at("l2.bandwidth_gb_s").value}};
  fields["profile"] =
      report.profile ? profile_value(*report.profile, report.clock_mhz) : json::object();
  return fields;
}

json::array advice_value(std::span<const Advice> pieces) {
  json::array values;
  for (const Advice& piece : pieces) {
    values.push_back({{"kind", piece.kind},
                      {"file", text_value(piece.file)},
                      {"line", piece.line},
                      {"cause", text_value(piece.cause)},
                      {"change", text_value(piece.change)},
                      {"gain_us", piece.gain_us}});
  }
  return values;
}

PackedSpans packed_spans(const Report& report) {
  PackedSpans packed;
  if (!report.profile) return packed;
  const std::vector<CallProfile>& calls = report.profile->calls;
  std::map<std::tuple<std::uint32_t, Pipe, bool, std::string_view>, std::int32_t> rows;
  for (std::int32_t row = 0; row < std::ssize(calls); ++row) {
    const Site site = calls[row].site;
    if (site.line != 0)
      rows.try_emplace({site.line, calls[row].pipe, calls[row].cube, site.file}, row);
  }
  for (const Track* track : ordered_tracks(*report.profile)) {
    const bool cube = track->owner().kind == "cube";
    // By the address of the file's name, which spares comparing the names for each span.
    boost::unordered_flat_map<std::pair<const char*, std::uint32_t>, std::int32_t> known;
    for (const BusySpan& span : track->spans()) {
      const auto us = [&](double cycles) { return static_cast<float>(cycles / report.clock_mhz); };
      pack(packed.spans, std::array{us(span.start), us(span.end - span.start), us(span.busy)});
      if (!track->is_detailed()) continue;
      const auto [entry, is_new] = known.try_emplace({span.site.file, span.site.line}, -1);
      if (is_new) {
        const auto row = rows.find({span.site.line, track->owner().pipe, cube, span.site.file});
        if (row != rows.end()) entry->second = row->second;
      }
      pack(packed.span_calls, entry->second);
    }
  }
  return packed;
}

}  // namespace ascsim
