"""launch(watch=(array, index)) gives the instructions and the values behind one element."""

import pickle

import numpy as np
import pytest
from check.twins import INPUT, PAGE, Suite, Twins

BODIES = {
    "reduce": """
        ReduceSum(b, a[64], b[64], 16);
        Muls(b, b, 0.5f, 1);
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(y, b, {1, 4, 0, 0, 0});""",
    "gather": """
        LocalTensor<uint32_t> offsets = b[64].ReinterpretCast<uint32_t>();
        for (int i = 0; i < 8; ++i) offsets.SetValue(i, 40 * i);
        Gather(b, a, offsets, 0, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, b, 8);""",
    "blocks": """// blocks=3
        Adds(b, a, float(block), 8);
        PipeBarrier<PIPE_ALL>();
        SetAtomicAdd<float>();
        DataCopy(y, b, 8);
        SetAtomicNone();""",
    "registers": """// chip="950"
        auto* from = (__ubuf__ float*)a.GetPhyAddr();
        auto* to = (__ubuf__ float*)b.GetPhyAddr();
        __VEC_SCOPE__ {
          Reg::RegTensor<float> row, top;
          Reg::MaskReg all = Reg::CreateMask<float>();
          for (uint16_t i = 0; i < 2; ++i) {
            Reg::LoadAlign(row, from + 64 * i);
            Reg::Muls(row, row, 2.0f, all);
            Reg::StoreAlign(to + 64 * i, row, all);
          }
          Reg::ReduceMax(top, row, all);
          Reg::StoreAlign(to + 128, top, all);
        }
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, b, 136);""",
    "raw": "((__gm__ float*)out)[3] = 2.5f;",
    "scalars": """
        y.SetValue(0, a.GetValue(7));
        y.SetValue(1, 10 * a.GetValue(2) + x.GetValue(300));
        y.SetValue(2, -1.0f);
        const float scale = 1 / a.GetValue(4);
        Muls(b, a, scale, 8);
        Muls(b[8], a[8], scale, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y[16], b, 16);
        y(64) = a(9) + 1;
        Duplicate(b[64], a.GetValue(11), 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y[128], b[64], 8);
        float sum = 0;
        for (int i = 0; i < 300; ++i) sum += x.GetValue(i);
        y.SetValue(3, sum);""",
    "heavy": """
        TBuf<> wide;
        pipe.InitBuffer(wide, 65536);
        LocalTensor<float> sum = wide.Get<float>();
        Duplicate(sum, 0.0f, 16384);
        for (int i = 0; i < 4000; ++i) Adds(sum, sum, 1.0f, 16384);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, sum, 8);""",
    "long": """
        for (int i = 0; i < 50000; ++i) Adds(a, a, 1.0f, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, a, 8);""",
}
BODIES["page"], SHOWN = (
    PAGE.split("## Tracing a value")[1].split(f"```{language}\n")[1].split("\n```")[0]
    for language in ("cpp", "text")
)
KERNELS = {
    name: Twins(name, "", "\n".join(f" {line.strip()}" for line in body.strip().splitlines()))
    for name, body in BODIES.items()
}


@pytest.fixture(scope="module")
def suite(compile_text):
    return Suite(KERNELS.values(), compile_text)


@pytest.fixture(scope="module")
def watch(suite):
    def run(name, index, **keywords):
        output = np.zeros_like(INPUT)
        report, _, text = suite.run(KERNELS[name], True, output, watch=(output, index), **keywords)
        assert text == ""
        return report.watch

    return run


def values_of(step):
    return {source.role: list(source.values) for source in step.sources}


def test_the_page_shows_a_real_history(suite, watch):
    history = watch("page", 5)
    assert suite.renumber(KERNELS["page"], True, str(history)) == SHOWN
    assert history.steps[-1].result.values == 3 * INPUT[5] + INPUT[69]
    assert history == watch("page", (5,), timing=False) == pickle.loads(pickle.dumps(history))


