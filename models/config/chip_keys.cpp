#include "models/config/chip_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "models/config/cube_keys.h"

namespace ascsim::models {
namespace {

using namespace keys;

// docs/model.md says what each key means.
constexpr Key<P> kGeneralKeys[] = {
    {"core.count", &P::core_count, count(1, 1024)},
    {"core.clock_mhz", &P::clock_mhz, kMhz},
    {"core.system_counter_mhz", &P::system_counter_mhz, kMhz},
    {"core.saturates_float16", &P::saturates_float16, kSwitch},
    {"core.queue_depth", &P::queue_depth, count(1, 1024)},
    {"core.flag_cycles", &P::flag_cycles, kCycles},
    {"core.barrier_cycles", &P::barrier_cycles, kCycles},
    {"core.cross_core_ns", &P::cross_core_ns, kNs},
    {"launch.overhead_ns", &P::launch_overhead_ns, kNs},
    {"launch.core_interval_ns", &P::launch_core_interval_ns, kNs},
    {"launch.block_ns", &P::launch_block_ns, kNs},
    {"launch.cold_ns", &P::launch_cold_ns, kNs},
    {"launch.first_ns", &P::launch_first_ns, kNs, {}, kAdded},
    {"launch.block_interval_ns", &P::launch_block_interval_ns, kNs, {}, kAdded},
    {"scalar.call_cycles", &P::scalar_call_cycles, {"cycles", 0.125, 1e4}},
    {"scalar.queue_cycles", &P::scalar_queue_cycles, kCycles},
    {"scalar.setup_cycles", &P::scalar_setup_cycles, kCycles},
    {"scalar.sync_cycles", &P::scalar_sync_cycles, kCycles},
    {"scalar.copy_cycles", &P::scalar_copy_cycles, kCycles},
    {"scalar.vector_cycles", &P::scalar_vector_cycles, kCycles},
    {"scalar.count_form_cycles", &P::scalar_count_form_cycles, kCycles},
    {"scalar.issue_width", &P::scalar_issue_width, count(1, 16), {}, kAdded},
    {"scalar.registers", &P::scalar_registers, count(8, 1024), {}, kAdded},
    {"scalar.integer_cycles", &P::scalar_integer_cycles, kCycles, {}, kAdded},
    {"scalar.multiply_cycles", &P::scalar_multiply_cycles, kCycles, {}, kAdded},
    {"scalar.divide_cycles", &P::scalar_divide_cycles, kCycles, {}, kAdded},
    {"scalar.float_cycles", &P::scalar_float_cycles, kCycles, {}, kAdded},
    {"scalar.float_divide_cycles", &P::scalar_float_divide_cycles, kCycles, {}, kAdded},
    {"scalar.convert_cycles", &P::scalar_convert_cycles, kCycles, {}, kAdded},
    {"scalar.stack_cycles", &P::scalar_stack_cycles, kCycles, {}, kAdded},
    {"scalar.mispredict_cycles", &P::scalar_mispredict_cycles, kCycles, {}, kAdded},
    {"scalar.fetch_cycles", &P::scalar_fetch_cycles, kCycles, {}, kAdded},
    {"scalar.ub_read_cycles", &P::scalar_ub_read_cycles, kCycles},
    {"scalar.ub_write_cycles", &P::scalar_ub_write_cycles, kCycles},
    {"scalar.cache_bytes", &P::scalar_cache_bytes, bytes(256, 1 << 20)},
    {"scalar.cache_cycles", &P::scalar_cache_cycles, {"cycles", 1, 1e4}},
    {"scalar.store_miss_ns", &P::scalar_store_miss_ns, kNs, {}, kAdded},
    {"scalar.store_sum_cycles", &P::scalar_store_sum_cycles, kCycles, k2201, kAdded},
    {"ub.bytes", &P::ub_bytes, bytes(1024, 2 << 20)},
    {"ub.bank_groups", &P::ub_bank_groups, count(1, 16)},
    {"ub.banks_per_group", &P::ub_banks_per_group, count(1, 4)},
    {"ub.bank_span_bytes", &P::ub_bank_span_bytes, bytes(32, 2 << 20)},
    {"mte2.issue_cycles", &P::mte2_issue_cycles, kCycles},
    {"mte2.bytes_per_cycle", &P::mte2_bytes_per_cycle, kBytesPerCycle},
    {"mte2.requests", &P::mte2_requests, count(1, 4096)},
    {"mte3.issue_cycles", &P::mte3_issue_cycles, kCycles},
    {"mte3.bytes_per_cycle", &P::mte3_bytes_per_cycle, kBytesPerCycle},
    {"mte3.requests", &P::mte3_requests, count(1, 4096)},
    {"l2.bytes", &P::l2_bytes, bytes(0, 4.0 * (1 << 30))},
    {"l2.bandwidth_gb_s", &P::l2_bandwidth_gb_s, kGbPerS},
    {"l2.read_latency_ns", &P::l2_read_latency_ns, kNs},
    {"l2.write_latency_ns", &P::l2_write_latency_ns, kNs},
    {"l2.shared_line_ns", &P::l2_shared_line_ns, kNs},
    {"l2.short_read_ns", &P::l2_short_read_ns, kNs, {}, kAdded},
    {"l2.line_write_ns", &P::l2_line_write_ns, kNs, {}, kAdded},
    {"l2.ways", &P::l2_ways, count(1, 1024), {}, kAdded},
    {"l2.fills_lines", &P::l2_fills_lines, kSwitch, {}, kAdded},
    {"l2.core_gb_s", &P::l2_core_gb_s, kGbPerS, {}, kAdded},
    {"gm.bandwidth_gb_s", &P::gm_bandwidth_gb_s, kGbPerS},
    {"gm.efficiency", &P::gm_efficiency, kShare},
    {"gm.unaligned_efficiency", &P::gm_unaligned_efficiency, kShare},
    {"gm.write_cost", &P::gm_write_cost, {"ratio", 0.01, 100}},
    {"gm.latency_ns", &P::gm_latency_ns, kNs},
    {"gm.shared_line_ns", &P::gm_shared_line_ns, kNs},
    {"gm.load_latency_ns", &P::gm_load_latency_ns, kNs, {}, kAdded},
    {"gm.scalar_latency_ns", &P::gm_scalar_latency_ns, kNs, {}, kAdded},
    {"spread.launch", &P::spread_launch, kSpread, {}, kAdded},
    {"spread.scalar", &P::spread_scalar, kSpread, {}, kAdded},
    {"spread.vector", &P::spread_vector, kSpread, {}, kAdded},
    {"spread.copies", &P::spread_copies, kSpread, {}, kAdded},
    {"spread.hbm", &P::spread_hbm, kSpread, {}, kAdded},
    {"vector.width_bytes", &P::vector_width_bytes, bytes(32, 8192), {}, kAdded},
    {"vector.issue_cycles", &P::vector_issue_cycles, kCycles, k2201},
    {"vector.count_form_cycles", &P::vector_count_form_cycles, kCycles, k2201},
    {"vf.fusion", &P::vf_fusion, kSwitch, k3510},
    {"vf.launch_cycles", &P::vf_launch_cycles, kCycles, k3510},
    {"vf.loop_cycles", &P::vf_loop_cycles, {"cycles", 0, 1000}, k3510},
    {"vf.dispatch_width", &P::vf_dispatch_width, count(1, 16), k3510},
    {"vf.window", &P::vf_window, count(1, 1024), k3510},
    {"vf.in_flight", &P::vf_in_flight, count(1, 255), k3510},
    {"vf.registers", &P::vf_registers, count(4, 1024), k3510},
    {"vf.physical_registers", &P::vf_physical_registers, count(4, 1024), k3510},
    {"vf.mask_registers", &P::vf_mask_registers, count(2, 1024), k3510},
    {"vf.physical_mask_registers", &P::vf_physical_mask_registers, count(2, 1024), k3510},
    {"vf.release_cycles", &P::vf_release_cycles, {"cycles", 0, 1000}, k3510},
    {"vf.bypass_cycles", &P::vf_bypass_cycles, kCycles, k3510},
    {"vf.slow_bypass_cycles", &P::vf_slow_bypass_cycles, kCycles, k3510},
    {"vf.store_bypass_cycles", &P::vf_store_bypass_cycles, kCycles, k3510},
    {"vf.scatter_conflict_cycles", &P::vf_scatter_conflict_cycles, {"cycles", 1, 32}, k3510},
};

const std::vector<Key<P>>& plain_keys() {
  static const auto all = [] {
    std::vector<Key<P>> joined(std::begin(kGeneralKeys), std::end(kGeneralKeys));
    for (Key<P> key : kCubeKeys) {
      key.added = true;
      joined.push_back(key);
    }
    return joined;
  }();
  return all;
}

// op.<opcode>.<field> and op.<opcode>.<variant>.<field>.
constexpr Key<OpTiming> kOpFields[] = {
    {"latency_cycles", &OpTiming::latency_cycles, {"cycles", 0, 1000}},
    {"interval_cycles", &OpTiming::interval_cycles, {"cycles", 0.125, 1000}},
    {"ports", &OpTiming::ports, count(1, 2), k3510},
};

std::string op_key(std::string_view opcode, std::string_view variant, const char* field) {
  return fmt::format("op.{}.{}{}{}", opcode, variant, variant.empty() ? "" : ".", field);
}

struct Rule {
  Domain domain;
  std::optional<Arch> only;
};

const std::map<std::string, Rule>& key_rules() {
  static const auto rules = [] {
    std::map<std::string, Rule> all;
    for (const auto& key : plain_keys()) all[key.name] = {key.domain, key.only};
    for (const auto& field : kOpFields) {
      all[op_key("default", "", field.name)] = {field.domain, field.only};
      for (int opcode = 0; opcode < kOpcodeCount; ++opcode) {
        const bool in_functions_only =
            has_trait(static_cast<Opcode>(opcode), op_traits::kFunctionOnly);
        for (const char* variant : kOpVariantNames) {
          all[op_key(kOpcodeNames[opcode], variant, field.name)] = {
              field.domain, in_functions_only ? k3510 : field.only};
        }
      }
    }
    return all;
  }();
  return rules;
}

// Ignores letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      const std::size_t best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row.back();
}

Number number_at(const ChipValues& values, const std::string& key, std::optional<Number> fallback) {
  const auto found = values.find(key);
  if (found != values.end()) {
    return {found->second.value, found->second.evidence == Evidence::assumed};
  }
  if (!fallback) throw std::invalid_argument(fmt::format("the chip lacks the key '{}'", key));
  return *fallback;
}

}  // namespace

