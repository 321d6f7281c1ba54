// Host memory that may serve as GM: the arrays and CPU tensors of a Python process.
#pragma once

#include <string>
#include <vector>

#include "sim/machine/global_memory.h"

namespace ascsim {

// Makes an allocation known, unless a known one covers it. Returns its serial number, or else 0.
std::uint64_t note_host_allocation(void* data, std::int64_t bytes);
// A serial number of 0 stands for any.
void forget_host_allocation(const void* data, std::uint64_t serial);
bool is_known_host_memory(const void* pointer);

// The finder is asked about a pointer into no known allocation, and notes the one that it finds.
void set_allocation_finder(void (*finder)(const void* pointer));

// The buffers that a launch or an op adds to GM, which go again when it is over.
class LaunchMemory {
 public:
  explicit LaunchMemory(GlobalMemory& memory) : memory_(memory) {}
  LaunchMemory(const LaunchMemory&) = delete;
  LaunchMemory& operator=(const LaunchMemory&) = delete;
  ~LaunchMemory();

  GmBuffer& allocate(std::int64_t bytes, std::string name);
  // With `keep_place`, a part of a known allocation gets the same simulated address in each launch
  // on this device, so that it finds its data in L2.
  void attach(void* data, std::int64_t bytes, std::string name, bool writable, bool keep_place);
  // Attaches the whole allocation around a pointer, if one is found and the pointer is not in GM.
  void borrow(const void* pointer, std::string name);

 private:
  GlobalMemory& memory_;
  std::vector<const void*> added_;
};

}  // namespace ascsim
