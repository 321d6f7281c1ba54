#include "python/bindings/bindings.h"
#include "sim/report/analysis.h"
#include "sim/report/explain.h"
#include "sim/runtime/trace_file.h"

namespace ascsim::bindings {
namespace {

pybind11::list call_rows(const Profile& profile) {
  pybind11::list rows;
  for (const CallProfile& call : profile.calls) {
    rows.append(pybind11::make_tuple(to_text(call.site.file), call.site.line, call.call,
                                     name_of(call.pipe), call.issue, call.count, call.busy,
                                     call.critical, call.conflict, call.bytes, call.l2_hit_bytes,
                                     call.stalls));
  }
  return rows;
}

void add_timeline(pybind11::dict& fields, const Analysis& analysis) {
  std::vector<float> spans;
  pybind11::list tracks;
  for (const Track& track : analysis.profile->tracks) {
    const std::vector<BusySpan> own = track.spans();
    for (const BusySpan& span : own) {
      for (const double cycles : {span.start, span.end - span.start, span.busy}) {
        spans.push_back(static_cast<float>(analysis.us(cycles)));
      }
    }
    tracks.append(pybind11::make_tuple(own.size(), analysis.us(track.resolution())));
  }
  fields["tracks"] = tracks;
  fields["spans"] =
      pybind11::bytes(reinterpret_cast<const char*>(spans.data()), spans.size() * sizeof(float));
}

}  // namespace

pybind11::dict profile_to_python(const Report& report, const Chip& chip) {
  pybind11::dict fields;
  fields["explanation"] = to_text(explain(report, chip));
  fields["arch"] = "dav-" + std::to_string(static_cast<int>(chip.arch()));
  fields["chip_cores"] = chip.core_count();
  fields["hbm_gb_s"] = chip.values().at("gm.bandwidth_gb_s").value;
  fields["l2_gb_s"] = chip.values().at("l2.bandwidth_gb_s").value;
  if (!report.profile) return fields;

  const Analysis analysis(report, chip);
  fields["stall_names"] = std::vector<const char*>(std::begin(kStallNames), std::end(kStallNames));
  fields["calls"] = call_rows(*report.profile);
  fields["launch_us"] = analysis.us(report.profile->launch_cycles);
  fields["core_start_us"] = analysis.us(report.profile->core_start_cycles);
  pybind11::list starts;
  for (const LaunchProfile& launch : report.profile->launches) {
    starts.append(analysis.us(launch.start));
  }
  fields["launch_starts_us"] = starts;
  add_timeline(fields, analysis);
  return fields;
}

void bind_trace(pybind11::module_& module) {
  pybind11::class_<TraceFile, std::shared_ptr<TraceFile>>(module, "TraceFile")
      .def(pybind11::init<const std::string&, std::set<int>>())
      .def("close", &TraceFile::close);
}

}  // namespace ascsim::bindings
