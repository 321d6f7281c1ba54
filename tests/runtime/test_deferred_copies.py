"""The host carries out long loads and stores late, or never. No kernel may be able to tell."""

import numpy as np
import pytest

GM, UB, STEPS = 16384, 8192, 60  # the first two in int32
LOAD, STORE, ATOMIC, ADD, GET, SET, POKE_GM, POKE_UB, WAIT = range(9)
SOURCE = f"""
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void steps(__gm__ int32_t* data, const __gm__ int32_t* script, int count) {{
  GlobalTensor<int32_t> gm;
  gm.SetGlobalBuffer(data);
  LocalTensor<int32_t> ub(TPosition::VECIN, 0, {UB});
  Duplicate(ub, 0, {UB});
  for (int step = 0; step < count; ++step, script += 5) {{
    const int kind = script[0], at = script[1], other = script[2], far = script[3], n = script[4];
    PipeBarrier<PIPE_ALL>();
    if (kind == {LOAD}) DataCopy(ub[at], gm[far], DataCopyParams(2, n / 16, 1, 0));
    if (kind == {ATOMIC}) SetAtomicAdd<int32_t>();
    if (kind == {STORE} || kind == {ATOMIC}) DataCopy(gm[far], ub[at], n);
    if (kind == {ATOMIC}) SetAtomicNone();
    if (kind == {ADD}) Adds(ub[at], ub[other], 1, n);
    if (kind == {GET}) gm.SetValue(far, ub.GetValue(at));
    if (kind == {SET}) ub.SetValue(at, step);
    if (kind == {POKE_GM}) data[far] = step;
    if (kind == {POKE_UB}) ((__ubuf__ int32_t*)ub.GetPhyAddr())[at] += step;
    if (kind == {WAIT}) GetSystemCycle();
  }}
  PipeBarrier<PIPE_ALL>();
  DataCopy(gm, ub, {UB});
}}
"""
#          load store atomic add get set poke_gm poke_ub wait
WEIGHTS = np.array([30, 14, 3, 20, 5, 5, 20, 1, 2]) / 100


def random_script(random):
    for kind in random.choice(len(WEIGHTS), STEPS, p=WEIGHTS):
        n = int(random.choice([64, 512, 528, 1024, 2048]))
        at, other = 256 * random.integers((UB - n) // 256, size=2) + 8 * random.integers(2, size=2)
        if kind == ADD and abs(at - other) < n:
            other = at
        yield kind, at, other, random.integers(GM - n - 8), n


def follow(script, data):
    gm, ub = data.copy(), np.zeros(UB, np.int32)
    for step, (kind, at, other, far, n) in enumerate(script):
        if kind == LOAD:
            ub[at : at + n] = np.delete(gm[far : far + n + 8], range(n // 2, n // 2 + 8))
        elif kind in (STORE, ATOMIC):
            gm[far : far + n] = ub[at : at + n] + (gm[far : far + n] if kind == ATOMIC else 0)
        elif kind == ADD:
            ub[at : at + n] = ub[other : other + n] + 1
        elif kind in (GET, POKE_GM):
            gm[far] = ub[at] if kind == GET else step
        elif kind in (SET, POKE_UB):
            ub[at] = step + (ub[at] if kind == POKE_UB else 0)
    gm[:UB] = ub
    return gm


@pytest.mark.parametrize("options", [{}, {"checks": False, "timing": False}])
def test_random_loads_stores_and_arithmetic_act_in_program_order(compile_text, options):
    program, random = compile_text(SOURCE), np.random.default_rng(0)
    whole = np.zeros(1 << 22, np.int32)  # only stores to a buffer this large are deferred
    for _ in range(100):
        script = np.array(list(random_script(random)), np.int32)
        whole[:GM] = random.integers(1 << 16, size=GM)
        expected = follow(script, whole[:GM])
        program.launch("steps", whole, script, STEPS, raise_on_error=False, **options)
        np.testing.assert_array_equal(whole[:GM], expected)


def test_a_tile_keeps_its_values_when_another_block_overwrites_their_source(compile_text):
    program = compile_text("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void swap_halves(__gm__ int32_t* data) {
          GlobalTensor<int32_t> gm;
          gm.SetGlobalBuffer(data);
          LocalTensor<int32_t> ub(TPosition::VECIN, 0, 4096);
          DataCopy(ub, gm[4096 * GetBlockIdx()], 4096);
          PipeBarrier<PIPE_ALL>();
          SyncAll();
          DataCopy(gm[4096 * (1 - GetBlockIdx())], ub, 4096);
        }""")
    data = np.arange(8192, dtype=np.int32)
    program.launch("swap_halves", data, blocks=2)
    np.testing.assert_array_equal(data, np.roll(np.arange(8192), 4096))


@pytest.mark.parametrize("options", [{}, {"l2": "warm"}, {"timing": False}])
def test_rows_that_pass_through_twice_arrive_on_every_thread(compile_text, options):
    program = compile_text("""
        #include "kernel_operator.h"
        using namespace AscendC;
        constexpr int kRow = 512, kRows = 8192;
        __aicore__ void reverse(__gm__ int32_t* to, __gm__ int32_t* from) {
          GlobalTensor<int32_t> source, target;
          source.SetGlobalBuffer(from), target.SetGlobalBuffer(to);
          LocalTensor<int32_t> ub(TPosition::VECIN, 0, kRow);
          for (int row = GetBlockIdx(); row < kRows; row += GetBlockNum()) {
            DataCopy(ub, source[(kRows - 1 - row) * kRow], kRow);
            PipeBarrier<PIPE_ALL>();
            DataCopy(target[row * kRow], ub, kRow);
            PipeBarrier<PIPE_ALL>();
          }
          SyncAll();
        }
        __global__ __vector__ void rotate(__gm__ int32_t* a, __gm__ int32_t* b, __gm__ int32_t* c) {
          reverse(b, a), reverse(a, c), reverse(c, b);
        }""")
    first, second = np.random.default_rng(1).integers(1 << 30, size=(2, 8192, 512), dtype=np.int32)
    a, b, c = first.copy(), np.zeros_like(first), second.copy()
    program.launch("rotate", a, b, c, blocks=16, **options)
    assert np.array_equal(b, first[::-1])
    assert np.array_equal(a, second[::-1])
    assert np.array_equal(c, first)
