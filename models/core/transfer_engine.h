// A memory transfer engine, such as MTE2 or MTE3. It cuts copies into transactions, and keeps a
// limited number of lines in flight.
#pragma once

#include <list>
#include <optional>

#include "models/core/pipe_unit.h"
#include "models/core/request_window.h"

namespace ascsim::models {

struct TransferRates {
  bool writes = false;  // to GM
  Number issue_cycles;
  double bytes_per_cycle = 0;
  int requests = 0;  // lines in flight
  double link_gb_s = 0;
};

class TransferEngine : public PipeUnit {
 public:
  sc_core::sc_port<MemoryInterface> memory{"memory"};

  TransferEngine(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe,
                 const TransferRates& rates);

 protected:
  void on_launch() override;
  std::optional<double> execute(const QueueEntry& entry, Execution& execution) override;
  bool find_end(Execution& execution) override;

  // Does the work of execute() for one copy, which has a rate of its own. `added_latency` is in
  // cycles, and may be negative. The caller may raise the execution's start before, in the same way
  // on every attempt, and may raise its end afterwards.
  std::optional<double> transfer(const Transfer& copy, double bytes_per_cycle, Execution& execution,
                                 double added_latency = 0);

 private:
  // How far the copy at the head of the queue has come.
  struct Progress {
    std::int64_t burst = 0;
    std::int64_t offset = 0;
    std::int64_t hit_bytes = 0;
  };

  bool send_bursts(const Transfer& copy, const CopyPath& path, double start);
  void set_end(Execution& execution, double end, double assumed_cycles) const;

  TransferRates rates_;
  double link_cycles_per_byte_;
  double hit_cycles_;  // the latency of L2
  std::optional<RequestWindow> window_;
  Progress progress_;
  std::list<double> assumed_cycles_;  // of each copy that awaits memory
};

}  // namespace ascsim::models
