"""Queues at the cube's positions, and the 950's direct paths between the kinds of core."""

from functools import cache
from pathlib import Path

import ascsim
import numpy as np
import pytest
from cube.rig import A2, A5, CHIPS, product, small_integers


@cache
def program(chip):
    return ascsim.compile(Path(__file__).with_name("pipelines.asc"), chip=chip)


def multiply(chip, kernel, **options):
    x, y = small_integers("half", 96, 128), small_integers("half", 64, 128)
    bias, z = np.arange(64, dtype=np.float32), np.zeros((96, 64), np.float32)
    report = program(chip).launch(
        kernel, x, y, bias, z, 96, 64, 128, blocks=2, raise_on_error=False, **options
    )
    return report.findings, z, product(x, y) + bias


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("kernel", ["on_cubes", "unguarded"])
@pytest.mark.parametrize("timing", [True, False])
def test_queues_order_all_of_the_cubes_pipes(chip, kernel, timing):
    findings, z, expected = multiply(chip, kernel, timing=timing)
    assert not findings, findings[0]
    np.testing.assert_array_equal(z, expected)


def test_a_buffer_in_l1_that_is_freed_too_soon():
    findings, _, _ = multiply(A2, "frees_too_soon")
    assert {"use-after-free", "race"} == {finding.kind for finding in findings}


def test_cube_calls_do_nothing_without_a_cube_core():
    findings, z, _ = multiply(A2, "on_vectors")
    assert {(finding.kind, finding.severity) for finding in findings} == {("kernel-type", "error")}
    assert any("Mmad needs a cube core" in str(finding) for finding in findings)
    assert not z.any()


def round_trip(split, fault=0, **options):
    x, y = small_integers("half", 32, 32), small_integers("half", 32, 32, seed=1)
    w, z = np.zeros((2, 32, 16), np.float16), np.zeros(1024, np.float32)
    report = program(A5).launch(
        "round_trip", x, y, w, z, split, fault, blocks=1, raise_on_error=False, **options
    )
    return report.findings, np.hstack(w) == y, z, product(x, y)


@pytest.mark.parametrize("timing", [True, False])
@pytest.mark.parametrize("split", [0, 1, 2])
def test_the_950_passes_data_between_ub_l1_and_l0c(split, timing):
    findings, echoed, z, expected = round_trip(split, timing=timing)
    assert not findings, findings[0]
    assert echoed.all()
    halves = np.hsplit(expected, 2) if split == 2 else np.vsplit(expected, 2)
    np.testing.assert_array_equal(z, np.ravel(halves))


@pytest.mark.parametrize("timing", [True, False])
@pytest.mark.parametrize(("fault", "call"), [(1, "LoadData"), (2, "Fixpipe")])
def test_a_direct_path_needs_a_cross_core_flag(fault, call, timing):
    findings, *_ = round_trip(1, fault, timing=timing)
    assert any(finding.kind == "race" and call in str(finding) for finding in findings), findings
