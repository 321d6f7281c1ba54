// A memory transfer engine, such as MTE2 or MTE3. It cuts copies into requests of one line, and
// keeps a limited number in flight.
#pragma once

#include <vector>

#include "models/core/pipe_unit.h"
#include "models/memory/l2_tags.h"
#include "models/memory/memory_port.h"

namespace ascsim::models {

class TransferEngine : public PipeUnit {
 public:
  MemoryPort l2;

  TransferEngine(const sc_core::sc_module_name& name, CoreContext& core, PipeSpec spec,
                 const L2Tags& tags);

 private:
  // How far the copy at the head of the queue has come.
  struct Progress {
    std::int64_t burst = 0;
    std::int64_t offset = 0;
    std::int64_t hit_bytes = 0;
  };

  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override;
  std::optional<double> execute(const QueueEntry& entry, Execution& execution) override;
  // Sends bytes that lie in one segment, as one transaction.
  void send(std::int64_t address, std::int64_t bytes);

  const L2Tags& tags_;  // only to prefetch them on the host
  bool writes_;
  Number issue_cycles_;
  double cycles_per_byte_;
  double link_cycles_per_byte_;
  double hit_cycles_;                 // the latency of L2
  std::vector<double> request_free_;  // a ring: when each request slot is free again
  std::size_t next_request_ = 0;
  double sent_ = 0;       // the latest request
  double port_free_ = 0;  // of the data path to or from UB
  double link_free_ = 0;  // when its latest request has passed the link to L2
  Progress progress_;
};

}  // namespace ascsim::models
