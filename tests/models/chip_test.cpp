#include "models/chip.h"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "models/config/parameters.h"

namespace ascsim {
namespace {

using testing::HasSubstr;

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Chip, IsFoundByNameOrAliasInAnyCase) {
  for (const char* name : {"910B1", "910b1", "Ascend910B1", "ASCEND 910b1", "A2", "a2"}) {
    EXPECT_EQ(Chip(name).name(), "910B1");
  }
  EXPECT_EQ(Chip("A3").name(), "910_9391");
  EXPECT_EQ(Chip("950").name(), "950PR_9589");
  EXPECT_EQ(Chip("Ascend950PR").name(), "950PR_9589");
  EXPECT_EQ(Chip("950dt").name(), "950DT_9581");
  EXPECT_THAT(refusal([] { Chip("950PR_958"); }), HasSubstr("did you mean '950PR_9589'"));
  EXPECT_THAT(refusal([] { Chip("dav-2201"); }), HasSubstr("unknown chip"));
  EXPECT_THAT(refusal([] { Chip(""); }), HasSubstr("unknown chip"));
}

TEST(Chip, HasThePublishedSizes) {
  const Chip a2("910B4");
  EXPECT_EQ(a2.arch(), Arch::dav_2201);
  EXPECT_EQ(a2.core_count(), 40);
  EXPECT_EQ(a2.clock_mhz(), 1500);
  EXPECT_EQ(a2.ub_bytes(), 192 * 1024);
  const Chip large("950DT_95A2");
  EXPECT_EQ(large.arch(), Arch::dav_3510);
  EXPECT_EQ(large.core_count(), 72);
  EXPECT_EQ(large.ub_bytes(), 248 * 1024);
}

TEST(Chip, EverySkuCitesItsNumbersAndSurvivesARoundTrip) {
  for (const std::string& name : Chip::names()) {
    const Chip chip(name);
    for (const auto& [key, value] : chip.values()) {
      ASSERT_FALSE(value.unit.empty()) << name << " " << key;
      ASSERT_EQ(value.source.find('{'), std::string::npos) << name << " " << key;
      ASSERT_EQ(value.source.find("gives no source"), std::string::npos) << name << " " << key;
    }
    ASSERT_EQ(Chip::from_toml(chip.to_toml()).to_toml(), chip.to_toml()) << name;
  }
}

TEST(Chip, ReplaceMakesANewChip) {
  const Chip chip("A2");
  const Chip other = chip.replace({{"core.count", 24}, {"gm.bandwidth_gb_s", 1000.0 / 3}});
  EXPECT_EQ(chip.core_count(), 48);
  EXPECT_EQ(other.core_count(), 24);
  EXPECT_EQ(other.values().at("core.count").evidence, Evidence::assumed);
  EXPECT_EQ(Chip::from_toml(other.to_toml()).values().at("gm.bandwidth_gb_s").value, 1000.0 / 3);
}

TEST(Chip, ReplaceRefusesBadValues) {
  const std::tuple<const char*, double, const char*> cases[] = {
      {"core.cuont", 1, "did you mean 'core.count'"},
      {"gm.bandwidth", 1, "did you mean 'gm.bandwidth_gb_s'"},
      {"core.count", 0, "from 1 to 1024"},
      {"core.count", 1e9, "from 1 to 1024"},
      {"core.count", 2.5, "whole number"},
      {"gm.bandwidth_gb_s", NAN, "not nan"},
      {"ub.bytes", 4097, "multiples of 32"},
      {"op.load.latency_cycles", 9, "dav-3510"},
      {"vf.window", 8, "dav-3510"}};
  for (const auto& row : cases) {
    EXPECT_THAT(refusal([&] {
                  Chip("A2").replace({{get<0>(row), get<1>(row)}});
                }),
                HasSubstr(get<2>(row)));
  }
}

TEST(Chip, AnOpcodeRowFallsBackToItsGeneralRowAndThenTheDefault) {
  const Chip chip = Chip("A2").replace({{"op.exp.latency_cycles", 50},
                                        {"op.exp.float16.interval_cycles", 9},
                                        {"op.default.latency_cycles", 70}});
  const auto& half_exp = chip.parameters().op(Opcode::exp, DataType::f16, DataType::f16);
  EXPECT_EQ(half_exp.latency_cycles, 50);
  EXPECT_EQ(half_exp.interval_cycles, 9);
  EXPECT_EQ(chip.parameters().op(Opcode::load, DataType::f32, DataType::f32).latency_cycles, 70);
}

TEST(ChipFile, InheritsFromABuiltInChip) {
  const std::string path = testing::TempDir() + "ascsim_half_a2.toml";
  std::ofstream(path) << "format = 1\ninherits = 'a2'\ncore.count = 24\n"
                         "[gm]\nevidence = 'measured'\nsource = 'our \"lab\"'\nefficiency = 0.5\n";
  const Chip chip(path);
  std::filesystem::remove(path);
  EXPECT_EQ(chip.name(), "ascsim_half_a2");
  EXPECT_EQ(chip.core_count(), 24);
  EXPECT_EQ(chip.clock_mhz(), 1850);
  const ChipValue value = Chip::from_toml(chip.to_toml()).values().at("gm.efficiency");
  EXPECT_EQ(value.evidence, Evidence::measured);
  EXPECT_EQ(value.source, "our \"lab\"");
  EXPECT_THAT(refusal([&] { Chip{path}; }), HasSubstr("no such chip file"));
}

TEST(ChipFile, RefusesBadText) {
  const std::string head = "format = 1\ninherits = 'A2'\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "format = 1"},
      {"format = 2", "reads only"},
      {"format = 1", "'inherits' or 'arch'"},
      {"format = 1\narch = 'dav-2201'", "lacks the key"},
      {"format = 1\ninherit = 'A2'", "did you mean 'inherits'"},
      {head + "arch = 'dav-3510'", "not that of A2"},
      {head + "[core", "line 3"},
      {head + "core.count = '4'", "must be a number"},
      {head + "core.counts = 4", "did you mean 'core.count'"},
      {head + "core.count = { source = 'x' }", "has no value"},
      {head + "core.count = 4\n'core.count' = 5", "given twice"},
      {head + "core.clock_mhz = { value = 2, unit = 'GHz' }", "is 'MHz'"},
      {head + "core.count = { value = 2, evidence = 'rumour' }", "'evidence' must be"}};
  for (const auto& row : cases) {
    EXPECT_THAT(refusal([&] { Chip::from_toml(row.first); }), HasSubstr(row.second));
  }
}

}  // namespace
}  // namespace ascsim
