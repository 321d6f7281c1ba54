"""The measured kernels. measurements/<suite>/ has a file for each family of them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ascsim._toolchain.target import ARCHITECTURES

FOLDER = Path(__file__).parent

# Each suite is fitted and scored by itself. The cube's take the others' values as given.
_CUBE = "-cube"
SUITES = (*ARCHITECTURES, *(arch + _CUBE for arch in ARCHITECTURES))

# Microseconds by metric: "task", "core" and "cube_core" (means over the cores of each kind), and
# each pipe's busy time.
Times = Mapping[str, float]


def arch_of(suite: str) -> str:
    return suite.removesuffix(_CUBE)


def is_cube(suite: str) -> bool:
    return suite.endswith(_CUBE)


@dataclass(frozen=True, eq=False)
class Row:
    """One published run of one kernel. A field at the top of a file holds for all of its rows."""

    name: str
    suite: str
    # "fit" rows set parameters and "check" rows never do. A "hint" is incomplete or second-hand,
    # so it counts in no score, and sets only the keys in `fixes`, which nothing else shows.
    role: str
    family: str  # its rows are near relatives, which are left out of a fit together
    what: str
    chip: str
    kernel: str  # in kernels/
    blocks: int
    buffers: list[int]  # the bytes behind each pointer parameter
    arguments: dict[str, int]  # the other parameters, in order
    measured_us: Times
    source: str
    program: str = "all"  # the file in kernels/ that includes the kernel
    note: str = ""
    problem: str = ""  # rows of a family with the same problem are variants, and have an order
    changes: Mapping[str, float] = field(default_factory=dict)  # how the device was set up
    l2: str = "cold"
    data: str = "zeros"  # in the first buffer: or random "bits", "flags" or "fractions"
    tiling_in_gm: bool = False  # the arguments go to the kernel as one array of uint32
    scale: int = 1  # on the device, the first argument was this many times as large
    per_block: bool = False  # the times are those of one block on core 0
    per_turn: bool = False  # the time is that of one turn of a loop, whose count is `turns`
    fits_copies: bool = False  # memory was not saturated, so MTE2 and MTE3 times are repeatable
    fixes: Sequence[str] = ()
    # Smaller arguments that leave the kernel limited by the same things. The fit uses them to
    # find how much a large row's time changes with the chip's values.
    sample: Mapping[str, int] = field(default_factory=dict)
    slow: bool = False  # it takes seconds to simulate

    @property
    def arch(self) -> str:
        return arch_of(self.suite)

    def sampled(self) -> "Row":
        return replace(self, arguments={**self.arguments, **self.sample}) if self.sample else self

    @property
    def whole(self) -> str | None:
        """The metric that stands for the task's time, which not every source gives."""
        return next((metric for metric in ("task", "core") if metric in self.measured_us), None)


@cache
def rows_of(suite: str) -> tuple[Row, ...]:
    rows = []
    for path in sorted((FOLDER / "measurements" / suite).glob("*.toml")):
        shared = tomllib.loads(path.read_text(encoding="utf-8"))
        del shared["format"]
        own = shared.pop("rows")
        rows += [Row(name, suite, **(shared | fields)) for name, fields in own.items()]
    return tuple(rows)


def all_rows() -> list[Row]:
    return [row for suite in SUITES for row in rows_of(suite)]
