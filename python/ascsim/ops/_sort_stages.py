"""The bitonic network, one stage at a time."""

import math
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ascsim._chip import Chip, ChipLike
from ascsim._report import Report
from ascsim.ops._call import HostCall, LaunchKeywords, run
from ascsim.ops._inputs import flag, tiling
from ascsim.ops._sort import ALGORITHMS, SOURCE, as_rows, check_choice, defines_for, empty_results


@dataclass(frozen=True, eq=False)
class SortStage:
    """The rows after a stage, padded to a power of two. Padding has the index -1."""

    __module__ = "ascsim.ops"

    size: int  # of the groups that the stage's phase sorts
    stride: int  # element i was compared with i XOR stride
    values: NDArray[Any]
    indices: NDArray[np.int32]
    cycles: int | None  # that this stage adds to the slowest core; None with timing off
    report: Report  # of the kernel that stops after this stage


def sort_stages(
    x: object,
    descending: bool = True,
    algorithm: str = "bitonic",
    chip: ChipLike = "910B1",
    *,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[LaunchKeywords],
) -> list[SortStage]:
    """Runs the kernel of `sort` once for each stage of its network, and stops it there.

    `algorithm` is "bitonic" or "packed". A row must fit a tile.
    """
    rows = as_rows(x)
    n = rows.shape[-1]
    check_choice(algorithm, "algorithm", ("bitonic", "packed"))
    phases = max(n - 1, 0).bit_length()
    device = Chip(chip)

    def run_until(stages: int) -> tuple[dict[str, NDArray[Any]], Report]:
        results = empty_results(rows, 1 << phases)
        integers = {
            "rows": math.prod(rows.shape[:-1]),
            "n": n,
            "largest": flag(descending, "descending"),
            "algorithm": ALGORITHMS.index(algorithm),
            "stages": stages,
            **tiling(blocks=blocks, tile=tile, buffers=buffers),
        }
        defines = defines_for(rows, algorithm)
        call = HostCall(SOURCE, "SortStages", {"x": rows}, results, integers, defines)
        return results, run(call, device, launch)

    stages: list[SortStage] = []
    _, report = run_until(0)
    for phase in range(1, phases + 1):
        for step in reversed(range(phase)):
            before = report.cycles
            results, report = run_until(len(stages) + 1)
            indices = np.where(results["indices"] < n, results["indices"], np.int32(-1))
            cycles = None if before is None or report.cycles is None else report.cycles - before
            stages.append(
                SortStage(1 << phase, 1 << step, results["values"], indices, cycles, report)
            )
    return stages
