#include "sim/runtime/session.h"

#include <unistd.h>

#include "python/bindings/bindings.h"
#include "sim/runtime/trace_file.h"

namespace ascsim::bindings {
namespace {

std::set<FindingKind> kinds_named(const std::vector<std::string>& names) {
  std::set<FindingKind> kinds;
  for (const std::string& name : names) kinds.insert(finding_kind_named(name));
  return kinds;
}

// Python ends a daemon thread that asks for the GIL at exit by unwinding it, which aborts in a
// destructor such as gil_scoped_release's. Here the thread sleeps instead, as from Python 3.14.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

// Addresses cross as integers. Python keeps what they point to alive.
class PythonSession {
 public:
  PythonSession(const Chip& chip, const LaunchOptions& options)
      : session_(std::in_place, chip, options) {}

  void attach(std::uintptr_t data, std::int64_t bytes, const std::string& name, bool writable) {
    open().device().memory().attach(reinterpret_cast<void*>(data), bytes, name, writable);
  }

  std::uintptr_t allocate_scratch(std::int64_t bytes, const std::string& name) {
    GmBuffer& buffer = open().device().memory().allocate(bytes, name);
    buffer.scratch = true;
    return reinterpret_cast<std::uintptr_t>(buffer.data);
  }

  void launch(const std::string& name, int arch, bool auto_sync, bool vf_fusion,
              std::uintptr_t body, std::uintptr_t context, std::int64_t blocks) {
    const auto call = [=] {
      reinterpret_cast<void (*)(void*)>(body)(reinterpret_cast<void*>(context));
    };
    Session& session = open();
    const WithoutGil released;
    session.launch({name, static_cast<Arch>(arch), auto_sync, call, vf_fusion}, blocks);
  }

  pybind11::dict report() {
    const Report total = open().total();
    pybind11::dict fields = to_python(total);
    fields["_profile"] = profile_to_python(total, open().device().chip());
    return fields;
  }

  void close() { session_.reset(); }

 private:
  Session& open() {
    if (!session_) throw std::logic_error("the session is closed");
    return *session_;
  }

  std::optional<Session> session_;
};

}  // namespace

void bind_session(pybind11::module_& module) {
  pybind11::class_<LaunchOptions>(module, "LaunchOptions")
      .def(pybind11::init<>())
      .def_readwrite("timing", &LaunchOptions::timing)
      .def_readwrite("checks", &LaunchOptions::checks)
      .def_readwrite("warm_l2", &LaunchOptions::warm_l2)
      .def_readwrite("timeout_s", &LaunchOptions::timeout_s)
      .def_readwrite("tiling_key", &LaunchOptions::tiling_key)
      .def_readwrite("profile", &LaunchOptions::profile)
      .def_readwrite("trace", &LaunchOptions::trace)
      .def("set_watch",
           [](LaunchOptions& options, std::uintptr_t data, std::size_t bytes) {
             options.watch = {reinterpret_cast<const std::byte*>(data), bytes};
           })
      .def("set_policy", [](LaunchOptions& options, const std::vector<std::string>& ignore,
                            const std::vector<std::string>& fatal) {
        options.policy = {kinds_named(ignore), kinds_named(fatal)};
      });

  pybind11::class_<PythonSession>(module, "Session")
      .def(pybind11::init<const Chip&, const LaunchOptions&>())
      .def("attach", &PythonSession::attach)
      .def("allocate_scratch", &PythonSession::allocate_scratch)
      .def("launch", &PythonSession::launch)
      .def("report", &PythonSession::report)
      .def("close", &PythonSession::close);
}

}  // namespace ascsim::bindings
