"""Runs a measured kernel on the model."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._chip import Chip
from ascsim._launch.program import Program, compile
from ascsim._reports.report import Report
from ascsim._support.pipes import named_cube_times
from ascsim._validation.rows import FOLDER, Row, Times, rows_of

_FEWER_TURNS = 4  # as the source of the per-turn rows took its slope


@cache
def _compiled(program: str, arch: str) -> Program:
    return compile(FOLDER / "kernels" / f"{program}.asc", chip=rows_of(arch)[0].chip)


def program_of(row: Row) -> Program:
    return _compiled(row.program, row.arch)


def _filled(size: int, data: str) -> NDArray[Any]:
    random = np.random.default_rng(0)
    if data == "zeros":
        return np.zeros(size, np.uint8)
    if data == "fractions":
        return random.random(size // 4, np.float32)
    return random.integers({"bits": 256, "flags": 2}[data], size=size, dtype=np.uint8)


def simulate(
    row: Row,
    fitted: Mapping[str, float] | None = None,
    arguments: Mapping[str, int] | None = None,
    *,
    profile: bool = False,
) -> Report:
    """`fitted` gives other values to the keys that are fitted on the row's chip."""
    chip = Chip(row.chip)
    values = chip.values
    trial = {key: v for key, v in (fitted or {}).items() if values[key].evidence == "fitted"}
    numbers = list({**row.arguments, **(arguments or {})}.values())
    return program_of(row).launch(
        row.kernel,
        *(_filled(size, "zeros" if at else row.data) for at, size in enumerate(row.buffers)),
        *([np.array(numbers, np.uint32)] if row.tiling_in_gm else numbers),
        blocks=row.blocks,
        chip=chip.replace({**row.changes, **trial}),
        l2=row.l2,
        profile=profile,
        checks=False,  # some measured kernels race on purpose
        values=False,  # no time depends on the result of an Mmad
    )


def _times_in(report: Report) -> dict[str, float]:
    assert report.task_us is not None and report.core_us is not None
    cube = {"cube_core": report.cube_core_us or 0, **named_cube_times(report.cube_pipe_us)}
    return {"task": report.task_us, "core": report.core_us, **report.pipe_us, **cube}


def predict(row: Row, fitted: Mapping[str, float] | None = None) -> Times:
    """The times that the row's source measured, as the model has them."""
    report = simulate(row, fitted)
    times = _times_in(report)
    if row.per_block:
        core = report.cores[0]
        cycles = {"core": core.cycles, **core.busy_cycles}
        times = {name: value / core.blocks / report.clock_mhz for name, value in cycles.items()}
    elif row.per_turn:
        fewer = _times_in(simulate(row, fitted, {"turns": _FEWER_TURNS}))
        turns = row.arguments["turns"] - _FEWER_TURNS
        times = {metric: (times[metric] - fewer[metric]) / turns for metric in times}
    elif row.scale > 1:
        # The time grows along a straight line, which a run of half the size fixes.
        name, size = next(iter(row.arguments.items()))
        half = _times_in(simulate(row, fitted, {name: size // 2}))
        times = {m: us + 2 * (row.scale - 1) * (us - half[m]) for m, us in times.items()}
    return {metric: times[metric] for metric in row.measured_us}
