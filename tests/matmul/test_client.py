"""The Matmul API with vector cores as clients, and their cube core as the server."""

from pathlib import Path

import ascsim
import numpy as np
import pytest
from matmul.matmul_support import BOTH_CHIPS, product, run_clean, tiling, whole_numbers

SYNC, ASYNC, FORGETS, NEVER_ASKED, BY_BLOCKS = range(5)
BOTH_MODES = pytest.mark.parametrize("timing", [True, False])


@BOTH_CHIPS
def program(request):
    return ascsim.compile(Path(__file__).with_name("client.asc"), chip=request.param)


def whole_product(program, m):
    a, b = whole_numbers(m, (m, 70), (70, 72))
    plan = tiling(program, (m, 72, 70), (16, 48, 32), single=(24, 72, 70))
    return a, b, np.zeros((m, 72), np.float32), plan


@BOTH_MODES
@pytest.mark.parametrize("waiting", [SYNC, ASYNC, BY_BLOCKS])
@pytest.mark.parametrize(("m", "blocks"), [(60, 2), (1900, 40)])  # the second has too few cores
def test_a_result_in_gm_is_ready_after_the_wait(program, m, blocks, waiting, timing):
    a, b, c, plan = whole_product(program, m)
    run_clean(program, "whole", a, b, c, plan, waiting, blocks=blocks, timing=timing)
    assert np.array_equal(c, 2 * product(a, b))


@pytest.mark.parametrize(
    ("waiting", "kind"), [(FORGETS, "race"), (NEVER_ASKED, "invalid-argument")]
)
def test_a_missing_wait_is_found(program, waiting, kind):
    report = program.launch("whole", *whole_product(program, 48), waiting, raise_on_error=False)
    assert kind in {finding.kind for finding in report.errors}
    assert "IterateAll" in str(report.errors[0]) or "Fixpipe" in str(report.errors[0])


@BOTH_MODES
@pytest.mark.parametrize("sync", [True, False])
@pytest.mark.parametrize("base", [(16, 32, 32), (32, 96, 32)])
def test_blocks_go_through_ub(program, base, sync, timing):
    m, n, k = 30 * 64, 96, 50
    a, b, bias = whole_numbers(1, (m, k), (k, n), n)
    c = np.zeros((m, n), np.float32)
    plan = tiling(program, (m, n, k), base, single=(32, n, k), isBias=1)
    arguments = a, b, bias.astype(np.float32), c, ascsim.workspace(c.nbytes), plan, sync
    run_clean(program, "relu", *arguments, blocks=30, timing=timing)
    assert np.array_equal(c, np.maximum(product(a, b) + bias, 0))


@pytest.mark.parametrize("by_blocks", [False, True])
def test_one_object_takes_the_others_result_from_ub(program, by_blocks):
    a, b = whole_numbers(2, (8 * 20, 40), (40, 40))
    c = np.zeros(a.shape, np.float32)
    plan = tiling(program, (20, 40, 40), (16, 32, 32))
    run_clean(program, "chained", a, b, c, plan, by_blocks, blocks=2)
    assert np.array_equal(c, product(product(a, b), b))


@BOTH_MODES
def test_each_client_keeps_its_own_partial_sums(program, timing):
    a, b = whole_numbers(3, (4 * 32, 120), (120, 48))
    c = np.zeros((4 * 32, 48), np.float32)
    plan = tiling(program, (4 * 32, 48, 120), (32, 48, 32), single=(32, 48, 40))
    run_clean(program, "partial_sums", a, b, c, plan, blocks=2, timing=timing)
    assert np.array_equal(c, product(a, b))


@pytest.mark.parametrize("at_once", [False, True])
def test_batches_of_interleaved_heads(program, at_once):
    batches, rows, heads, depth = 3, 20, 4, 24
    q, k = whole_numbers(4, *[(batches, rows, heads, depth)] * 2)
    c = np.zeros((batches, heads, rows, rows), np.float32)
    axes = {"B": batches, "S": rows, "N": heads, "G": 1, "D": depth}
    layouts = {f"{side}LayoutInfo{axis}": size for side in "AB" for axis, size in axes.items()}
    plan = tiling(program, (rows, rows, depth), (32, 32, 32), **layouts)
    run_clean(program, "heads", q, k, c, plan, at_once)
    assert np.array_equal(c, product(q.transpose(0, 2, 1, 3), k.transpose(0, 2, 3, 1)))


def test_a_client_that_never_registers_hangs_the_server(program):
    plan = tiling(program, (16, 16, 16), (16, 16, 16))
    with pytest.raises(
        ascsim.KernelError, match="for its vector cores to send a message or to end"
    ):
        program.launch("leaves_early", plan)


def test_a_kernel_without_a_cube_core_cannot_multiply(program):
    plan = tiling(program, (16, 16, 16), (16, 16, 16))
    with pytest.raises(ascsim.KernelError, match="IterateAll needs a cube core"):
        program.launch("vector_only", None, plan)
