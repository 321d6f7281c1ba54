// The 3510's vector-function engine, against closed forms and published figures.
#include <gtest/gtest.h>

#include "tests/models/script.h"

namespace ascsim::test {
namespace {

using Ops = std::vector<RegisterOp>;

RegisterOp op(Opcode opcode, std::uint16_t input = 0, std::uint16_t other = 0) {
  return {.opcode = opcode, .inputs = {input, other}};
}

RegisterOp at(Opcode opcode, std::uint16_t block, std::uint16_t input = 0,
              std::uint16_t stride = 1) {
  return {.opcode = opcode, .block = block, .block_stride = stride, .inputs = {input}};
}

// Each iteration's accesses are one vector further on.
Ops loop(int iterations, const Ops& body) {
  Ops ops;
  for (int i = 0; i < iterations; ++i) {
    for (std::size_t k = 0; k < body.size(); ++k) {
      ops.push_back(body[k]);
      ops.back().block += 8 * i;
    }
  }
  return ops;
}

Chip engine() { return plain_chip("950").replace({{"vf.launch_cycles", 10}}); }

double cycles(const Ops& ops, const Chip& chip = engine()) {
  return ns_of(chip, {on(Pipe::vector, VectorFunction{ops})});
}

double per_iteration(const Ops& body, const Chip& chip = engine()) {
  return (cycles(loop(400, body), chip) - cycles(loop(200, body), chip)) / 200;
}

TEST(VectorFunction, AChainTakesItsForwardingTimes) {
  // Launch, load to add, add to exp, exp to store, and the store.
  EXPECT_EQ(cycles(loop(1, {op(Opcode::load), op(Opcode::add, 1), op(Opcode::exp, 1),
                            op(Opcode::store, 1)})),
            10 + 6 + 3 + 14 + 9);
}

TEST(VectorFunction, LoopsRunAtTheirBottleneck) {
  const RegisterOp sum = op(Opcode::add), out = at(Opcode::store, 8, 1);
  const std::tuple<const char*, Ops, double> cases[] = {
      {"two ports", {sum, sum, sum, sum, sum, sum}, 3},
      {"a dependent add", {op(Opcode::add, 1)}, 3},
      {"two accumulators", {op(Opcode::add, 2), op(Opcode::add, 2)}, 3},
      {"exp beside adds", {op(Opcode::exp), sum}, 2},
      {"seven in flight on each port", {op(Opcode::exp), sum, sum, sum, sum}, (16 + 4 * 7) / 14.0},
      {"one port reduces", {op(Opcode::sum_vector), op(Opcode::sum_vector)}, 2},
      {"a load beside a store", {op(Opcode::load), out}, 1},
      {"two loads, then a store",
       {op(Opcode::load), at(Opcode::load, 8), op(Opcode::add, 1, 2), out},
       2},
      {"two loads of other banks", {op(Opcode::load), at(Opcode::load, 8), sum}, 1},
      {"two loads of one bank", {op(Opcode::load), at(Opcode::load, 16), sum}, 2},
      {"a store to one group", {op(Opcode::load), at(Opcode::store_blocks, 0, 1, 16)}, 0.5 + 8},
      {"a store to all groups", {op(Opcode::load), at(Opcode::store_blocks, 0, 1, 17)}, 0.5 + 1},
      {"a gather in conflict", {{.opcode = Opcode::gather, .conflicts = 32}}, 32},
      {"a barrier", {op(Opcode::load), out, op(Opcode::barrier_store_load)}, 7 + 8}};
  for (const auto& [what, body, expected] : cases) {
    EXPECT_NEAR(per_iteration(body), expected, 0.15) << what;
  }
}

Ops chain(int length) {
  Ops body(length + 2, op(Opcode::add, 1));
  body.front() = op(Opcode::load);
  body.back() = at(Opcode::store, 8, 1);
  return body;
}

// The vendor's simulator, in wang-chonghao/VfSimulator@63c35838. No parameter is fitted to these.
TEST(VectorFunction, TheWindowLimitsHowFarLongChainsOverlap) {
  EXPECT_NEAR(cycles(loop(16, chain(512))) / 21823, 1, 0.03);
  EXPECT_NEAR(8 * cycles(loop(64, chain(64))) / 37281, 1, 0.1);
}

TEST(VectorFunction, FewerPhysicalRegistersHideLessLatency) {
  // A register lives from the load's dispatch until 4 cycles after its store starts, 7 later.
  const Chip chip = engine().replace({{"vf.physical_registers", 4}});
  EXPECT_NEAR(per_iteration({op(Opcode::load), at(Opcode::store, 8, 1)}, chip), 11.0 / 4, 0.3);
}

TEST(VectorFunction, ValuesBeyondTheRegistersSpill) {
  // `live` constants, all of which each iteration reads.
  const auto time = [](std::uint16_t live, const Chip& chip) {
    Ops ops = loop(1, Ops(live, op(Opcode::duplicate)));
    for (std::uint16_t i = 1; i <= 50; ++i) {
      const Ops body = loop(1, Ops(live, op(Opcode::add, i * live)));
      ops.insert(ops.end(), body.begin(), body.end());
    }
    return cycles(ops, chip);
  };
  const Chip roomy = engine().replace({{"vf.registers", 200}, {"vf.physical_registers", 300}});
  EXPECT_EQ(time(24, engine()), time(24, roomy));
  // The 88 or so that do not fit are loaded again, one a cycle, while the ports need only 60.
  EXPECT_NEAR(time(120, roomy) / 50, 60, 3);
  EXPECT_NEAR(time(120, engine()) / 50, 88, 6);
}

TEST(VectorFunction, EachInnerLoopCostsItsSetUp) {
  Ops row = loop(4, {op(Opcode::add)});
  row.back().ends_loop = true;
  row.push_back(op(Opcode::max));
  Ops rows;
  for (int i = 0; i < 100; ++i) rows.insert(rows.end(), row.begin(), row.end());
  const auto time = [&](int cost) {
    return cycles(rows, engine().replace({{"vf.loop_cycles", cost}}));
  };
  EXPECT_EQ(time(15) - time(5), 100 * 10);
}

TEST(VectorFunction, AMemoryBasedCallCostsWhatItsFunctionWould) {
  const Ops body = {op(Opcode::load), at(Opcode::load, 8), op(Opcode::add, 1, 2),
                    at(Opcode::store, 0, 1)};
  EXPECT_EQ(ns_of(engine(), {add(32)}), cycles(loop(32, body)));
}

TEST(VectorFunction, NeighbouringCallsFuseUnlessSomethingStandsBetween) {
  const auto call = [](Site site, std::uint32_t from, std::uint32_t to) {
    VectorOp relu{.opcode = Opcode::relu, .count_form = true, .repeats = 100};
    relu.result = vectors_at(to);
    relu.sources[0] = vectors_at(from);
    return Instruction{"test", site, Pipe::vector, relu};
  };
  const Chip chip = engine().replace({{"scalar.count_form_cycles", 0}});
  const Instruction first = call(Site::here(), 0, 0x10000);
  const Instruction second = call(Site::here(), 0x10000, 0x20000);
  const double apart = ns_of(chip, {first}) + ns_of(chip, {second});
  const Ops fused = {op(Opcode::mask_update), op(Opcode::load),       op(Opcode::relu, 1, 2),
                     op(Opcode::store, 1),    op(Opcode::relu, 2, 4), op(Opcode::store, 1)};
  EXPECT_EQ(ns_of(chip, {first, second}), cycles(loop(100, fused)));
  EXPECT_LT(ns_of(chip, {first, second}), apart);
  EXPECT_EQ(ns_of(chip, {first, on(Pipe::vector, Barrier{}), second}), apart);
  EXPECT_EQ(ns_of(chip.replace({{"vf.fusion", 0}}), {first, second}), apart);
  const Instruction elsewhere = call(Site::here("other.h", first.site.line), 0x10000, 0x20000);
  EXPECT_EQ(ns_of(chip, {first, elsewhere}), ns_of(chip, {first, second}));
  EXPECT_EQ(ns_of(chip, {first, first}), 2 * ns_of(chip, {first}));
  EXPECT_EQ(ns_of(chip, {first, call(Site::here(), 0x10200, 0x20000)}), apart);
}

TEST(VectorFunction, ReusesAScheduleOnlyForTheSameShape) {
  const Ops apart = loop(50, {op(Opcode::load), at(Opcode::load, 8)}),
            same = loop(50, {op(Opcode::load), at(Opcode::load, 0)});
  EXPECT_EQ(ns_of(engine(), {on(Pipe::vector, VectorFunction{apart}),
                             on(Pipe::vector, VectorFunction{same})}),
            cycles(apart) + cycles(same));
}

}  // namespace
}  // namespace ascsim::test
