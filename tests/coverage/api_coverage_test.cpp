// Writes the tables of docs/api-coverage.md from the library's own, and checks that it is current.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>
#include <sstream>
#include <utility>
#include <vector>

#include "models/chip.h"
#include "sim/ascendc/not_modelled_calls.h"
#include "sim/calls/reg/table.h"
#include "sim/calls/vector/table.h"
#include "sim/isa/lanes.h"
#include "tests/coverage/other_calls.h"

namespace ascsim::coverage {
namespace {

using abi::VectorCall;
using std::string;

const std::filesystem::path kRoot = ASCSIM_SOURCE_DIR;
constexpr Arch kArchs[] = {Arch::dav_2201, Arch::dav_3510};
const string kMark = "<!-- Generated from here on by tests/coverage/api_coverage_test.cpp. -->\n";

string read(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

void add(string& list, const string& item, const char* separator = ", ") {
  if (!item.empty()) list += (list.empty() ? "" : separator) + item;
}

using Cells = std::vector<string>;

string line(const Cells& cells) {
  string text = "|";
  for (const string& cell : cells) text += " " + (cell.empty() ? "-" : cell) + " |";
  return text + "\n";
}

string table(const string& title, const Cells& columns) {
  string rule = "|";
  for (std::size_t i = 0; i < columns.size(); ++i) rule += "---|";
  return "\n## " + title + "\n\n" + line(columns) + rule + "\n";
}

// Rows that differ only in one column become a single line, which lists their cells of that column.
string merged_lines(const std::vector<Cells>& rows, std::size_t column) {
  std::vector<Cells> merged;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (std::find(rows.begin(), row, *row) != row) continue;  // two forms of a call may be alike
    const auto same = std::ranges::find_if(merged, [&](Cells other) {
      other[column] = (*row)[column];
      return other == *row;
    });
    if (same == merged.end()) {
      merged.push_back(*row);
    } else {
      add((*same)[column], (*row)[column]);
    }
  }
  string text;
  for (const Cells& row : merged) text += line(row);
  return text;
}

// Names that spaces or commas separate, each as code.
string as_code(const string& names) {
  string list;
  std::istringstream words(names);
  for (string word; words >> word;) add(list, "`" + word.substr(0, word.find(',')) + "`");
  return list;
}

string call_cell(const string& name, const string& other_names) {
  return as_code(name) + (other_names.empty() ? "" : " (" + as_code(other_names) + ")");
}

string short_name(DataType type) {
  const string name = name_of(type);
  return name.ends_with("_t") ? name.substr(0, name.size() - 2) : name;
}

// A call that takes even the types without a DataType of their own is described by what it lacks.
string names_in(TypeSet types) {
  string list;
  if (types.contains(DataType::other)) {
    for (int type = 0; type < kDataTypeCount; ++type) {
      if (!types.contains(DataType(type))) add(list, short_name(DataType(type)));
    }
    return list.empty() ? "any" : "any except " + list;
  }
  int integers = 0;
  for (int type = 0; type < kDataTypeCount; ++type) {
    if (!types.contains(DataType(type))) continue;
    add(list, short_name(DataType(type)));
    if (DataType(type) <= DataType::u64 && ++integers == 8) list = "integers";
  }
  return list;
}

string evidence(Arch arch, const string& key) {
  static const Chip chips[] = {Chip("A2"), Chip("950")};
  const auto& values = chips[arch == Arch::dav_3510].values();
  const bool by_default = key.starts_with("op.") && !values.contains(key);
  return name_of(values.at(by_default ? "op.default.interval_cycles" : key).evidence);
}

string evidence(Arch arch, Opcode opcode) {
  return evidence(arch, string("op.") + name_of(opcode) + ".interval_cycles");
}

string vector_types(const vector::CallRow& row, Arch arch) {
  if (row.id == VectorCall::Cast) return "[Casts](#casts)";
  string list = names_in(row.on(arch));
  for (const auto& pair : vector::conversion_rows()) {
    if (pair.id != row.id || pair.on(arch) == 0) continue;
    add(list, short_name(pair.source) +
                  (pair.source == pair.result ? "" : " → " + short_name(pair.result)));
  }
  return list;
}

string vector_calls(bool high_level) {
  std::vector<Cells> rows;
  for (const auto& row : vector::call_rows()) {
    if ((row.id >= VectorCall::Sort) != high_level) continue;
    string types[2];
    string times[2];
    for (int i = 0; i < 2; ++i) {
      types[i] = vector_types(row, kArchs[i]);
      if (!types[i].empty())
        times[i] = high_level ? "approximate" : evidence(kArchs[i], row.opcode);
    }
    rows.push_back({call_cell(row.name, row.other_names), types[0], times[0], types[1], times[1]});
  }
  return table(high_level ? "High-level calls" : "Memory-based vector calls",
               {"Calls", "Types on A2 and A3", "Time", "Types on the 950", "Time"}) +
         merged_lines(rows, 0);
}

string modes_in(unsigned modes) {
  string list;
  for (int mode = 0; mode < 8; ++mode) {
    if ((modes >> mode & 1) != 0) add(list, string(name_of(abi::CastMode(mode))).substr(5));
  }
  const string standard = "RINT, FLOOR, CEIL, ROUND, TRUNC";
  const std::size_t at = list.find(standard);
  return at == string::npos ? list : list.replace(at, standard.size(), "standard");
}

string casts() {
  std::vector<Cells> rows;
  for (const auto& pair : vector::conversion_rows()) {
    if (pair.id != VectorCall::Cast) continue;
    const auto* in_registers = vf::find_conversion(vf::Call::Cast, pair.result, pair.source);
    const string register_modes = in_registers == nullptr ? ""
                                  : in_registers->roundings == 0
                                      ? "any mode"
                                      : modes_in(in_registers->roundings);
    rows.push_back({short_name(pair.source), short_name(pair.result), modes_in(pair.on_2201),
                    modes_in(pair.on_3510), register_modes});
  }
  return table("Casts", {"From", "To", "Modes of `Cast` on A2 and A3", "Modes of `Cast` on the 950",
                         "Modes of `Reg::Cast`"}) +
         merged_lines(rows, 1);
}

string register_calls() {
  std::vector<Cells> rows;
  for (const auto& row : vf::call_rows()) {
    string types = names_in(row.types);
    for (const auto& pair : vf::conversion_rows()) {
      if (pair.id == row.id) add(types, short_name(pair.source) + " → " + short_name(pair.result));
    }
    if (row.id == vf::Call::Cast) types = "[Casts](#casts)";
    if (row.opcode == Opcode::mask_logic) types = "mask registers";
    if (row.id == vf::Call::LocalMemBar || row.id == vf::Call::ClearSpr) types = "";
    rows.push_back({call_cell(row.name, row.old_name), name_of(row.opcode), types,
                    evidence(Arch::dav_3510, row.opcode)});
  }
  return table("Register calls (950 only)", {"Calls", "Opcode", "Types", "Time"}) +
         merged_lines(rows, 0);
}

string other_calls(const string& title, std::span<const OtherCalls> rows) {
  string text = table(title, {"Call", "Types", "Time on A2 and A3", "Time on the 950"});
  for (const OtherCalls& calls : rows) {
    const auto time = [&](Arch arch, On lacking) -> string {
      if (calls.on == lacking) return "";
      return string(calls.time).find('.') != string::npos ? evidence(arch, calls.time) : calls.time;
    };
    text += line({as_code(calls.names), calls.types, time(Arch::dav_2201, On::dav_3510),
                  time(Arch::dav_3510, On::dav_2201)});
  }
  return text;
}

string unmodelled_calls() {
#define ASCSIM_NAME(name, feature) +line({as_code(#name), feature})
  return table("Calls that are not modelled", {"Call", "Feature"})
      ASCSIM_UNMODELLED_CALLS(ASCSIM_NAME);
#undef ASCSIM_NAME
}

TEST(ApiCoverage, ThePageIsCurrent) {
  const auto path = kRoot / "docs/api-coverage.md";
  const string page = read(path);
  ASSERT_NE(page.find(kMark), string::npos);
  const string current = page.substr(0, page.find(kMark)) + kMark + vector_calls(false) + casts() +
                         vector_calls(true) + register_calls() +
                         other_calls("Copies, queues, sync and utilities", kOtherCalls) +
                         other_calls("The cube", kCubeCalls) + unmodelled_calls();
  if (std::getenv("ASCSIM_UPDATE_DOCS") != nullptr) std::ofstream(path) << current;
  EXPECT_TRUE(read(path) == current) << "run: ASCSIM_UPDATE_DOCS=1 build/tests/test_coverage";
}

// The whole identifiers of a source, outside its comments and string literals.
std::set<string> identifiers_in(const string& source) {
  std::set<string> identifiers;
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  std::istringstream lines(source);
  for (string text; std::getline(lines, text);) {
    string word;
    bool quoted = false;
    for (const char letter : text.substr(0, text.find("//")) + " ") {
      if (!quoted && is_letter(letter)) {
        word += letter;
      } else if (!word.empty()) {
        identifiers.insert(std::exchange(word, ""));
      }
      if (letter == '"') quoted = !quoted;
    }
  }
  return identifiers;
}

TEST(ApiCoverage, OnlyAWholeIdentifierInCodeCounts) {
  EXPECT_EQ(identifiers_in("Adds(\"Sub\", x_1);  // Add\nMul"),
            (std::set<string>{"Adds", "x_1", "Mul"}));
}

TEST(ApiCoverage, TheHeadersHaveEveryListedCall) {
  std::set<string> declared;
  for (const auto& file : std::filesystem::recursive_directory_iterator(kRoot / "sim/ascendc")) {
    // The register calls have a namespace of their own, and share many names with these.
    if (!file.is_regular_file() || file.path().parent_path().filename() == "reg") continue;
    declared.merge(identifiers_in(read(file)));
  }
  declared.merge(identifiers_in(read(kRoot / "sim/isa/opcode_table.h")));
  string names;
  for (const OtherCalls& calls : kOtherCalls) add(names, calls.names, " ");
  for (const OtherCalls& calls : kCubeCalls) add(names, calls.names, " ");
  for (const auto& row : vector::call_rows())
    add(names, string(row.name) + " " + row.other_names, " ");
  std::istringstream words(names);
  for (string word; words >> word;) {
    EXPECT_TRUE(declared.contains(word.substr(0, word.find(',')))) << word;
  }
}

TEST(ApiCoverage, EveryLanewiseRowHasItsLaneFunctions) {
  for (const auto& row : vector::call_rows()) {
    if (row.id > VectorCall::Select || row.id == VectorCall::Mull) continue;
    for (int index = 0; index < kDataTypeCount; ++index) {
      const auto type = DataType(index);
      if (!(row.on_2201 | row.on_3510).contains(type)) continue;
      const DataType result = row.opcode == Opcode::compare ? DataType::boolean : type;
      EXPECT_NE(find_lanes(row.opcode, result, type), nullptr) << row.name << " " << name_of(type);
    }
  }
  for (const auto& pair : vector::conversion_rows()) {
    const Opcode opcode = vector::row_of(pair.id).opcode;
    EXPECT_TRUE(find_lanes(opcode, pair.result, pair.source) != nullptr ||
                find_lanes(Opcode::cast, pair.result, pair.source) != nullptr)
        << name_of(opcode) << " " << name_of(pair.source) << " to " << name_of(pair.result);
  }
}

TEST(ApiCoverage, EveryLanewiseRegisterRowHasItsLaneFunctions) {
  for (const auto& row : vf::call_rows().first(static_cast<int>(vf::Call::Compares) + 1)) {
    for (int index = 0; index < kDataTypeCount; ++index) {
      const auto type = DataType(index);
      if (!row.types.contains(type)) continue;
      const DataType result = row.opcode == Opcode::compare ? DataType::boolean : type;
      EXPECT_NE(find_lanes(row.opcode, result, type), nullptr) << row.name << " " << name_of(type);
    }
  }
  for (const auto& pair : vf::conversion_rows()) {
    if (pair.id > vf::Call::Cast) continue;
    EXPECT_NE(find_lanes(vf::row_of(pair.id).opcode, pair.result, pair.source), nullptr)
        << name_of(pair.source) << " to " << name_of(pair.result);
  }
}

}  // namespace
}  // namespace ascsim::coverage
