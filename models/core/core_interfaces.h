// The interfaces between the block dispatcher and the cores.
#pragma once

#include <systemc>

#include "models/core/chip_launch.h"

namespace ascsim::models {

// A core, as the dispatcher sees it. A core joins a launch, runs blocks of it, and leaves it.
class CoreInterface : public virtual sc_core::sc_interface {
 public:
  // `index` is the number by which the launch's workload and listeners know the core.
  virtual void join(ChipLaunch& launch, int index) = 0;
  virtual void begin_block(int block, Moment start) = 0;
  // Drops the block in progress, if there is one.
  virtual CoreTiming leave() = 0;

  // Another core may have unblocked this one.
  virtual void wake() = 0;
  // False if it has no block, or waits for something that neither time nor memory will bring.
  virtual bool can_go_on() const = 0;
};

// The dispatcher, as a core sees it. `core` is the caller's position on the chip.
class DispatchInterface : public virtual sc_core::sc_interface {
 public:
  // SystemC's clock has reached the end of the core's block. The core may be given the next one, or
  // be made to leave, before this returns.
  virtual void end_block(int core, Moment end) = 0;
  // The core cannot go on, or its launch has stopped.
  virtual void halt(int core) = 0;
};

}  // namespace ascsim::models
