#include "sim/watch/non_finite.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "sim/isa/float16.h"

namespace ascsim {
namespace {

using enum DataType;

constexpr TypeSet kHaveNan(f16, bf16, f32, f8_e4m3, f8_e5m2);
constexpr std::size_t kMostSourcesShown = 4;

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// The type is one of kHaveNan.
double value_of(DataType type, const char* bytes) {
  if (type == f32) return load<float>(bytes);
  if (type == f16) return half_to_float(load<std::uint16_t>(bytes));
  if (type == bf16) return bfloat16_to_float(load<std::uint16_t>(bytes));
  const unsigned bits = load<std::uint8_t>(bytes);
  if (type == f8_e5m2) return half_to_float(bits << 8);
  // In a half's fields, the exponent of an e4m3 has a bias that is too large by 8.
  return (bits & 0x7F) == 0x7F ? NAN : 256 * half_to_float((bits & 0x80) << 8 | (bits & 0x7F) << 7);
}

// Whether the source is already a NaN or an infinity, so that the result only passes it on.
bool explains(double source, double result) {
  return std::isnan(result) ? std::isnan(source) : !std::isfinite(source);
}

bool is_arithmetic(Opcode opcode) {
  using enum Opcode;
  for (const Opcode other : {move, select, compare, bit_not, bit_and, bit_or, bit_xor}) {
    if (opcode == other) return false;
  }
  return has_trait(opcode, op_traits::kLanewise) || opcode == sum_vector || opcode == sum_block ||
         opcode == sum_pair;
}

bool holds_value(const CoreState& core, Range element) {
  if (element.begin >= kFirstRegisterAddress) return true;
  const Space space = space_of(element.begin);
  return core.memory(space).written().all(shifted(element, -first_address_of(space)));
}

}  // namespace

void NonFiniteCheck::on_scalar_operand(const CoreState& core, DataType type, const void* value) {
  if (!kHaveNan.contains(type)) return;
  calls_[core.index].scalars.push_back(value_of(type, static_cast<const char*>(value)));
}

void NonFiniteCheck::on_results(const CoreState& core, const char* call, Site site) {
  CallInProgress& state = calls_[core.index];
  state.unchecked.clear();
  for (const CallOperand& operand : state.operands) {
    if (!operand.written || !kHaveNan.contains(operand.type)) continue;
    FloatResults results{call, site, operand, {}, state.scalars};
    const Range hull = operand.footprint.hull();
    for (const LaneDependence& edge : state.edges) {
      const Range from = edge.sources(0, edge.count);
      const auto source =
          std::find_if(state.operands.rbegin(), state.operands.rend(), [&](const CallOperand& one) {
            return !one.written && one.footprint.hull().overlaps(from);
          });
      if (source == state.operands.rend() || !edge.results(0, edge.count).overlaps(hull)) continue;
      results.inputs.push_back({edge, source->type, contents_.read(&core, from)});
    }
    state.unchecked.push_back(std::move(results));
  }
  std::erase_if(state.operands, [](const CallOperand& operand) { return operand.written; });
  state.edges.clear();
  state.scalars.clear();
}

void NonFiniteCheck::on_record(const CoreState& core, const Instruction& record) {
  const auto* vector = std::get_if<VectorOp>(&record.work);
  const auto* copy = std::get_if<Transfer>(&record.work);
  const bool computes =
      vector != nullptr ? is_arithmetic(vector->opcode) : copy != nullptr && copy->atomic;
  for (const FloatResults& results : std::exchange(calls_[core.index].unchecked, {})) {
    if (computes && results.call == record.call) check(core, results, nullptr);
  }
}

void NonFiniteCheck::on_register_result(const CoreState& core, const RegisterResult& result) {
  if (!is_arithmetic(result.opcode)) return;
  contents_.set_register(result.bytes, result.contents);
  for (const FloatResults& results : calls_[core.index].unchecked) {
    if (results.operand.footprint.hull() == result.bytes) check(core, results, result.uninit);
  }
}

std::vector<double> NonFiniteCheck::sources_of(const Input& input, Range element) {
  const LaneDependence& edge = input.edge;
  std::vector<double> values;
  if (!kHaveNan.contains(input.type) || !edge.results(0, edge.count).overlaps(element)) {
    return values;
  }
  const std::int64_t first = std::max<std::int64_t>(element.begin - edge.to, 0) * 8 / edge.to_bits;
  const std::int64_t end =
      std::min(ceil_div((element.end - edge.to) * 8, edge.to_bits), edge.count);
  const Range bytes = shifted(edge.sources(first, end), -edge.from);
  const int size = size_of(input.type);
  for (std::int64_t at = bytes.begin; at + size <= bytes.end; at += size) {
    values.push_back(value_of(input.type, &input.bytes[at]));
  }
  return values;
}

void NonFiniteCheck::check(const CoreState& core, const FloatResults& results,
                           const std::byte* uninit) {
  const DataType type = results.operand.type;
  const int size = size_of(type);
  std::map<std::int64_t, double> made;  // by address
  results.operand.footprint.for_each_range([&](Range range) {
    const std::string bytes = contents_.read(&core, range);
    for (std::int64_t at = 0; at + size <= range.size(); at += size) {
      const double value = value_of(type, &bytes[at]);
      if (std::isfinite(value) || (uninit != nullptr && uninit[at] != std::byte{})) continue;
      if (holds_value(core, bytes_from(range.begin + at, size))) made[range.begin + at] = value;
    }
  });
  for (const double scalar : results.scalars) {
    std::erase_if(made, [&](const auto& element) { return explains(scalar, element.second); });
  }
  for (const Input& input : results.inputs) {
    const Range fed = input.edge.results(0, input.edge.count);
    for (auto element = made.lower_bound(fed.begin);
         element != made.end() && element->first < fed.end;) {
      const bool is_passed_on =
          std::ranges::any_of(sources_of(input, bytes_from(element->first, size)),
                              [&](double source) { return explains(source, element->second); });
      element = is_passed_on ? made.erase(element) : std::next(element);
    }
  }
  if (made.empty()) return;
  report(core, results, bytes_from(made.begin()->first, size), made.begin()->second);
}

void NonFiniteCheck::report(const CoreState& core, const FloatResults& results, Range element,
                            double value) {
  findings_.add(FindingKind::non_finite, core.block, results.site, Site{}, [&](Finding& finding) {
    std::vector<std::string> sources;
    for (const Input& input : results.inputs) {
      for (const double source : sources_of(input, element)) {
        sources.push_back(fmt::format("{:g}", source));
      }
    }
    for (const double scalar : results.scalars) {
      sources.push_back(fmt::format("the scalar {:g}", scalar));
    }
    if (sources.size() > kMostSourcesShown) sources = {fmt::format("{} values", sources.size())};
    const watch::NamedOperand result = watch::named(results.operand, core, memory_);
    finding.message =
        fmt::format("{} makes {} in element {} of {}{}{}", results.call,
                    std::isnan(value) ? "NaN" : fmt::format("{}", value),
                    (element.begin - result.buffer_start) / element.size(), result.buffer,
                    sources.empty() ? "" : ", from ", fmt::join(sources, " and "));
  });
}

}  // namespace ascsim
