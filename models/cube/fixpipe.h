// Fixpipe: it converts the sums in L0C, and writes them to GM, L1 or UB. It also loads its scales.
#pragma once

#include "models/core/transfer_engine.h"
#include "models/cube/unit_flag_port.h"

namespace ascsim::models {

class FixpipeUnit : public TransferEngine {
 public:
  UnitFlagPort l0c;
  WritePorts buffers{"buffers"};

  FixpipeUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe);

 private:
  void on_launch() override;
  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override;
  std::optional<double> execute(const QueueEntry& entry, Execution& execution) override;
  std::optional<double> write_to_gm(const FixpipeOp& op, Execution& execution);
  double write_locally(const FixpipeOp& op, Execution& execution) const;
};

}  // namespace ascsim::models
