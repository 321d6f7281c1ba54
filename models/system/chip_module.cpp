#include "models/system/chip_module.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "models/memory/hbm.h"

namespace ascsim::models {
namespace {

BlockLayout layout_on(const Parameters& parameters, const Workload& workload) {
  return workload.layout().on_chip(parameters.core_count.whole(), parameters.cube_core_count());
}

}  // namespace

ChipModule::ChipModule(const sc_core::sc_module_name& name, const Parameters& parameters,
                       ChipState& state, const MemoryFactory& make_gm, Workload& workload,
                       std::span<Listener* const> listeners)
    : sc_module(name),
      run_{parameters,
           workload,
           listeners,
           layout_on(parameters, workload),
           CrossCoreNetwork(workload.layout(), parameters.cycles_of_ns(parameters.cross_core_ns),
                            [this](int block) { wake(block); }),
           CrossCoreNetwork(workload.layout(), 0, [this](int block) { wake(block); }),
           std::exchange(state.cold, false)},
      gm_(make_gm ? make_gm() : std::make_unique<Hbm>("gm", parameters)),
      l2_("l2", parameters, state.l2_tags, run_.traffic) {
  run_.first_of_process = run_.cold && state.process_starts;
  run_.end_block = [this](int core, Moment end) { end_block(core, end); };
  l2_.gm.socket.bind(gm_->socket);
  for (int index = 0; index < run_.layout.cores(); ++index) {
    const std::string core_name = "core" + std::to_string(index);
    cores_.push_back(std::make_unique<CoreModule>(core_name.c_str(), run_, index, state, l2_));
  }
}

void ChipModule::begin_group(int slot, Moment start) {
  const BlockLayout& layout = run_.layout;
  const int group = run_.groups_begun++;
  for (int member = 0; member < layout.group_size(); ++member) {
    cores_[layout.core_at(slot, member)]->begin_block(layout.block_at(group, member), start);
  }
}

// The slot that is free first takes the next group.
void ChipModule::end_block(int core, Moment end) {
  const BlockLayout& layout = run_.layout;
  const int slot = layout.slot_of(core);
  if (run_.groups_begun == layout.groups) return;
  for (int member = 0; member < layout.group_size(); ++member) {
    if (cores_[layout.core_at(slot, member)]->is_running()) return;
  }
  begin_group(slot, end);
  for (int member = 0; member < layout.group_size(); ++member) {
    if (const int other = layout.core_at(slot, member); other != core) cores_[other]->wake();
  }
}

void ChipModule::wake(int block) {
  // A launch whose blocks all meet has block i on core i.
  if (block < std::ssize(cores_) && cores_[block]->block() == block) return cores_[block]->wake();
  for (const auto& core : cores_) {
    if (core->block() == block) core->wake();
  }
}

Timing ChipModule::run() {
  const Parameters& parameters = run_.parameters;
  const double interval = parameters.cycles_of_ns(parameters.launch_core_interval_ns);
  for (int slot = 0; slot < run_.layout.slots; ++slot) begin_group(slot, Moment(slot * interval));
  sc_core::sc_start();
  if (run_.failure) std::rethrow_exception(run_.failure);

  Timing timing;
  timing.finished = !run_.stopped && run_.blocks_ended == run_.layout.blocks();
  timing.traffic = run_.traffic;
  timing.hbm_busy_us = gm_->busy_time().to_seconds() * 1e6;
  double end = 0;
  double busy = 0;
  for (const auto& core : cores_) {
    const CoreTiming& own = timing.cores.emplace_back(core->timing());
    busy += std::accumulate(own.busy.begin(), own.busy.end(), 0.0);
    end = std::max(end, core->end());
  }
  timing.task_us = parameters.launch_overhead_ns / 1000 + end / parameters.clock_mhz;
  const bool copied = run_.traffic.read_bytes + run_.traffic.written_bytes > 0;
  if (run_.cold && copied) timing.cold_us = parameters.launch_cold_ns / 1000;
  if (run_.first_of_process) timing.cold_us += parameters.launch_first_ns / 1000;
  timing.assumed_share = busy > 0 ? std::min(1.0, run_.assumed_cycles / busy) : 0;
  return timing;
}

}  // namespace ascsim::models
