// A chip's description: every number that the model uses, with its unit and source.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/chip_change.h"
#include "sim/isa/arch.h"

namespace ascsim {

enum class Evidence : std::uint8_t { documented, measured, fitted, assumed };

const char* name_of(Evidence evidence);

struct ChipValue {
  double value = 0;
  std::string unit;
  std::string source;
  Evidence evidence = Evidence::assumed;
};

namespace models {
struct Parameters;
}

// Immutable and cheap to copy. Bad input throws std::invalid_argument.
class Chip {
 public:
  // A SKU or alias in any letter case, with or without "Ascend"; or the path of a TOML file.
  explicit Chip(const std::string& name_or_path);
  static Chip from_toml(const std::string& text);

  // The built-in SKUs, and the SKU of each alias.
  static std::vector<std::string> names();
  static std::map<std::string, std::string> aliases();

  // A new chip with other values for some keys, such as "core.count".
  Chip replace(const std::map<std::string, double>& changes) const;
  // How it differs from the built-in chip of its name or, if there is none, what replace() changed.
  std::vector<ChipChange> changes() const;
  // A complete chip file, which inherits from nothing.
  std::string to_toml() const;

  const std::string& name() const;
  Arch arch() const;
  const std::map<std::string, ChipValue>& values() const;

  int core_count() const;         // of vector cores
  int cube_core_count() const;    // one for every two vector cores, and at least one
  std::int64_t ub_bytes() const;  // that a kernel may use
  // The memories of a cube core.
  std::int64_t l1_bytes() const;
  std::int64_t l0a_bytes() const;
  std::int64_t l0b_bytes() const;
  std::int64_t l0c_bytes() const;
  std::int64_t bias_table_bytes() const;
  std::int64_t scale_buffer_bytes() const;
  // The scalar unit's time in the Matmul library, beyond its basic calls.
  struct MatmulCycles {
    int call, message, step, constant_step, load;
  };
  MatmulCycles matmul_cycles() const;
  double clock_mhz() const;
  double system_counter_mhz() const;  // of GetSystemCycle
  bool saturates_float16() const;     // at the start of a kernel
  // The relative error of task time that four in five launches with this bottleneck stay within.
  double spread(std::string_view bottleneck) const;

  // For the models alone, and free to change: the values in the form that they use.
  const models::Parameters& parameters() const;

 private:
  struct Data;
  explicit Chip(std::shared_ptr<const Data> data);
  static Chip parse(std::string_view text, const std::string& default_name);
  std::shared_ptr<const Data> data_;
};

}  // namespace ascsim
