#include "python/bindings/bindings.h"
#include "sim/report/format.h"

namespace ascsim::bindings {
namespace {

using pybind11::dict;
using namespace pybind11::literals;

dict at_site(Site site, dict fields) {
  fields["file"] = to_text(site.file);
  fields["line"] = site.line;
  return fields;
}

template <class Items, class Convert>
pybind11::list to_list(const Items& items, Convert convert) {
  pybind11::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

template <class Value>
dict by_pipe(Value value) {
  dict values;
  for (const Pipe pipe : kPipes) values[name_of(pipe)] = value(pipe);
  return values;
}

dict core_fields(const CoreTiming& core) {
  return dict("blocks"_a = core.blocks, "cycles"_a = core.cycles,
              "busy_cycles"_a = by_pipe([&](Pipe pipe) { return core.busy[pipe]; }),
              "conflict_cycles"_a = core.conflict_cycles);
}

dict timing_fields(const Report& report, const Timing& timing) {
  const Traffic& traffic = timing.traffic;
  return dict(
      "task_us"_a = report.task_us(), "cycles"_a = report.cycles(), "core_us"_a = report.core_us(),
      "pipe_us"_a = by_pipe([&](Pipe pipe) { return report.pipe_us(pipe); }),
      "bottleneck"_a = report.bottleneck(), "hbm_busy_us"_a = timing.hbm_busy_us,
      "assumed_share"_a = timing.assumed_share, "cores"_a = to_list(timing.cores, core_fields),
      "traffic"_a =
          dict("read_bytes"_a = traffic.read_bytes, "written_bytes"_a = traffic.written_bytes,
               "l2_hit_bytes"_a = traffic.l2_hit_bytes, "hbm_read_bytes"_a = traffic.hbm_read_bytes,
               "hbm_written_bytes"_a = traffic.hbm_written_bytes));
}

dict dump_fields(const TensorDump& dump) {
  return at_site(dump.site,
                 dict("block"_a = dump.block, "tag"_a = dump.tag, "type"_a = name_of(dump.type),
                      "shape"_a = dump.shape, "bytes"_a = pybind11::bytes(dump.bytes)));
}

dict ub_buffer_fields(const UbBuffer& buffer) {
  return at_site(buffer.site, dict("name"_a = to_text(buffer.name), "address"_a = buffer.address,
                                   "bytes"_a = buffer.bytes, "count"_a = buffer.count));
}

dict operand_fields(const ValueHistory::Operand& operand) {
  return dict("role"_a = operand.role, "buffer"_a = to_text(operand.buffer),
              "type"_a = name_of(operand.type), "offsets"_a = operand.offsets,
              "bytes"_a = pybind11::bytes(operand.bytes));
}

dict step_fields(const ValueHistory::Step& step) {
  return at_site(step.site, dict("call"_a = step.call, "block"_a = step.block,
                                 "result"_a = operand_fields(step.result),
                                 "sources"_a = to_list(step.sources, operand_fields)));
}

dict note_fields(const Note& note) {
  return at_site(note.site, dict("message"_a = to_text(note.message)));
}

}  // namespace

pybind11::str to_text(std::string_view bytes) {
  return pybind11::reinterpret_steal<pybind11::str>(
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace"));
}

dict to_python(const Finding& finding) {
  const Severity severity = finding.severity.value_or(default_severity(finding.kind));
  return at_site(finding.site,
                 dict("severity"_a = name_of(severity), "kind"_a = name_of(finding.kind),
                      "message"_a = to_text(finding.message),
                      "notes"_a = to_list(finding.notes, note_fields), "block"_a = finding.block,
                      "count"_a = finding.count, "_text"_a = to_text(to_string(finding))));
}

dict to_python(const Report& report) {
  dict fields = report.timing ? timing_fields(report, *report.timing) : dict();
  fields["kernel"] = to_text(report.kernel);
  fields["chip"] = to_text(report.chip);
  fields["clock_mhz"] = report.clock_mhz;
  fields["blocks"] = report.blocks;
  fields["launches"] = report.launches;
  fields["instructions"] = report.instructions;
  fields["findings"] = to_list(report.findings, [](const Finding& one) { return to_python(one); });
  fields["stdout"] = to_text(report.printed);
  fields["dumps"] = to_list(report.dumps, dump_fields);
  fields["approximate_calls"] = to_list(report.approximate_calls, to_text);
  fields["ub_bytes"] = report.ub_bytes;
  fields["ub_buffers"] = to_list(report.ub_buffers, ub_buffer_fields);
  if (report.watch) {
    fields["watch"] = dict("steps"_a = to_list(report.watch->steps, step_fields),
                           "complete"_a = report.watch->complete);
  }
  fields["_summary"] = to_text(summary(report));
  return fields;
}

}  // namespace ascsim::bindings
