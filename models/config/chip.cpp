#include "models/chip.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <stdexcept>

#include "models/config/chip_file.h"

namespace ascsim {

struct Chip::Data {
  std::string name;
  models::ChipValues values;
  models::Parameters parameters;
};

namespace {

using models::ChipFile;
using models::embedded_chip_files;
using models::EmbeddedChipFile;

constexpr const char* kWhatIf = "a what-if";  // the source of a replaced value

// Lower case, without "Ascend".
std::string canonical_name(std::string_view name) {
  constexpr std::string_view kPrefix = "ascend";
  std::string result(name);
  for (char& letter : result) letter = std::tolower(static_cast<unsigned char>(letter));
  if (!result.starts_with(kPrefix)) return result;
  return result.erase(0, result.find_first_not_of(" _-", kPrefix.size()));
}

const EmbeddedChipFile* find_embedded(std::string_view name) {
  const std::string wanted = canonical_name(name);
  for (const EmbeddedChipFile& file : embedded_chip_files()) {
    if (canonical_name(file.name) == wanted) return &file;
  }
  for (const auto& [alias, sku] : Chip::aliases()) {
    if (canonical_name(alias) == wanted) return find_embedded(sku);
  }
  return nullptr;
}

[[noreturn]] void reject_chip_name(const std::string& name) {
  std::vector<std::string> known = Chip::names();
  for (const auto& [alias, sku] : Chip::aliases()) known.push_back(alias);
  throw std::invalid_argument(fmt::format("unknown chip '{}'{}; 'ascsim chips' lists them", name,
                                          models::suggestion(canonical_name(name), known)));
}

// The file with its keys checked and all that it inherits filled in.
ChipFile flatten(ChipFile file) {
  ChipFile base;
  if (!file.inherits.empty()) {
    const EmbeddedChipFile* parent = find_embedded(file.inherits);
    if (parent == nullptr) reject_chip_name(file.inherits);
    base = flatten(models::parse_chip_file(parent->text));
    if (file.arch && file.arch != base.arch) {
      throw std::invalid_argument(fmt::format("'arch' is not that of {}", file.inherits));
    }
    file.arch = base.arch;
  }
  if (!file.arch) throw std::invalid_argument("a chip file needs 'inherits' or 'arch'");
  for (auto& [key, value] : file.values) value = models::checked(*file.arch, key, value);
  file.values.merge(base.values);
  return file;
}

models::Parameters parameters_of(Arch arch, const models::ChipValues& values) {
  const auto read = [](std::string_view name) {
    return models::parse_chip_file(find_embedded(name)->text).values;
  };
  static const models::ChipValues of_2201 = read("dav-2201");
  static const models::ChipValues of_3510 = read("dav-3510");
  return models::resolve(arch, values, arch == Arch::dav_2201 ? of_2201 : of_3510);
}

std::string read_chip_text(const std::filesystem::path& path) {
  constexpr std::size_t kLargest = 1 << 20;
  std::error_code error;
  if (!std::filesystem::exists(path, error)) throw std::invalid_argument("no such chip file");
  if (!std::filesystem::is_regular_file(path, error)) throw std::invalid_argument("not a file");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::invalid_argument("cannot be read");
  std::string text(kLargest + 1, '\0');
  text.resize(stream.read(text.data(), kLargest + 1).gcount());
  if (text.size() > kLargest) throw std::invalid_argument("too large to be a chip file");
  return text;
}

}  // namespace

const char* name_of(Evidence evidence) {
  return std::array{"documented", "measured", "fitted", "assumed"}[static_cast<int>(evidence)];
}

Chip::Chip(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Chip::Chip(const std::string& name_or_path) {
  if (const EmbeddedChipFile* file = find_embedded(name_or_path); file != nullptr && file->is_sku) {
    static std::mutex mutex;
    static std::map<const EmbeddedChipFile*, std::shared_ptr<const Data>> loaded;
    const std::lock_guard lock(mutex);
    auto& data = loaded[file];
    if (!data) data = parse(file->text, std::string(file->name)).data_;
    data_ = data;
    return;
  }
  const std::filesystem::path path(name_or_path);
  std::error_code error;
  if (!path.has_parent_path() && !path.has_extension() && !std::filesystem::exists(path, error)) {
    reject_chip_name(name_or_path);
  }
  try {
    data_ = parse(read_chip_text(path), path.stem().string()).data_;
  } catch (const std::invalid_argument& problem) {
    throw std::invalid_argument(fmt::format("{}: {}", name_or_path, problem.what()));
  }
}

Chip Chip::parse(std::string_view text, const std::string& default_name) {
  ChipFile file = flatten(models::parse_chip_file(text));
  const models::Parameters parameters = parameters_of(file.arch.value(), file.values);
  return Chip(std::make_shared<const Data>(
      Data{file.name.empty() ? default_name : file.name, std::move(file.values), parameters}));
}

Chip Chip::from_toml(const std::string& text) { return parse(text, "custom"); }

std::vector<std::string> Chip::names() {
  std::vector<std::string> result;
  for (const EmbeddedChipFile& file : embedded_chip_files()) {
    if (file.is_sku) result.emplace_back(file.name);
  }
  return result;
}

std::map<std::string, std::string> Chip::aliases() {
  static const auto table = [] {
    std::map<std::string, std::string> result;
    for (const EmbeddedChipFile& file : embedded_chip_files()) {
      if (file.text.find("aliases") == std::string_view::npos) continue;  // saves parsing it
      for (const auto& alias : models::parse_chip_file(file.text).aliases) {
        result[alias] = file.name;
      }
    }
    return result;
  }();
  return table;
}

Chip Chip::replace(const std::map<std::string, double>& changes) const {
  Data data = *data_;
  for (const auto& [key, value] : changes) {
    const auto old = data.values.find(key);
    if (old != data.values.end() && old->second.value == value) continue;
    data.values[key] = models::checked(arch(), key, {value, "", kWhatIf, Evidence::assumed});
  }
  data.parameters = parameters_of(arch(), data.values);
  return Chip(std::make_shared<const Data>(std::move(data)));
}

std::vector<ChipChange> Chip::changes() const {
  const EmbeddedChipFile* file = find_embedded(name());
  std::optional<Chip> original;
  if (file != nullptr && file->is_sku) original.emplace(name());
  std::vector<ChipChange> changes;
  if (original && original->data_ == data_) return changes;
  for (const auto& [key, own] : values()) {
    std::optional<double> before;
    if (original && original->values().contains(key)) before = original->values().at(key).value;
    if (before ? *before != own.value : own.source == kWhatIf) {
      changes.push_back({key, own.value, before});
    }
  }
  return changes;
}

std::string Chip::to_toml() const { return models::format_chip_file(name(), arch(), values()); }

const std::string& Chip::name() const { return data_->name; }
Arch Chip::arch() const { return parameters().arch; }
const std::map<std::string, ChipValue>& Chip::values() const { return data_->values; }
int Chip::core_count() const { return parameters().core_count.whole(); }
std::int64_t Chip::ub_bytes() const { return parameters().ub_bytes.whole(); }
int Chip::cube_core_count() const { return parameters().cube_core_count(); }
std::int64_t Chip::l1_bytes() const { return parameters().l1_bytes.whole(); }
std::int64_t Chip::l0a_bytes() const { return parameters().l0a_bytes.whole(); }
std::int64_t Chip::l0b_bytes() const { return parameters().l0b_bytes.whole(); }
std::int64_t Chip::l0c_bytes() const { return parameters().l0c_bytes.whole(); }
std::int64_t Chip::bias_table_bytes() const { return parameters().bias_table_bytes.whole(); }
std::int64_t Chip::scale_buffer_bytes() const { return parameters().scale_buffer_bytes.whole(); }
Chip::MatmulCycles Chip::matmul_cycles() const {
  const auto cycles = [](double value) { return static_cast<int>(value); };
  const auto& own = parameters();
  return {cycles(own.matmul_call_cycles), cycles(own.matmul_message_cycles),
          cycles(own.matmul_step_cycles), cycles(own.matmul_constant_step_cycles),
          cycles(own.matmul_load_cycles)};
}
double Chip::clock_mhz() const { return parameters().clock_mhz; }
double Chip::system_counter_mhz() const { return parameters().system_counter_mhz; }
bool Chip::saturates_float16() const { return parameters().saturates_float16.whole() != 0; }

double Chip::spread(std::string_view bottleneck) const {
  const models::Parameters& own = parameters();
  return bottleneck == "launch"   ? own.spread_launch
         : bottleneck == "scalar" ? own.spread_scalar
         : bottleneck == "vector" ? own.spread_vector
         : bottleneck == "cube"   ? own.spread_cube
         : bottleneck == "hbm"    ? own.spread_hbm
                                  : own.spread_copies;
}

const models::Parameters& Chip::parameters() const { return data_->parameters; }

}  // namespace ascsim
