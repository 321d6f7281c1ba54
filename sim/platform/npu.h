// An Ascend NPU as a module of your own SystemC platform. docs/systemc.md is its manual.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <systemc>
#include <tlm>

#include "sim/runtime/session.h"

#ifdef ASCSIM_SYSTEMC_VERSION
static_assert(SC_VERSION_MAJOR * 10000 + SC_VERSION_MINOR * 100 + SC_VERSION_PATCH ==
                  ASCSIM_SYSTEMC_VERSION,
              "ascsim was built with another version of SystemC; build it again with this one");
#endif

namespace ascsim {

// How the NPU speaks the TLM-2.0 base protocol.
enum class Transport : std::uint8_t {
  approximately_timed,  // nb_transport, in four phases
  loosely_timed,        // b_transport, which may wait
};

struct NpuOptions {
  Transport transport = Transport::approximately_timed;
  // The bus addresses that aclrtMalloc gives out. Both are multiples of 512.
  std::uint64_t memory_base = 0;
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  // A power of two from 32 to 8192. Each transaction's length is a power of two, and its address
  // is a multiple of its length.
  int max_transaction_bytes = 512;
  // For every launch. Timing must be on, and the options for L2, a trace and waves must be off.
  LaunchOptions launch{};
};

// The cores and L2 of a chip, in front of a GM that the platform provides. It never calls sc_start.
//
// While an Npu exists, the acl calls and <<<>>> launches of the platform's processes reach it. A
// launch returns at once. A call that waits for one lets simulated time pass, so it needs an
// SC_THREAD. Findings are SystemC warnings of the type "ascsim/finding", and are also in the
// reports.
class Npu : public sc_core::sc_module {
 public:
  tlm::tlm_initiator_socket<> gm;

  // Throws std::invalid_argument for bad options.
  Npu(const sc_core::sc_module_name& name, const Chip& chip, const NpuOptions& options = {});
  ~Npu() override;

  const char* kind() const override { return "ascsim::Npu"; }

  // For aclrtSetDevice, with which each process chooses its NPU. The default is the oldest NPU.
  int device_id() const;
  // It has the reports, in the order in which the launches ended, and their schedule.
  Session& session();

  // As <<<>>>, on this NPU whichever one the process has chosen.
  void launch(const Kernel& kernel, std::int64_t blocks, void* stream = nullptr,
              Site site = Site::here());
  // Notified each time a launch has ended and its results are in memory.
  const sc_core::sc_event& launch_done() const;
  // Whether no launch is running or waiting to run.
  bool idle() const;

  // Makes memory that the platform already holds a buffer that kernels can use, and returns the
  // pointer to give them. `bus_address` is a multiple of 512. aclrtFree ends the mapping.
  void* map(std::uint64_t bus_address, std::uint64_t bytes, const std::string& name = "mapping");
  // The bus address of a pointer from aclrtMalloc or map().
  std::uint64_t bus_address(const void* pointer);

  // Adds the NPU's waves to a trace file, under its name. Call it once, before the simulation
  // starts. It shows these vector cores and the cube cores beside them, or else all cores.
  void trace_cores(sc_core::sc_trace_file* file, const std::set<int>& cores = {});

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ascsim
