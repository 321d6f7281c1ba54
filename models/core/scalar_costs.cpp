#include "models/core/scalar_costs.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ascsim::models {
namespace {

Number latency_of(const Parameters& parameters, ScalarOperation operation) {
  switch (operation) {
    case ScalarOperation::multiply:
      return parameters.scalar_multiply_cycles;
    case ScalarOperation::divide:
      return parameters.scalar_divide_cycles;
    case ScalarOperation::floating:
      return parameters.scalar_float_cycles;
    case ScalarOperation::float_divide:
      return parameters.scalar_float_divide_cycles;
    case ScalarOperation::convert:
      return parameters.scalar_convert_cycles;
    case ScalarOperation::load:
    case ScalarOperation::spill:
      return parameters.scalar_stack_cycles;
    case ScalarOperation::integer:
    case ScalarOperation::branch:
      break;
  }
  return parameters.scalar_integer_cycles;
}

// Each operation takes the first free issue slot after its inputs are ready, since a compiler
// orders them to that end. There is one divider, which does one division at a time.
class IssueSlots {
 public:
  explicit IssueSlots(int width) : width_(width) {}

  // Returns when the result is ready.
  double issue(ScalarOperation operation, double inputs_ready, double latency) {
    const bool divides =
        operation == ScalarOperation::divide || operation == ScalarOperation::float_divide;
    double start = divides ? std::max(inputs_ready, divider_free_) : inputs_ready;
    while (taken_[std::floor(start)] == width_) start = std::floor(start) + 1;
    ++taken_[std::floor(start)];
    if (divides) divider_free_ = start + latency;
    return start + latency;
  }

 private:
  int width_;
  std::map<double, int> taken_;  // by cycle
  double divider_free_ = 0;
};

LineCost& cost_of_line(std::vector<LineCost>& lines, const ScalarStep& step) {
  const Site site = Site::here(step.file, step.line);
  const auto found = std::ranges::find(lines, site, &LineCost::site);
  return found != lines.end() ? *found : lines.emplace_back(LineCost{site});
}

}  // namespace

// A segment ends when its last result is ready. A line is charged what it adds to that time.
std::vector<LineCost> line_costs(const Parameters& parameters, std::span<const ScalarStep> steps) {
  std::vector<LineCost> lines;
  std::vector<double> ready(steps.size());
  IssueSlots slots(parameters.scalar_issue_width.whole());
  double end = 0;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const ScalarStep& step = steps[index];
    const Number latency = latency_of(parameters, step.operation);
    bool assumed = latency.assumed;
    double inputs_ready = 0;
    int operations = 1;
    if (step.operation == ScalarOperation::spill) {  // one load for each value without a register
      operations = std::max(0, step.inputs[0] - parameters.scalar_registers.whole());
      assumed |= parameters.scalar_registers.assumed;
    } else {
      for (const std::uint16_t back : step.inputs) {
        if (back > 0) inputs_ready = std::max(inputs_ready, ready[index - back]);
      }
    }
    for (int count = 0; count < operations; ++count) {
      ready[index] = slots.issue(step.operation, inputs_ready, latency);
    }
    const double added = std::max(0.0, ready[index] - end);
    end += added;
    LineCost& line = cost_of_line(lines, step);
    line.cycles += added;
    line.assumed_cycles += assumed ? added : 0;
    line.operations += operations;
    line.branches |= step.operation == ScalarOperation::branch;
  }
  return lines;
}

}  // namespace ascsim::models
