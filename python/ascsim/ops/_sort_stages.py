"""The bitonic network, one stage at a time."""

import math
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ascsim._chip import ChipLike
from ascsim._launch.chips import chip_for_build
from ascsim._launch.options import OpKeywords
from ascsim._reports.report import Report
from ascsim.ops._call import HostCall, run
from ascsim.ops._inputs import flag, tiling
from ascsim.ops._sort import ALGORITHMS, SOURCE, as_rows, check_choice, defines_for, empty_results


@dataclass(frozen=True, eq=False, kw_only=True)
class SortStage:
    """The rows after a stage, padded to a power of two. Padding has the index -1."""

    __module__ = "ascsim.ops"

    size: int  # of the groups that the stage's phase sorts
    stride: int  # element i was compared with i XOR stride
    values: NDArray[Any]
    indices: NDArray[np.int32]
    cycles: int | None  # of this stage run alone, on the slowest core; None with timing off
    report: Report  # of the kernel that stops after this stage


def sort_stages(
    x: object,
    descending: bool = True,
    algorithm: str = "bitonic",
    chip: ChipLike | None = None,
    *,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[OpKeywords],
) -> list[SortStage]:
    """Returns the data and the time of each stage of the sorting network of `sort`.

    For each stage, it runs the kernel once up to that stage, and once with only that stage.
    `algorithm` is "bitonic" or "packed". A row must fit in a tile.
    """
    rows = as_rows(x)
    n = rows.shape[-1]
    check_choice(algorithm, "algorithm", ("bitonic", "packed"))
    phases = max(n - 1, 0).bit_length()
    device = chip_for_build(chip)

    def run_stages(first: int, end: int) -> tuple[dict[str, NDArray[Any]], Report]:
        results = empty_results(rows, 1 << phases)
        integers = {
            "rows": math.prod(rows.shape[:-1]),
            "n": n,
            "largest": flag(descending, "descending"),
            "algorithm": ALGORITHMS.index(algorithm),
            "firstStage": first,
            "endStage": end,
            **tiling(blocks=blocks, tile=tile, buffers=buffers),
        }
        defines = defines_for(rows, algorithm)
        call = HostCall(SOURCE, "SortStages", {"x": rows}, results, integers, defines)
        return results, run(call, device, launch)

    stages: list[SortStage] = []
    idle = run_stages(0, 0)[1].cycles  # to load, make keys and write
    for phase in range(1, phases + 1):
        for step in reversed(range(phase)):
            number = len(stages)
            results, report = run_stages(0, number + 1)
            indices = np.where(results["indices"] < n, results["indices"], np.int32(-1))
            # The network's work does not depend on its data, so a stage can be timed on any.
            alone = None if idle is None else run_stages(number, number + 1)[1].cycles
            cycles = None if idle is None or alone is None else alone - idle
            stages.append(
                SortStage(
                    size=1 << phase,
                    stride=1 << step,
                    values=results["values"],
                    indices=indices,
                    cycles=cycles,
                    report=report,
                )
            )
    return stages
