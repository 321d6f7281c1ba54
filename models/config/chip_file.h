// Reads and writes the TOML form of a chip. docs/model.md describes the format.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/config/chip_keys.h"

namespace ascsim::models {

// What one file says, before inheritance and before its keys are checked.
struct ChipFile {
  std::string name;
  std::string inherits;
  std::optional<Arch> arch;
  std::vector<std::string> aliases;
  ChipValues values;
};

// Throws std::invalid_argument.
ChipFile parse_chip_file(std::string_view text);
std::string format_chip_file(const std::string& name, Arch arch, const ChipValues& values);

struct EmbeddedChipFile {
  std::string_view name;
  bool is_sku;  // or else an architecture, which only serves to be inherited from
  std::string_view text;
};

// The files under models/chips; the build generates this function.
std::span<const EmbeddedChipFile> embedded_chip_files();

}  // namespace ascsim::models
