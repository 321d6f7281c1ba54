// The units that move operands: MTE2 and MTE1 of a cube core, and the 950's MTE3 from UB to L1.
#pragma once

#include "models/core/transfer_engine.h"
#include "models/cube/buffers.h"

namespace ascsim::models {

// MTE2, from GM to L1, L0A or L0B.
class OperandLoader : public TransferEngine {
 public:
  WritePorts buffers{"buffers"};

  OperandLoader(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe);

 private:
  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override;
  std::optional<double> execute(const QueueEntry& entry, Execution& execution) override;
};

// MTE1, from L1 to L0A, L0B, the bias table or UB.
class OperandMover : public PipeUnit {
 public:
  WritePorts buffers{"buffers"};

  using PipeUnit::PipeUnit;

 private:
  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override;
};

// A vector core's MTE3 that also has a path to the L1 of its group.
class StoreEngineWithL1 : public TransferEngine {
 public:
  using TransferEngine::TransferEngine;

 private:
  void on_issue(QueueEntry& entry, const lowering::VectorCode& code) override;
};

}  // namespace ascsim::models
