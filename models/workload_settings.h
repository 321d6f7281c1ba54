// For a workload that stands for another one, such as a recording of it.
#pragma once

#include "models/workload.h"

namespace ascsim {

// What a workload tells the chip before its first block. models/workload.h explains the fields.
struct WorkloadSettings {
  static WorkloadSettings of(const Workload& workload) {
    return {workload.layout(), workload.auto_sync(), workload.vf_fusion(),
            workload.argument_bytes()};
  }

  BlockLayout layout;
  bool auto_sync = true;
  bool vf_fusion = true;
  int argument_bytes = 0;
};

class WorkloadWithSettings : public Workload {
 public:
  int block_count() const final { return settings_.layout.groups; }
  BlockLayout layout() const final { return settings_.layout; }
  bool auto_sync() const final { return settings_.auto_sync; }
  bool vf_fusion() const final { return settings_.vf_fusion; }
  int argument_bytes() const final { return settings_.argument_bytes; }

 protected:
  WorkloadSettings settings_;
};

}  // namespace ascsim
