// What host code compiled with a kernel asks of the runtime. It reaches the current Session.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/isa/arch.h"
#include "sim/isa/site.h"

namespace ascsim::abi {

struct HostLaunch {
  const char* kernel;
  Site site;
  Arch arch;
  bool auto_sync;
  bool vf_fusion;
  std::int64_t blocks;
  void (*body)(void* context);  // run once for each block
  void* context;
  void* stream = nullptr;
  const void* const* pointers = nullptr;  // one for each argument; null for one that is no pointer
  int argument_count = 0;
  std::size_t context_bytes = 0;  // the context is copied bit for bit
};

// Returns when the kernel has finished, except in a SystemC platform. Its faults go into the
// session's reports. On PyTorch's stream they also throw std::runtime_error, which PyTorch raises
// in Python.
void launch(const HostLaunch& launch);

void* torch_stream();
// PyTorch's allocator tells of its tensors, so that a pointer into one can serve as GM.
void tensor_allocated(void* data, std::int64_t bytes);
void tensor_freed(void* data);

struct Platform {
  Arch arch;
  int core_count;
  std::int64_t ub_bytes;
  std::int64_t l2_bytes;
  int cube_core_count;
  std::int64_t l1_bytes;
  std::int64_t l0a_bytes;
  std::int64_t l0b_bytes;
  std::int64_t l0c_bytes;
  std::int64_t bias_table_bytes;
  std::int64_t scale_buffer_bytes;
};

Platform platform();

// Each object file of a stand-alone program says before main() what it was compiled for. `chip`
// is the SKU to simulate when ASCSIM_CHIP names none.
void declare_target(Arch arch, const char* chip);

}  // namespace ascsim::abi
