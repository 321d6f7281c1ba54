// The chip: its cores, their dispatcher, and L2. It takes launches at any time, from any process.
#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/core/core_module.h"
#include "models/memory/l2_cache.h"
#include "models/system/block_dispatcher.h"

namespace ascsim::models {

class ChipModule : public sc_core::sc_module {
 public:
  // `parameters`, `state` and the kinds of the cores must outlive it.
  ChipModule(const sc_core::sc_module_name& name, const Parameters& parameters, ChipState& state,
             std::span<const CoreSpec> cores);
  ~ChipModule() override;

  // The transactions are those of a MemoryPort.
  tlm::tlm_initiator_socket<>& gm_socket() { return l2_.gm.socket; }
  L2Cache& l2() { return l2_; }
  BlockDispatcher& dispatcher() { return dispatcher_; }
  // `waves` must outlive the chip.
  void record(Waves& waves);

 private:
  L2Cache l2_;
  BlockDispatcher dispatcher_;
  std::vector<std::unique_ptr<CoreModule>> cores_;
};

}  // namespace ascsim::models
