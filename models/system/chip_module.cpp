#include "models/system/chip_module.h"

#include <array>
#include <string>

namespace ascsim::models {

ChipModule::ChipModule(const sc_core::sc_module_name& name, const Parameters& parameters,
                       ChipState& state, std::span<const CoreSpec> cores)
    : sc_module(name),
      l2_("l2", parameters, state.l2_tags),
      dispatcher_("dispatcher", parameters, cores, state) {
  int cube_cores = 0;
  for (int position = 0; position < std::ssize(cores); ++position) {
    const CoreKind& kind = *cores[position].kind;
    const int number = kind.is_cube() ? cube_cores++ : position - cube_cores;
    const std::string core_name = kind.name + std::to_string(number);
    CoreModule& core = *cores_.emplace_back(
        std::make_unique<CoreModule>(core_name.c_str(), parameters, kind, position, state));
    core.l2_socket().bind(l2_.cores);
    core.dispatcher.bind(dispatcher_);
    dispatcher_.cores.bind(core);
  }
}

// SystemC searches its list of ports from the end, so this order is the quick one.
ChipModule::~ChipModule() {
  while (!cores_.empty()) cores_.pop_back();
}

void ChipModule::record(Waves& waves) {
  std::array<int, 2> counts{};
  for (const auto& core : cores_) {
    const bool cube = core->core_kind().is_cube();
    core->record(waves, waves.core(cube, counts[cube ? 1 : 0]++));
  }
}

}  // namespace ascsim::models
