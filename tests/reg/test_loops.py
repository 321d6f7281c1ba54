"""Loops of loads and stores, which the runtime takes in bulk, against a step-by-step model."""

import itertools

import numpy as np
import pytest

VECTORS = 64
# Each of three statements loads or stores a register of its own, at start + stride * i blocks.
KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
struct Plan { int32_t stores[3], start[3], stride[3], barrier[3], trips, count; };
#define STATEMENT(k) \\
  if (plan.barrier[k]) Reg::LocalMemBar<Reg::MemType::VEC_ALL, Reg::MemType::VEC_ALL>(); \\
  at = ub + 8 * (plan.start[k] + plan.stride[k] * i); \\
  if (plan.stores[k]) Reg::Adds(r[k], r[(k + 2) % 3], 1, all); \\
  if (plan.stores[k]) Reg::StoreAlign(at, r[k], mask); \\
  else Reg::LoadAlign(r[k], at);
__global__ __vector__ void k(__gm__ int32_t* data, Plan plan) {
  InitSocState();
  GlobalTensor<int32_t> gm;
  gm.SetGlobalBuffer(data);
  LocalTensor<int32_t> x(TPosition::VECCALC, 0, 4096);
  DataCopy(x, gm, 4096);
  PipeBarrier<PIPE_ALL>();
  auto* ub = (__ubuf__ int32_t*)x.GetPhyAddr();
  uint32_t count = plan.count;
  __VEC_SCOPE__ {
    Reg::RegTensor<int32_t> r[3];
    Reg::MaskReg all = Reg::CreateMask<int32_t>();
    for (auto& one : r) Reg::Duplicate(one, 0);
    for (uint16_t i = 0; i < plan.trips; ++i) {
      Reg::MaskReg mask = Reg::UpdateMask<int32_t>(count);
      __ubuf__ int32_t* at;
      STATEMENT(0)
      STATEMENT(1)
      STATEMENT(2)
    }
  }
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, x, 4096);
}
"""


def random_plan(random):
    trips = int(random.integers(1, 13))
    return {
        "stores": random.integers(0, 2, 3).tolist(),
        "start": (200 + 4 * random.integers(-25, 25, 3)).tolist(),
        "stride": random.choice([8, 8, 8, 16, 0, -8, 3], 3).tolist(),
        "barrier": (random.random(3) < 0.1).astype(int).tolist(),
        "trips": trips,
        "count": int(random.integers(48 * trips, 80 * trips)),
    }


def follow(plan, data):
    """Changes `data`, and says whether a race must be found, and whether one may be. An access
    races if it follows another register's unbarred store, or if it is a store that covers the start
    of another's last load without needing it. A load's later lanes must do so only if used."""
    registers = np.zeros((3, 64), np.int32)
    unbarred = np.zeros((3, len(data)), bool)
    needs = [set(), set(), set()]  # the loads behind each register
    last_loads = {}
    races = tail_races = False
    spoilt, spoilt_lanes = np.zeros(len(data), bool), np.zeros((3, 64), bool)
    for i, k in itertools.product(range(plan["trips"]), range(3)):
        if plan["barrier"][k]:
            unbarred[:] = False
            last_loads.clear()
        lanes = np.clip(plan["count"] - 64 * i, 0, 64) if plan["stores"][k] else 64
        at = 8 * (plan["start"][k] + plan["stride"][k] * i) + np.arange(lanes)
        unordered = np.delete(unbarred[:, at], k, 0).any(0)
        tail_races |= unordered.any()
        races |= unordered.any() if plan["stores"][k] else unordered[0]
        spoilt_lanes[k] = spoilt_lanes[k - 1] if plan["stores"][k] else unordered | spoilt[at]
        if plan["stores"][k]:
            spoilt[at] = spoilt_lanes[k, :lanes]
            registers[k] = registers[k - 1] + 1
            needs[k] = needs[k - 1]
            races |= any(
                start in at and load not in needs[k] for start, load in last_loads.values()
            )
            data[at], unbarred[k, at] = registers[k, :lanes], True
        else:
            registers[k], needs[k], last_loads[k] = data[at], {(i, k)}, (at[0], (i, k))
    return races or spoilt.any(), races or tail_races


@pytest.fixture(scope="module")
def launch(compile_text):
    program = compile_text(KERNEL, "950")
    return lambda data, plan, **keywords: program.launch(
        "k", data, program.struct("Plan")(**plan), raise_on_error=False, **keywords
    )


def test_random_loops_have_the_models_values_and_races(launch):
    random = np.random.default_rng(0)
    racy = 0
    for _ in range(400):
        plan = random_plan(random)
        data = random.integers(0, 1000, 64 * VECTORS, np.int32)
        expected = data.copy()
        races, may_race = follow(plan, expected)
        kinds = {finding.kind for finding in launch(data, plan).findings}
        assert kinds <= {"race"} and races <= bool(kinds) <= may_race, plan
        assert np.array_equal(data, expected), plan
        racy += races
    assert 100 < racy < 300


def test_time_does_not_depend_on_checks_or_on_shortcuts(launch):
    random = np.random.default_rng(1)
    data = np.zeros(64 * VECTORS, np.int32)
    for _ in range(30):
        plan = random_plan(random)
        ways = [{}, {"checks": False}, {"watch": (data, 0)}]  # a watch takes no shortcut
        assert len({launch(data, plan, **way).cycles for way in ways}) == 1, plan


def test_a_function_longer_than_one_record_loses_nothing(launch):
    plan = {"stores": [1, 1, 1], "start": [0, 8, 16], "trips": 20000, "count": 2**30}
    data = np.zeros(64 * VECTORS, np.int32)
    report = launch(data, plan)
    assert not report.findings
    assert np.array_equal(data[:192], np.repeat([59998, 59999, 60000], 64))
    assert report.instructions > 7 * 20000
