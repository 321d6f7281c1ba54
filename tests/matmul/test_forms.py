"""The less common formats, positions and options of the Matmul API."""

from pathlib import Path

import ascsim
import numpy as np
import pytest
from matmul.matmul_support import BOTH_CHIPS, product, run_clean, tiling, whole_numbers

pytestmark = pytest.mark.slow


@BOTH_CHIPS
def program(request):
    return ascsim.compile(Path(__file__).with_name("forms.asc"), chip=request.param)


def test_column_major_factors_and_aligned_rows(program):
    a, b = whole_numbers(0, (37, 50), (50, 43))
    c = np.zeros((37, 48), np.float32)
    plan = tiling(program, (37, 43, 50), (32, 32, 32))
    run_clean(program, "column_major", a.T.copy(), b.T.copy(), c, plan)
    assert np.array_equal(c[:, :43], product(a, b))


def test_split_channels_and_relu(program):
    a, b = whole_numbers(1, (48, 50), (50, 56))
    c = np.zeros((7, 48, 8), np.float32)
    run_clean(program, "channel_split", a, b, c, tiling(program, (48, 56, 50), (32, 32, 32)))
    assert np.array_equal(c.transpose(1, 0, 2).reshape(48, 56), np.maximum(product(a, b), 0))


@pytest.mark.parametrize(("kernel", "times"), [("own_l0c", 2), ("full_l1", 1)])
def test_a_kernel_that_plans_the_memories_itself(program, kernel, times):
    a, b = whole_numbers(2, (32, 64), (64, 48))
    c = np.zeros((32, 48), np.float32)
    run_clean(program, kernel, a, b, c, tiling(program, (32, 48, 64), (32, 48, 32)))
    assert np.array_equal(c, times * product(a, b))


@pytest.mark.parametrize("base", [(16, 32, 32), (32, 48, 32)])
def test_inputs_from_ub_and_a_result_to_two_places(program, base):
    a, b, bias = whole_numbers(3, (20, 50), (50, 40), 40)
    results = np.zeros((2, 20, 40), np.float32)
    plan = tiling(program, (20, 40, 50), base, isBias=1)
    run_clean(program, "from_ub", a, b, bias.astype(np.float32), *results, plan)
    assert np.array_equal(results, [product(a, b) + bias] * 2)


@pytest.mark.parametrize("at_once", [False, True])
def test_batches_go_to_ub(program, at_once):
    rows, batches, heads, depth = 24, 3, 2, 20
    q, k = whole_numbers(4, *[(rows, batches, heads, depth)] * 2)
    c = np.zeros((batches, heads, rows, rows), np.float32)
    axes = {"B": batches, "S": rows, "N": heads, "G": 1, "D": depth}
    layouts = {f"{side}LayoutInfo{axis}": size for side in "AB" for axis, size in axes.items()}
    plan = tiling(program, (rows, rows, depth), (16, 32, 32), **layouts)
    workspace = ascsim.workspace(c.nbytes) if at_once else None
    run_clean(program, "sequence_first", q, k, c, workspace, plan)
    assert np.array_equal(c, product(q.transpose(1, 2, 0, 3), k.transpose(1, 2, 3, 0)))
