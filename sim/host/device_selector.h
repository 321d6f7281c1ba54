// Lets a SystemC platform offer its NPUs to host code, as the devices of a machine.
#pragma once

#include "sim/runtime/session.h"

namespace ascsim {

class DeviceSelector {
 public:
  virtual ~DeviceSelector() = default;

  // Null unless a platform has an NPU. A session of the caller's own thread comes first.
  static DeviceSelector*& active();

  virtual int device_count() const = 0;
  // These concern the calling process of the simulation.
  virtual bool select(int device) = 0;
  virtual int selected() const = 0;
  virtual Session& session() const = 0;
};

}  // namespace ascsim
