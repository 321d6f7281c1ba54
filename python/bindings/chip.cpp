#include "models/chip.h"

#include "python/bindings/bindings.h"

namespace ascsim::bindings {

void bind_chip(pybind11::module_& module) {
  pybind11::class_<Chip>(module, "Chip")
      .def(pybind11::init<const std::string&>())
      .def_static("from_toml", &Chip::from_toml)
      .def_static("names", &Chip::names)
      .def_static("aliases", &Chip::aliases)
      .def("replace", &Chip::replace)
      .def("changed_keys",
           [](const Chip& chip) {
             pybind11::list keys;
             for (const ChipChange& change : chip.changes()) keys.append(change.key);
             return keys;
           })
      .def("to_toml", &Chip::to_toml)
      .def("name", &Chip::name)
      .def("arch", [](const Chip& chip) { return static_cast<int>(chip.arch()); })
      .def("core_count", &Chip::core_count)
      .def("cube_core_count", &Chip::cube_core_count)
      .def("ub_bytes", &Chip::ub_bytes)
      .def("clock_mhz", &Chip::clock_mhz)
      .def("values", [](const Chip& chip) {
        pybind11::dict values;
        for (const auto& [key, entry] : chip.values()) {
          values[key.c_str()] =
              pybind11::make_tuple(entry.value, entry.unit, entry.source, name_of(entry.evidence));
        }
        return values;
      });
}

}  // namespace ascsim::bindings
