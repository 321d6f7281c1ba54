// The bus interface unit: it turns the memory requests of a core's units into TLM transactions.
#pragma once

#include <systemc>
#include <unordered_map>

#include "models/core/context.h"
#include "models/core/interfaces.h"
#include "models/memory/memory_port.h"

namespace ascsim::models {

class BusInterfaceUnit final : public sc_core::sc_module, public MemoryInterface {
 public:
  MemoryPort l2{"l2"};

  // `position` is that of the core on the chip. `answered` is notified for each late latency.
  BusInterfaceUnit(const sc_core::sc_module_name& name, CoreContext& core, int position,
                   sc_core::sc_event& answered);

  // Drops the answers that a stopped launch did not wait for.
  void begin_launch();
  bool awaits_memory() const { return awaited_ > 0; }

  MemoryReply send(const MemoryRequest& request, double cycle) override;
  std::optional<double> latency_of(std::uint64_t ticket) override;
  double take_link(double cycle, double cycles) override;
  void announce(std::int64_t address) override { l2.announce(address); }

 private:
  std::uint64_t await_response(const MemoryRequest& request, Ticks sent);

  CoreContext& core_;
  sc_core::sc_event& answered_;
  double link_free_ = 0;
  std::uint64_t tickets_ = 0;
  std::uint64_t first_ticket_ = 0;  // of this launch
  int awaited_ = 0;
  std::unordered_map<std::uint64_t, double> latencies_;  // that nobody has asked for yet
};

}  // namespace ascsim::models
