"""Advice and the critical path in a launch that has both kinds of core."""

from functools import cache
from pathlib import Path

import ascsim
import numpy as np
import pytest
from marked_lines import marked_line

SOURCE = Path(__file__).with_name("cube_twins.asc")
BOTH = pytest.mark.parametrize("chip", ["A2", "950"])


def line_of(mark):
    return marked_line(SOURCE.read_text(), mark)


@cache
def program(chip):
    return ascsim.compile(SOURCE, chip)


def product(chip, in_l1=2, in_l0=2, steps=32, rounds=1, passes=0, **options):
    x, z = np.zeros(steps * 128 * 128, np.float16), np.zeros(128 * 128, np.float32)
    arguments = x, x.copy(), z, steps, in_l1, in_l0, rounds, passes
    return program(chip).launch("product", *arguments, **options)


def check_more_buffers(chip, in_l1, in_l0):
    slow = product(chip, in_l1, in_l0, l2="warm")
    (piece,) = (piece for piece in slow.advice() if piece.kind == "cube-starved")
    assert piece.line in (line_of("room in L1"), line_of("room in L0"))
    more = in_l1 + ("in L1" in piece.change), in_l0 + ("in L0A" in piece.change)
    real_us = slow.task_us - product(chip, *more, l2="warm").task_us
    print(
        f"{piece.kind}: of {slow.task_us:.2f} us, {piece.gain_us:.2f} predicted, {real_us:.2f} real"
    )
    assert piece.gain_us == pytest.approx(real_us, rel=1 / 3) and real_us > 0.1 * slow.task_us
    return more


@BOTH
def test_a_cube_that_waits_for_l0(chip):
    check_more_buffers(chip, 1, 1)
    assert check_more_buffers(chip, 2, 1) == (2, 2)


def test_a_cube_that_waits_for_l1():
    assert check_more_buffers("A2", 1, 2) == (2, 2)


@BOTH
def test_the_critical_path_crosses_between_the_kinds_of_core(chip):
    """The two kinds take turns, so all of the vector work is on the path, and the cube's too."""
    report = product(chip, steps=8, rounds=40, passes=60)
    rows = report.profile().set_index("line")
    exponential = rows.loc[line_of("exponential")]
    assert exponential["critical_us"] == pytest.approx(exponential["vector_us"], rel=0.05)
    assert rows["critical_us"][: line_of("multiply")].sum() > report.cube_pipe_us["mac"]
    assert rows["critical_us"].sum() == pytest.approx(report.task_us)
    assert report.bottleneck == "vector"
    assert product(chip, steps=32, rounds=4, passes=1).bottleneck in ("cube_mte2", "mte1", "mac")
    assert "\n  cube_mte2 " in report.explain() and "1 of 24 cube cores" in product("A2").explain()


@pytest.mark.slow
def test_a_long_run_is_cut_where_no_core_waits_for_ever():
    """The cube cores fill their share of the recording long before the vector cores do."""
    options = {"steps": 8, "rounds": 60, "blocks": 24, "checks": False, "values": False}
    slow, fast = (product("A2", 2, in_l0, **options) for in_l0 in (1, 2))
    (piece,) = (piece for piece in slow.advice() if piece.kind == "cube-starved")
    assert slow.instructions > 24 * 2**19 / 72
    assert piece.gain_us == pytest.approx(slow.task_us - fast.task_us, rel=1 / 3)
