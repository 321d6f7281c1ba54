// Finds arithmetic that makes a NaN from sources that are not NaN, or an infinity from finite
// sources. A call that only passes such a value on is not reported.
#pragma once

#include <vector>

#include "sim/check/findings.h"
#include "sim/watch/operands.h"

namespace ascsim {

// It listens to the data flow and to the records.
class NonFiniteCheck final : public ExecutionListener {
 public:
  NonFiniteCheck(const GlobalMemory& memory, Findings& findings, int cores)
      : memory_(memory), findings_(findings), contents_(memory), calls_(cores) {}

  void on_call_begin(const CoreState& core) override { calls_[core.index].operands.clear(); }
  void on_operand(const CoreState& core, const CallOperand& operand) override {
    calls_[core.index].operands.push_back(operand);
  }
  void on_scalar_operand(const CoreState& core, DataType type, const void* value) override;
  void on_register_read(const CoreState& /*core*/, Range bytes, const void* contents) override {
    contents_.set_register(bytes, contents);
  }
  void on_dependence(const CoreState& core, const LaneDependence& dependence) override {
    calls_[core.index].edges.push_back(dependence);
  }
  void on_results(const CoreState& core, const char* call, Site site) override;
  // These two are called after the results have been computed.
  void on_record(const CoreState& core, const Instruction& record) override;
  void on_register_result(const CoreState& core, const RegisterResult& result) override;

 private:
  // A source, as it was before the instruction changed memory.
  struct Input {
    LaneDependence edge;
    DataType type;
    std::string bytes;
  };
  struct FloatResults {
    const char* call = "";
    Site site{};
    CallOperand operand{};
    std::vector<Input> inputs{};
    std::vector<double> scalars{};
  };
  struct CallInProgress {
    std::vector<CallOperand> operands;
    std::vector<LaneDependence> edges;
    std::vector<double> scalars;
    std::vector<FloatResults> unchecked;
  };

  static std::vector<double> sources_of(const Input& input, Range element);
  // `uninit` flags the bytes of a register that hold no value, and may be null.
  void check(const CoreState& core, const FloatResults& results, const std::byte* uninit);
  void report(const CoreState& core, const FloatResults& results, Range element, double value);

  const GlobalMemory& memory_;
  Findings& findings_;
  watch::Contents contents_;
  std::vector<CallInProgress> calls_;  // by core
};

}  // namespace ascsim
