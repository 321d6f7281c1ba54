#include <boost/json/value.hpp>

#include "python/bindings/bindings.h"
#include "python/bindings/without_gil.h"
#include "sim/advice/recording.h"
#include "sim/report/details_json.h"
#include "sim/report/explain.h"

namespace ascsim::bindings {
namespace {

using StoredLaunches = std::vector<std::pair<pybind11::bytes, double>>;

struct Advisers {
  std::vector<AdvisedLaunch> launches;
};

Advisers advisers_from(const StoredLaunches& stored) {
  Advisers advisers;
  for (const auto& [bytes, weight] : stored) {
    advisers.launches.push_back({advice::adviser_from_bytes(std::string_view(bytes)), weight});
  }
  return advisers;
}

StoredLaunches stored_form(const Advisers& advisers) {
  StoredLaunches stored;
  for (const AdvisedLaunch& launch : advisers.launches) {
    stored.emplace_back(launch.adviser->to_bytes(), launch.weight);
  }
  return stored;
}

pybind11::tuple advice_and_text(const Advisers& advisers, double task_us) {
  std::vector<Advice> pieces;
  {
    const WithoutGil released;
    pieces = advise(advisers.launches, task_us);
  }
  return pybind11::make_tuple(json_to_python(advice_value(pieces)),
                              to_text(advice_section(pieces, task_us)));
}

}  // namespace

pybind11::object advisers_of(const Report& report) {
  if (!report.profile) return pybind11::none();
  return pybind11::cast(Advisers{launches_to_advise(report)});
}

void bind_advice(pybind11::module_& module) {
  pybind11::class_<Advisers>(module, "Advisers")
      .def(pybind11::init(&advisers_from))
      .def("stored", &stored_form)
      .def("advise", &advice_and_text);
}

}  // namespace ascsim::bindings
