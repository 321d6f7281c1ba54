"""sort and topk along the last axis."""

import ctypes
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
from ascsim.ops._inputs import FLOATS, as_array, flag, integer, tiling

SOURCE = "sort/sort.asc"

# In the order of SortAlgorithm in ops/sort/sort.h.
ALGORITHMS = ("bitonic", "hybrid", "merge", "packed", "reduce", "blockwise", "auto")
_INNER = ALGORITHMS[:4]
_CANDIDATES = ("merge", "reduce")  # among which "auto" chooses


@dataclass(frozen=True, eq=False, kw_only=True)
class SortResult:
    """The sorted values of each row, their int32 positions in the row, and the algorithm used."""

    __module__ = "ascsim.ops"

    values: NDArray[Any]
    indices: NDArray[np.int32]
    report: Report
    algorithm: str  # never "auto", but what it chose


def as_rows(x: object) -> NDArray[Any]:
    array = as_array(x, "x", FLOATS)
    if array.ndim == 0:
        raise ValueError("x must have at least 1 axis, to sort along")
    return array


def check_choice(value: object, name: str, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        error = ValueError if isinstance(value, str) else TypeError
        raise error(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def defines_for(x: NDArray[Any], *sorters: str) -> dict[str, str | int]:
    """They leave out all but these sorters, so that a first call compiles quickly."""
    wanted = sum(1 << ALGORITHMS.index(sorter) for sorter in sorters)
    return {"SORT_TYPE": FLOATS[x.dtype.name], "SORT_ALGORITHMS": wanted}


def empty_results(x: NDArray[Any], length: int) -> dict[str, NDArray[Any]]:
    shape = (*x.shape[:-1], length)
    return {"values": np.empty(shape, x.dtype), "indices": np.empty(shape, np.int32)}


def topk(
    x: object,
    k: int,
    largest: bool = True,
    algorithm: str = "auto",
    chip: ChipLike | None = None,
    *,
    inner: str | None = None,
    block: int | None = None,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[OpKeywords],
) -> SortResult:
    """Finds the `k` largest or smallest values along the last axis of `x`, in sorted order.

    `algorithm` is "bitonic", "hybrid", "merge", "packed", "blockwise", "reduce" or "auto". For
    "hybrid", `block` is the length of the pieces that the hardware sorts. For "blockwise", it is
    the length of the pieces whose top k the algorithm `inner` finds. `blocks` is a number of cores,
    and `tile` is a number of elements.

    NaN comes first in either direction, and -0 equals +0. Equal values keep the order of their
    indices, except with "bitonic" and "hybrid".
    """
    rows = as_rows(x)
    n = rows.shape[-1]
    k = integer(k, "k")
    if not 0 <= k <= n:
        raise ValueError(f"k must be from 0 to n = {n}, the length of a row of x, not {k}")
    check_choice(algorithm, "algorithm", ALGORITHMS)
    if inner is not None and algorithm != "blockwise":
        raise ValueError(f"inner is only for the algorithm 'blockwise', not {algorithm!r}")
    inner = "merge" if inner is None else inner
    check_choice(inner, "inner", _INNER)

    sorter = inner if algorithm == "blockwise" else algorithm
    results = empty_results(rows, k)
    chosen = ctypes.c_int64()
    call = HostCall(
        SOURCE,
        "TopK",
        inputs={"x": rows},
        outputs=results,
        integers={
            "rows": math.prod(rows.shape[:-1]),
            "n": n,
            "k": k,
            "largest": flag(largest, "largest"),
            "algorithm": ALGORITHMS.index(algorithm),
            "inner": ALGORITHMS.index(inner),
            **tiling(block=block, blocks=blocks, tile=tile, buffers=buffers),
            "chosen": chosen,
        },
        defines=defines_for(rows, *(_CANDIDATES if sorter == "auto" else [sorter])),
        only_moves=True,
        sort_keys={"indices": "x"},
    )
    report = run(call, chip_for_build(chip), launch)
    return SortResult(
        values=results["values"],
        indices=results["indices"],
        report=report,
        algorithm=ALGORITHMS[chosen.value],
    )


def sort(
    x: object,
    descending: bool = True,
    algorithm: str = "bitonic",
    chip: ChipLike | None = None,
    *,
    inner: str | None = None,
    block: int | None = None,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[OpKeywords],
) -> SortResult:
    """Sorts along the last axis of `x`. See `topk` for the keywords."""
    rows = as_rows(x)
    return topk(
        rows,
        rows.shape[-1],
        flag(descending, "descending"),
        algorithm,
        chip,
        inner=inner,
        block=block,
        blocks=blocks,
        tile=tile,
        buffers=buffers,
        **launch,
    )