std::string suggestion(const std::string& word, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestWord = 100;
  if (word.size() > kLongestWord) return "";
  const std::string* best = nullptr;
  std::size_t least = word.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    const bool part = word.size() > 3 && candidate.find(word) != std::string::npos;
    const std::size_t distance = part ? 1 : edit_distance(word, candidate);
    if (distance >= least) continue;
    least = distance;
    best = &candidate;
  }
  return best == nullptr ? "" : fmt::format(" (did you mean '{}'?)", *best);
}

ChipValue checked(Arch arch, const std::string& key, ChipValue value) {
  const auto found = key_rules().find(key);
  if (found == key_rules().end()) {
    std::vector<std::string> known;
    for (const auto& [name, rule] : key_rules()) {
      if (rule.only.value_or(arch) == arch) known.push_back(name);
    }
    throw std::invalid_argument(
        fmt::format("unknown chip key '{}'{}", key, suggestion(key, known)));
  }
  const auto& [domain, only] = found->second;
  if (only && *only != arch) {
    throw std::invalid_argument(fmt::format("'{}' is a key of {} only", key, name_of(*only)));
  }
  const bool in_range = value.value >= domain.least && value.value <= domain.most;
  if (!in_range || (domain.whole && value.value != std::floor(value.value))) {
    throw std::invalid_argument(fmt::format("'{}' must be a {} from {} to {}, not {}", key,
                                            domain.whole ? "whole number" : "number", domain.least,
                                            domain.most, value.value));
  }
  if (!value.unit.empty() && value.unit != domain.unit) {
    throw std::invalid_argument(
        fmt::format("the unit of '{}' is '{}', not '{}'", key, domain.unit, value.unit));
  }
  value.unit = domain.unit;
  return value;
}