def test_a_reduction_lists_all_its_lanes(watch):
    load, total, scale, store = watch("reduce", 0).steps
    assert load.sources[0].buffer == "argument 'in'"
    assert load.sources[0].indices == list(range(64, 80))
    assert values_of(total) == {"src": list(INPUT[64:80])}
    assert values_of(scale) == {"src": [INPUT[64:80].sum()], "scalar": [0.5]}
    assert store.result.values == INPUT[64:80].sum() / 2


def test_a_gather_lists_its_index(watch):
    load, index, gather, _ = watch("gather", 3).steps
    assert (index.call, index.result.values) == ("SetValue", 120)
    assert sorted(values_of(gather).values()) == [[30], [120]]
    assert load.sources[0].indices == [30]


def test_an_atomic_sum_lists_every_block(watch):
    history = watch("blocks", 2)
    adds = {step.block: step.result.values[0] for step in history.steps if step.call == "Adds"}
    assert adds == {0: 2, 1: 3, 2: 4}
    assert history.steps[-1].result.values == 9


def test_a_value_is_followed_through_registers(watch):
    _, load, scale, store, _ = watch("registers", 5).steps
    assert (load.sources[0].indices, load.result.indices) == ([5], [5])
    assert values_of(scale) == {"srcReg": [5], "scalar": [2]}
    assert (store.call, store.result.values) == ("Reg::StoreAlign", 10)

    _, _, _, reduce, _, _ = watch("registers", 128).steps
    assert values_of(reduce) == {"srcReg": list(2 * INPUT[64:128])}


def test_a_value_is_followed_through_the_scalar_unit(watch):
    load, read, store = watch("scalars", 0).steps
    assert (load.sources[0].indices, read.call, store.call) == ([7], "GetValue", "SetValue")
    assert str(read).splitlines()[0].endswith("GetValue (block 0) gives 7.0")
    assert values_of(store) == {"copied from": [7]}

    *_, in_ub, in_gm, store = watch("scalars", 1).steps
    assert (in_ub.sources[0].indices, in_gm.sources[0].indices) == ([2], [300])
    assert values_of(store) == {"perhaps from": [2, 300]}
    assert [step.sources for step in watch("scalars", 2).steps] == [[]]
    assert watch("scalars", 64).steps[0].sources[0].indices == [9]
    assert watch("scalars", 130).steps[0].sources[0].indices == [11]
    assert not watch("scalars", 3).complete


@pytest.mark.parametrize("lane", [3, 11])
def test_a_scalar_operand_is_followed_to_what_was_read(watch, lane):
    _, read, scale, _ = watch("scalars", 16 + lane).steps
    assert read.sources[0].indices == [4]
    assert values_of(scale) == {"src": [lane], "scalar": [0.25], "perhaps from": [4]}


def test_a_raw_store_has_its_line(suite, watch):
    text = suite.renumber(KERNELS["raw"], True, str(watch("raw", 3)))
    assert text.startswith("kernel.asc:1: ")
    assert text.endswith("argument 'out'[3] = 2.5")
    assert watch("raw", 4).steps == []


def test_a_long_history_keeps_its_end(watch):
    history = watch("long", -999)
    assert not history.complete
    assert [step.result.values[0] for step in history.steps[-3:]] == [50000, 50001, 50001]


def test_a_history_over_the_memory_budget_keeps_its_end(watch):
    history = watch("heavy", 0, timing=False)
    assert not history.complete
    assert len(history.steps) < 1000
    assert [step.result.values[0] for step in history.steps[-3:]] == [3999, 4000, 4000]


def test_bad_requests_are_refused(suite):
    output = np.zeros_like(INPUT)
    for watch, keywords, error, words in [
        (output, {}, TypeError, "pair"),
        ((output, 1.5), {}, TypeError, "integers"),
        ((output, 1000), {}, ValueError, "not an element"),
        ((output, (0, 0)), {}, ValueError, "not an element"),
        ((output.copy(), 0), {}, ValueError, "not part of any argument"),
        ((output, 0), {"checks": False}, ValueError, "needs checks"),
    ]:
        with pytest.raises(error, match=words):
            suite.run(KERNELS["raw"], True, output, watch=watch, **keywords)
