// A chip's values in the form that the units read. docs/model.md explains each one.
#pragma once

#include <array>

#include "sim/isa/arch.h"
#include "sim/isa/data_type.h"
#include "sim/isa/opcode.h"

namespace ascsim::models {

struct Number {
  double value = 0;
  bool assumed = false;

  constexpr operator double() const { return value; }
  constexpr int whole() const { return static_cast<int>(value); }
};

// The types for which an opcode may have a row of its own.
enum class OpVariant : std::uint8_t { general, float16, integer, float_to_half };
inline constexpr std::array kOpVariantNames = {"", "float16", "integer", "float_to_half"};

constexpr OpVariant variant_of(DataType source, DataType result) {
  if (!is_float(source) || !is_float(result)) return OpVariant::integer;
  if (size_of(source) == 2) return OpVariant::float16;
  return result == DataType::f16 ? OpVariant::float_to_half : OpVariant::general;
}

struct OpTiming {
  Number latency_cycles;
  Number interval_cycles;
  Number ports;

  bool assumed() const { return latency_cycles.assumed || interval_cycles.assumed; }
};

struct Parameters {
  Arch arch = Arch::dav_2201;

  Number core_count, clock_mhz, system_counter_mhz, saturates_float16;
  Number queue_depth, flag_cycles, barrier_cycles, cross_core_ns;

  Number launch_overhead_ns, launch_core_interval_ns, launch_block_interval_ns, launch_block_ns;
  Number launch_cold_ns, launch_first_ns;

  Number scalar_issue_width, scalar_registers, scalar_integer_cycles, scalar_multiply_cycles;
  Number scalar_divide_cycles, scalar_float_cycles, scalar_float_divide_cycles;
  Number scalar_convert_cycles, scalar_stack_cycles, scalar_mispredict_cycles, scalar_fetch_cycles;

  Number scalar_call_cycles, scalar_queue_cycles, scalar_setup_cycles, scalar_sync_cycles;
  Number scalar_copy_cycles, scalar_vector_cycles, scalar_count_form_cycles;
  Number scalar_ub_read_cycles, scalar_ub_write_cycles, scalar_cache_bytes, scalar_cache_cycles;
  Number scalar_store_miss_ns, scalar_store_sum_cycles;

  Number ub_bytes, ub_bank_groups, ub_banks_per_group, ub_bank_span_bytes;

  Number mte2_issue_cycles, mte2_bytes_per_cycle, mte2_requests;
  Number mte3_issue_cycles, mte3_bytes_per_cycle, mte3_requests;

  Number l2_bytes, l2_bandwidth_gb_s, l2_read_latency_ns, l2_write_latency_ns, l2_shared_line_ns;
  Number l2_ways, l2_fills_lines, l2_core_gb_s, l2_short_read_ns, l2_line_write_ns;

  Number gm_bandwidth_gb_s, gm_efficiency, gm_unaligned_efficiency, gm_write_cost, gm_latency_ns;
  Number matmul_call_cycles, matmul_message_cycles, matmul_step_cycles;
  Number matmul_constant_step_cycles, matmul_load_cycles;
  Number gm_load_latency_ns, gm_scalar_latency_ns, gm_shared_line_ns;

  Number spread_launch, spread_scalar, spread_vector, spread_copies, spread_hbm, spread_cube;

  Number vector_width_bytes, vector_issue_cycles, vector_count_form_cycles;

  Number vf_launch_cycles, vf_loop_cycles, vf_dispatch_width, vf_window, vf_in_flight;
  Number vf_registers, vf_physical_registers, vf_mask_registers, vf_physical_mask_registers;
  Number vf_release_cycles, vf_bypass_cycles, vf_slow_bypass_cycles, vf_store_bypass_cycles;
  Number vf_scatter_conflict_cycles, vf_fusion;

  Number l1_bytes_per_cycle;
  Number l1_bytes, l0a_bytes, l0b_bytes, l0c_bytes, bias_table_bytes, scale_buffer_bytes;

  Number cube_mte2_issue_cycles, cube_mte2_requests, cube_mte2_bytes_per_cycle;
  Number cube_mte2_nd2nz_cycles, cube_mte2_nd2nz_bytes_per_cycle,
      cube_mte2_unaligned_bytes_per_cycle;

  Number mte1_issue_cycles, mte1_latency_cycles, mte1_latency_3d_cycles, mte1_ub_bytes_per_cycle;
  Number mte1_l0a_bytes_per_cycle, mte1_l0b_bytes_per_cycle, mte1_bias_bytes_per_cycle;

  Number mac_issue_cycles, mac_latency_cycles, mac_k_per_cycle_4bit, mac_k_per_cycle_8bit;
  Number mac_k_per_cycle_16bit, mac_k_per_cycle_hf32, mac_k_per_cycle_32bit;

  Number fixpipe_latency_cycles, fixpipe_elements_per_cycle, fixpipe_local_bytes_per_cycle;
  Number fixpipe_scale_bytes_per_cycle, fixpipe_gm_bytes_per_cycle, fixpipe_requests;

  std::array<std::array<OpTiming, kOpVariantNames.size()>, kOpcodeCount> ops{};

  const OpTiming& op(Opcode opcode, DataType source, DataType result) const {
    return ops[static_cast<int>(opcode)][static_cast<int>(variant_of(source, result))];
  }
  // Each cube core is grouped with two vector cores.
  int cube_core_count() const { return core_count.whole() > 1 ? core_count.whole() / 2 : 1; }
  double cycles_of_ns(double ns) const { return ns * clock_mhz / 1000; }
};

}  // namespace ascsim::models
