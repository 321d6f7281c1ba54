// Takes each flag out of the ops in turn. The checker must then find a race.
//
// An op runs once, and its stream is recorded. Each mutant is that stream without the waits of one
// source line, so no mutant needs compiling. The flags of queues count too. Automatic sync is left
// out, so that it does not stand in for a flag of the scalar pipe.
#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "ops/common/program.h"
#include "ops/exp_sub/exp_sub.h"
#include "ops/exp_sub/softmax.h"
#include "ops/index_select/index_select.h"
#include "ops/sort/sort.h"
#include "sim/check/sync_tracker.h"
#include "sim/exec/execution_listener.h"
#include "sim/runtime/session.h"

namespace ascsim {
namespace {

using vector_ops::host::DeviceArray;
using Event = std::variant<Instruction, Access, Opcode>;
using Names = std::set<std::string>;

constexpr bool kOn950 = __NPU_ARCH__ == 3510;

// Keeps the events of each block.
struct StreamRecorder : ExecutionListener {
  void on_block_begin(const CoreState& /*core*/) override { blocks.emplace_back(); }
  void on_record(const CoreState& /*core*/, const Instruction& record) override {
    if (record.pipe == Pipe::scalar && std::holds_alternative<Await>(record.work)) return;
    blocks.back().emplace_back(record);
  }
  void on_access(const CoreState& /*core*/, const Access& access) override {
    blocks.back().emplace_back(access);
  }
  void on_memory_barrier(const CoreState& /*core*/, Opcode barrier) override {
    blocks.back().emplace_back(barrier);
  }

  std::vector<std::vector<Event>> blocks;
};

std::string line_of(Site site) { return site.file + (":" + std::to_string(site.line)); }

// Empty unless the event waits for a flag.
std::string name_of_wait(const Event& event) {
  const auto* record = std::get_if<Instruction>(&event);
  const auto* wait = record != nullptr ? std::get_if<WaitFlag>(&record->work) : nullptr;
  // A TPipe waits for the last flags of its queues only to leave them clear.
  if (wait == nullptr || std::string_view(record->call).ends_with("TPipe")) return "";
  return line_of(record->site) + " " + record->call + " " + event_name_of(wait->flag.from) + "_" +
         event_name_of(wait->flag.to);
}

// Replaces each wait of that name, and the set that it takes, by a record that orders nothing.
std::vector<Event> without(std::vector<Event> events, const std::string& wait_name) {
  std::map<std::tuple<Pipe, Pipe, int>, std::deque<Instruction*>> sets;
  for (Event& event : events) {
    auto* record = std::get_if<Instruction>(&event);
    if (record == nullptr) continue;
    if (const auto* set = std::get_if<SetFlag>(&record->work)) {
      sets[{set->flag.from, set->flag.to, set->flag.id}].push_back(record);
    } else if (const auto* wait = std::get_if<WaitFlag>(&record->work)) {
      auto& pending = sets.at({wait->flag.from, wait->flag.to, wait->flag.id});
      if (name_of_wait(event) == wait_name) record->work = pending.front()->work = ScalarCall{};
      pending.pop_front();
    }
  }
  return events;
}

Names races_in(const std::vector<Event>& events) {
  Findings findings;
  Checker checker({.scalar_accesses_ordered = false, .vector_in_order = kOn950}, findings);
  SyncTracker tracker(1, 1, &checker);
  tracker.begin_block(0, 0, vector_core(1 << 18));
  for (const Event& event : events) {
    if (const auto* record = std::get_if<Instruction>(&event)) {
      EXPECT_TRUE(tracker.instruction(0, *record));
    } else if (const auto* access = std::get_if<Access>(&event)) {
      tracker.access(0, *access);
    } else {
      tracker.memory_barrier(0, std::get<Opcode>(event));
    }
  }
  tracker.end_block(0);
  Names races;
  for (const Finding& finding : findings.all()) {
    if (finding.kind != FindingKind::race) continue;
    races.insert(line_of(finding.site) + " " + line_of(finding.notes[0].site));
  }
  return races;
}

// Each op's runs together reach all its flags, and reuse every buffer. They run on one block.
class FlagMutation : public testing::Test {
 protected:
  static constexpr std::int64_t kCount = 8192;

  static std::vector<float> values() {
    std::vector<float> values(kCount);
    for (std::int64_t i = 0; i < kCount; ++i) values[i] = static_cast<float>(i * 37 % 101) / 10;
    return values;
  }

  void expect_every_flag_to_be_needed() {
    EXPECT_TRUE(session_.total().findings.empty());
    Names flags;
    Names needed;
    for (const std::vector<Event>& events : recorder_.blocks) {
      // An op may leave the barriers between its vector instructions to the compiler.
      const Names unmutated = races_in(events);
      Names waits;
      for (const Event& event : events) waits.insert(name_of_wait(event));
      waits.erase("");
      for (const std::string& wait : waits) {
        flags.insert(wait);
        if (needed.contains(wait)) continue;
        if (!std::ranges::includes(unmutated, races_in(without(events, wait)))) needed.insert(wait);
      }
    }
    EXPECT_GE(needed.size(), 2);
    EXPECT_EQ(needed, flags);
  }

  StreamRecorder recorder_;
  Session session_{Chip(kOn950 ? "950" : "A2"),
                   {.timing = false, .test_hooks = {.listener = &recorder_}}};
  DeviceArray<float> x_{values()};
  DeviceArray<float> y_{values()};
  DeviceArray<float> out_{std::size_t{16 * kCount}};
};

TEST_F(FlagMutation, IndexSelect) {
  std::vector<std::int32_t> rows(9000);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<std::int32_t>(i * 5 % 6);
  const DeviceArray<std::int32_t> index(rows);
  const std::int64_t shape[] = {6, 8};
  const std::int64_t offset[] = {0, 0};
  ASSERT_STREQ(IndexSelect(nullptr, x_.Address(), index.Address(), out_.Address(), 4, 4, 9000, 2, 0,
                           shape, offset, shape, 1, 512, 0),
               nullptr);
  expect_every_flag_to_be_needed();
}

TEST_F(FlagMutation, ExpSubAndSoftmax) {
  const DeviceArray<std::uint8_t> mask(std::vector<std::uint8_t>(kCount, 1));
  for (const bool per_row : {false, true}) {
    ASSERT_STREQ(ExpSub(nullptr, x_.Address(), y_.Address(), per_row ? nullptr : mask.Address(),
                        out_.Address(), 6, 512, per_row, kOn950, 1, 512, 0),
                 nullptr);
  }
  for (const std::int64_t tile : {512, 256}) {
    ASSERT_STREQ(Softmax(nullptr, x_.Address(), out_.Address(), 6, 512, 1, tile, 0), nullptr);
  }
  expect_every_flag_to_be_needed();
}

TEST_F(FlagMutation, Sort) {
  const DeviceArray<std::int32_t> indices(std::size_t{kCount});
  const std::tuple<int, int, int, SortAlgorithm> runs[] = {{6, 512, 512, kSortMerge},
                                                           {2, 4096, 4096, kSortMerge},
                                                           {2, 4096, 8, kSortMerge},
                                                           {6, 512, 512, kSortBitonic},
                                                           {6, 512, 1, kSortReduce}};
  for (const auto& [rows, n, k, algorithm] : runs) {
    ASSERT_STREQ(TopK(nullptr, x_.Address(), out_.Address(), indices.Address(), rows, n, k, true,
                      algorithm, kSortHybrid, 0, 1, 512, 0, nullptr),
                 nullptr);
  }
  expect_every_flag_to_be_needed();
}

}  // namespace
}  // namespace ascsim
