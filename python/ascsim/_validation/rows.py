"""The measured kernels, and running them on the model."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

import ascsim

FOLDER = Path(__file__).parent

# Microseconds by metric: "task", "core" (mean over the cores) and each pipe's busy time.
Times = Mapping[str, float]
METRICS = ("task", "core", "vector", "scalar", "mte2", "mte3")


@dataclass(frozen=True, eq=False)
class Row:
    """One published run of one kernel."""

    name: str
    arch: str
    role: str  # "fit" rows may set parameters; "check" rows never do
    chip: str
    family: str  # the rows of a family are variants of one kernel
    what: str
    kernel: str  # in kernels/
    blocks: int
    buffers: list[int]  # the bytes behind each pointer parameter
    arguments: dict[str, int]  # the other parameters, in order
    measured_us: Times
    source: str
    note: str = ""
    changes: Mapping[str, float] = field(default_factory=dict)  # how the device was set up
    per_block: bool = False  # the times are those of one block on core 0
    slow: bool = False  # takes about a minute to simulate


@cache
def rows_of(arch: str) -> tuple[Row, ...]:
    table = tomllib.loads((FOLDER / f"{arch}.toml").read_text(encoding="utf-8"))
    return tuple(Row(name, arch, **fields) for name, fields in table["rows"].items())


@cache
def program_of(arch: str) -> "ascsim.Program":
    return ascsim.compile(FOLDER / "kernels" / "all.asc", chip=rows_of(arch)[0].chip)


def predict(row: Row, changes: Mapping[str, float] | None = None) -> Times:
    """Runs the row's kernel from a cold L2, on its chip with `changes`."""
    report = program_of(row.arch).launch(
        row.kernel,
        *(np.zeros(size, np.uint8) for size in row.buffers),  # no row's time depends on its data
        *row.arguments.values(),
        blocks=row.blocks,
        chip=ascsim.Chip(row.chip).replace({**row.changes, **(changes or {})}),
        profile=False,
        checks=False,  # some measured kernels race on purpose
    )
    if row.per_block:
        core = report.cores[0]
        cycles = {"core": core.cycles, **core.busy_cycles}
        return {name: value / core.blocks / report.clock_mhz for name, value in cycles.items()}
    assert report.task_us is not None and report.core_us is not None
    return {"task": report.task_us, "core": report.core_us, **report.pipe_us}
