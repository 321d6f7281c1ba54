// What a kernel asks of its core and its launch.
#pragma once

#include <cstdint>

#include "sim/abi/kernel_type.h"
#include "sim/abi/refs.h"

// Globals on the device too. They are refreshed whenever another core runs.
extern std::int64_t block_idx;
extern std::int64_t block_num;
extern std::int64_t sub_block_idx;
extern std::int64_t sub_block_num;

namespace ascsim::abi {

bool in_kernel();
std::uint64_t tiling_key(Site site = Site::here());
std::int64_t ub_bytes(Site site);
std::int64_t system_cycle(Site site);

// A call that changes nothing here, and costs the scalar unit a simple instruction.
void simple_call(const char* call, bool needs_3510, Site site);
void scalar_cycles(std::int64_t cycles, Site site);
// Stops the launch with an error that names `what`.
[[noreturn]] void not_modelled(const char* what, Site site);

void initialise_modes(Site site);

// Bits first..last of the CTRL register.
void set_control(const char* call, int first, int last, std::int64_t value, Site site);
void reset_control(int first, int last, Site site);
std::int64_t get_control(const char* call, int first, int last, Site site);
void set_saturation(bool of_casts, bool enabled, Site site);
bool get_saturation(bool of_casts, Site site);

// A copy of some bytes that lasts for the process; equal bytes give the same one.
const void* intern(const void* data, std::int64_t bytes);

}  // namespace ascsim::abi
