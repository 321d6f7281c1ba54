// What to launch, and how.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/events.h"
#include "sim/check/findings.h"
#include "sim/isa/arch.h"

namespace ascsim {

class DeferredStores;
class ExecutionListener;
class GmUse;
class TraceFile;
class WaveFile;

struct Kernel {
  std::string name;
  Arch arch = Arch::dav_2201;               // that it was compiled for
  bool auto_sync = true;                    // false for --cce-auto-sync=off
  std::function<void()> body;               // calls the kernel; run once for each block
  bool vf_fusion = true;                    // false for --cce-simd-vf-fusion=false
  std::span<const void* const> pointers{};  // among its arguments, where they are known
  int argument_bytes = 0;  // as the device's launcher packs them, where that is known
};

namespace detail {
// For ascsim's own tests.
struct TestHooks {
  std::size_t batch_size = 1024;  // records between yields; it matters only where blocks race
  ExecutionListener* listener = nullptr;  // is told of every access and record
};
}  // namespace detail

struct LaunchOptions {
  bool timing = true;
  bool checks = true;     // if false, only what stops a kernel is reported
  bool warm_l2 = false;   // time a second, identical launch; the values are applied once
  bool clear_l2 = false;  // first, as `msprof op` does; otherwise earlier launches' data stays
  std::optional<double> timeout_s{};  // of host time
  std::uint64_t tiling_key = 0;
  FindingPolicy policy{};
  bool echo = false;     // also write the kernel's printf output to standard output, as it comes
  bool profile = true;   // by source line, for Report::profile
  bool timeline = true;  // as part of the profile
  std::shared_ptr<TraceFile> trace{};
  std::span<const std::byte> watch{};  // host bytes in GM, whose history the report then gives
  // They are called one at a time, but not always on the caller's thread.
  std::vector<Listener*> listeners{};
  detail::TestHooks test_hooks{};
  // If this is the first launch on the device, it also pays for the start of a process.
  bool starts_process = false;
  bool values = true;  // if false, Mmad computes nothing, and its results read as never written
  std::shared_ptr<WaveFile> waves{};
  GmUse* gm_use = nullptr;  // for ascsim's own streams: it is told of each access to GM
  DeferredStores* deferred_stores = nullptr;  // the device sets it
};

}  // namespace ascsim