Parameters resolve(Arch arch, const ChipValues& values, const ChipValues& defaults) {
  Parameters parameters;
  parameters.arch = arch;
  for (const auto& key : plain_keys()) {
    if (key.only.value_or(arch) != arch) continue;
    const bool lacking = key.added && !values.contains(key.name);
    parameters.*key.field = number_at(lacking ? defaults : values, key.name, {});
  }
  for (const Number P::*size : {&P::ub_bytes, &P::ub_bank_span_bytes}) {
    if ((parameters.*size).whole() % kBlockBytes == 0) continue;
    throw std::invalid_argument("'ub.bytes' and 'ub.bank_span_bytes' must be multiples of 32");
  }
  for (const Key<P>& key : kCubeKeys) {
    if (std::string_view(key.domain.unit) != "bytes") continue;
    if ((parameters.*key.field).whole() % kCubeMemoryUnitBytes == 0) continue;
    throw std::invalid_argument(
        fmt::format("'{}' must be a multiple of {}", key.name, kCubeMemoryUnitBytes));
  }
  for (const auto& field : kOpFields) {
    if (field.only.value_or(arch) != arch) continue;
    const Number fallback = number_at(values, op_key("default", "", field.name), {});
    for (int opcode = 0; opcode < kOpcodeCount; ++opcode) {
      auto& rows = parameters.ops[opcode];
      for (std::size_t variant = 0; variant < rows.size(); ++variant) {
        rows[variant].*field.field =
            number_at(values, op_key(kOpcodeNames[opcode], kOpVariantNames[variant], field.name),
                      variant == 0 ? fallback : rows[0].*field.field);
      }
    }
  }
  return parameters;
}

}  // namespace ascsim::models
