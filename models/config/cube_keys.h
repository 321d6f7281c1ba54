// The keys of the cube core. docs/model.md says what each one means.
#pragma once

#include "models/config/key.h"

namespace ascsim::models::keys {

// The size of each of the cube's memories is a multiple of this.
inline constexpr int kCubeMemoryUnitBytes = 128;

inline constexpr Domain kCubeMemory = bytes(kCubeMemoryUnitBytes, 8 << 20);
inline constexpr Domain kElementsPerCycle{"elements/cycle", 0.125, 65536};

// All were added after format 1 was released.
inline constexpr Key<P> kCubeKeys[] = {
    {"l1.bytes", &P::l1_bytes, kCubeMemory},
    {"l1.bytes_per_cycle", &P::l1_bytes_per_cycle, kBytesPerCycle},
    {"l0a.bytes", &P::l0a_bytes, kCubeMemory},
    {"l0b.bytes", &P::l0b_bytes, kCubeMemory},
    {"l0c.bytes", &P::l0c_bytes, kCubeMemory},
    {"bias_table.bytes", &P::bias_table_bytes, kCubeMemory},
    {"scale_buffer.bytes", &P::scale_buffer_bytes, kCubeMemory},
    {"cube_mte2.issue_cycles", &P::cube_mte2_issue_cycles, kCycles},
    {"cube_mte2.requests", &P::cube_mte2_requests, count(1, 4096)},
    {"cube_mte2.bytes_per_cycle", &P::cube_mte2_bytes_per_cycle, kBytesPerCycle},
    {"cube_mte2.nd2nz_cycles", &P::cube_mte2_nd2nz_cycles, kCycles},
    {"cube_mte2.nd2nz_bytes_per_cycle", &P::cube_mte2_nd2nz_bytes_per_cycle, kBytesPerCycle},
    {"cube_mte2.unaligned_bytes_per_cycle", &P::cube_mte2_unaligned_bytes_per_cycle,
     kBytesPerCycle},
    {"mte1.issue_cycles", &P::mte1_issue_cycles, kCycles},
    {"mte1.latency_cycles", &P::mte1_latency_cycles, kCycles},
    {"mte1.latency_3d_cycles", &P::mte1_latency_3d_cycles, kCycles},
    {"mte1.l0a_bytes_per_cycle", &P::mte1_l0a_bytes_per_cycle, kBytesPerCycle},
    {"mte1.l0b_bytes_per_cycle", &P::mte1_l0b_bytes_per_cycle, kBytesPerCycle},
    {"mte1.bias_bytes_per_cycle", &P::mte1_bias_bytes_per_cycle, kBytesPerCycle},
    {"mte1.ub_bytes_per_cycle", &P::mte1_ub_bytes_per_cycle, kBytesPerCycle, k3510},
    {"mac.issue_cycles", &P::mac_issue_cycles, kCycles},
    {"mac.latency_cycles", &P::mac_latency_cycles, kCycles},
    {"mac.k_per_cycle_4bit", &P::mac_k_per_cycle_4bit, kElementsPerCycle, k2201},
    {"mac.k_per_cycle_8bit", &P::mac_k_per_cycle_8bit, kElementsPerCycle},
    {"mac.k_per_cycle_16bit", &P::mac_k_per_cycle_16bit, kElementsPerCycle},
    {"mac.k_per_cycle_hf32", &P::mac_k_per_cycle_hf32, kElementsPerCycle},
    {"mac.k_per_cycle_32bit", &P::mac_k_per_cycle_32bit, kElementsPerCycle},
    {"fixpipe.latency_cycles", &P::fixpipe_latency_cycles, kCycles},
    {"fixpipe.elements_per_cycle", &P::fixpipe_elements_per_cycle, kElementsPerCycle},
    {"fixpipe.local_bytes_per_cycle", &P::fixpipe_local_bytes_per_cycle, kBytesPerCycle},
    {"fixpipe.scale_bytes_per_cycle", &P::fixpipe_scale_bytes_per_cycle, kBytesPerCycle},
    {"fixpipe.gm_bytes_per_cycle", &P::fixpipe_gm_bytes_per_cycle, kBytesPerCycle},
    {"fixpipe.requests", &P::fixpipe_requests, count(1, 4096)},
    {"matmul.call_cycles", &P::matmul_call_cycles, kCycles},
    {"matmul.message_cycles", &P::matmul_message_cycles, kCycles},
    {"matmul.step_cycles", &P::matmul_step_cycles, kCycles},
    {"matmul.constant_step_cycles", &P::matmul_constant_step_cycles, kCycles},
    {"matmul.load_cycles", &P::matmul_load_cycles, kCycles},
    {"spread.cube", &P::spread_cube, kSpread},
};

}  // namespace ascsim::models::keys
