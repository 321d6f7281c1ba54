#include "sim/runtime/session.h"

#include "python/bindings/bindings.h"
#include "python/bindings/without_gil.h"
#include "sim/check/policy.h"
#include "sim/host/host_memory.h"
#include "sim/runtime/trace_file.h"
#include "sim/runtime/wave_file.h"

namespace ascsim::bindings {
namespace {

// It keeps track of the errors of C++ host code, which Python has still to raise.
class WatchedSession final : public Session {
 public:
  using Session::leave_thread;
  using Session::Session;

  bool raises_errors = true;
  int unraised_errors = 0;
  std::string last_thrown;

 private:
  void on_report(Report& report) override { unraised_errors += report.has_errors() ? 1 : 0; }
  void on_host_finding(const Finding& finding) override {
    unraised_errors += finding.severity == Severity::error ? 1 : 0;
  }
  bool may_throw(const std::string& message) override {
    if (!raises_errors) return false;
    --unraised_errors;
    last_thrown = message;
    return true;
  }
};

// Addresses cross as integers. Python keeps what they point to alive.
class PythonSession {
 public:
  PythonSession(const Chip& chip, const LaunchOptions& options)
      : session_(std::in_place, chip, options), memory_(std::in_place, open().device().memory()) {}

  PythonSession(PythonSession& whole, const LaunchOptions& options)
      : session_(std::in_place, whole.open(), options),
        memory_(std::in_place, open().device().memory()),
        is_part_(true) {}

  void attach(std::uintptr_t data, std::int64_t bytes, const std::string& name, bool writable) {
    open_memory().attach(reinterpret_cast<void*>(data), bytes, name, writable, is_part_);
    attached_.push_back(reinterpret_cast<void*>(data));
  }

  std::uintptr_t allocate_scratch(std::int64_t bytes, const std::string& name) {
    GmBuffer& buffer = open_memory().allocate(bytes, name);
    buffer.scratch = true;
    return reinterpret_cast<std::uintptr_t>(buffer.data);
  }

  void launch(const std::string& name, int arch, bool auto_sync, bool vf_fusion,
              std::uintptr_t body, std::uintptr_t context, std::int64_t blocks,
              int argument_bytes) {
    const auto call = [=] {
      reinterpret_cast<void (*)(void*)>(body)(reinterpret_cast<void*>(context));
    };
    Session& session = open();
    const WithoutGil released;
    session.launch(
        {name, static_cast<Arch>(arch), auto_sync, call, vf_fusion, attached_, argument_bytes},
        blocks);
  }

  pybind11::dict report(std::optional<std::size_t> launch) {
    const Report chosen = launch ? open().reports().at(*launch) : open().total();
    return to_python(chosen, open().device().chip());
  }

  void close() {
    memory_.reset();
    session_.reset();
  }

  WatchedSession& open() {
    if (!session_) throw std::logic_error("the session is closed");
    return *session_;
  }

 private:
  LaunchMemory& open_memory() {
    if (!memory_) throw std::logic_error("the session is closed");
    return *memory_;
  }

  std::optional<WatchedSession> session_;
  std::optional<LaunchMemory> memory_;
  std::vector<const void*> attached_;
  bool is_part_ = false;
};

}  // namespace

void bind_session(pybind11::module_& module) {
  pybind11::class_<LaunchOptions>(module, "LaunchOptions")
      .def(pybind11::init<>())
      .def_readwrite("timing", &LaunchOptions::timing)
      .def_readwrite("checks", &LaunchOptions::checks)
      .def_readwrite("values", &LaunchOptions::values)
      .def_readwrite("warm_l2", &LaunchOptions::warm_l2)
      .def_readwrite("starts_process", &LaunchOptions::starts_process)
      .def_readwrite("timeout_s", &LaunchOptions::timeout_s)
      .def_readwrite("tiling_key", &LaunchOptions::tiling_key)
      .def_readwrite("profile", &LaunchOptions::profile)
      .def_readwrite("trace", &LaunchOptions::trace)
      .def_readwrite("waves", &LaunchOptions::waves)
      .def("set_watch",
           [](LaunchOptions& options, std::uintptr_t data, std::size_t bytes) {
             options.watch = {reinterpret_cast<const std::byte*>(data), bytes};
           })
      .def("set_policy", [](LaunchOptions& options, const KindNames& ignore, const KindNames& fatal,
                            const KindNames& enable) {
        ignore_kinds(options.policy, ignore);
        make_kinds_fatal(options.policy, fatal);
        enable_kinds(options.policy, enable);
      });

  pybind11::class_<PythonSession>(module, "Session")
      .def(pybind11::init<const Chip&, const LaunchOptions&>())
      .def(pybind11::init<PythonSession&, const LaunchOptions&>(), pybind11::keep_alive<1, 2>())
      .def("attach", &PythonSession::attach)
      .def("allocate_scratch", &PythonSession::allocate_scratch)
      .def("launch", &PythonSession::launch)
      .def("report", &PythonSession::report)
      .def("launch_count", [](PythonSession& self) { return self.open().reports().size(); })
      .def("set_files",
           [](PythonSession& self, const std::shared_ptr<TraceFile>& trace,
              const std::shared_ptr<WaveFile>& waves) {
             self.open().options().trace = trace;
             self.open().options().waves = waves;
           })
      .def("schedule",
           [](PythonSession& self) {
             pybind11::list rows;
             for (const ScheduledLaunch& launch : self.open().schedule()) {
               rows.append(pybind11::make_tuple(to_text(launch.kernel), launch.stream,
                                                launch.start_us, launch.end_us));
             }
             return rows;
           })
      .def("set_raising", [](PythonSession& self, bool on) { self.open().raises_errors = on; })
      .def("leave",
           [](PythonSession& self) {
             WatchedSession& session = self.open();
             session.leave_thread();
             return pybind11::make_tuple(session.unraised_errors, to_text(session.last_thrown));
           })
      .def("close", &PythonSession::close);

  module.def("note_allocation", [](std::uintptr_t data, std::int64_t bytes) {
    return note_host_allocation(reinterpret_cast<void*>(data), bytes);
  });
  module.def("forget_allocation", [](std::uintptr_t data, std::uint64_t serial) {
    forget_host_allocation(reinterpret_cast<void*>(data), serial);
  });
  module.def("set_allocation_finder", [](std::uintptr_t finder) {
    set_allocation_finder(reinterpret_cast<void (*)(const void*)>(finder));
  });
}

}  // namespace ascsim::bindings
