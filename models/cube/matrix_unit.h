// The matrix unit: in each cycle it adds a fixed depth of products to one fractal of L0C.
#pragma once

#include "models/core/pipe_unit.h"
#include "models/cube/unit_flag_port.h"

namespace ascsim::models {

class MatrixUnit : public PipeUnit {
 public:
  UnitFlagPort l0c;

  MatrixUnit(const sc_core::sc_module_name& name, CoreContext& core, Pipe pipe)
      : PipeUnit(name, core, pipe), l0c("l0c", core, pipe) {}

 private:
  void on_launch() override { l0c.begin_launch(); }
  std::optional<double> execute(const QueueEntry& entry, Execution& execution) override;
  Number depth_per_cycle(const MatrixOp& op) const;
};

}  // namespace ascsim::models
