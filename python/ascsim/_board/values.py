"""Compares a board's outputs with the simulator's."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._board.bundle import Output
from ascsim._support.dtypes import numpy_dtype

_SHOWN = 5


@dataclass(frozen=True)
class Tolerance:
    """A computed float agrees if it is within `ulp`, or within atol + rtol * |simulated|."""

    ulp: float | None = None
    rtol: float = 0
    atol: float = 0


@dataclass(frozen=True, kw_only=True)
class Mismatch:
    """An element whose value on the board differs from the simulated value."""

    __module__ = "ascsim"

    position: tuple[int, ...]
    simulated: float
    device: float


@dataclass(frozen=True, kw_only=True)
class ValueComparison:
    """One output beside the board's."""

    __module__ = "ascsim"

    name: str
    rule: str  # in words
    count: int
    mismatches: int
    first_mismatches: list[Mismatch]
    worst_ulp: int | None  # for floats, among the pairs of numbers


def load(output: Output, *folders: Path) -> NDArray[Any]:
    """From the first folder that has the output's buffer."""
    files = [folder / f"{output.buffer}.bin" for folder in folders]
    file = next((file for file in files if file.exists()), None)
    if file is None:
        raise ValueError(f"{' or '.join(map(str, files))} is missing; copy the whole folder")
    dtype = numpy_dtype(output.dtype)
    count = math.prod(output.shape)
    if file.stat().st_size < output.offset + count * dtype.itemsize:
        raise ValueError(f"{file} is cut short: '{output.name}' needs {count} {dtype} values")
    return np.fromfile(file, dtype, count, offset=output.offset).reshape(output.shape)


def _is_float(array: NDArray[Any]) -> bool:
    return array.dtype.kind not in "biu"


def _ulp_distance(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.uint64]:
    """Steps along the type's numbers, in which the two zeros are one."""
    bits = [array.view(f"u{array.itemsize}").astype(np.uint64) for array in (a, b)]
    sign = np.uint64(1 << (8 * a.itemsize - 1))
    first, second = (word & ~sign for word in bits)
    apart = np.maximum(first, second) - np.minimum(first, second)
    return np.where((bits[0] ^ bits[1]) & sign, first + second, apart)


def _floats_agree(
    simulated: NDArray[Any], device: NDArray[Any], tolerance: Tolerance
) -> tuple[NDArray[np.bool_], int]:
    with np.errstate(invalid="ignore", over="ignore"):
        ours, theirs = simulated.astype(np.float64), device.astype(np.float64)
        finite = np.isfinite(ours) & np.isfinite(theirs)
        distance = _ulp_distance(simulated, device)
        near = np.abs(ours - theirs) <= tolerance.atol + tolerance.rtol * np.abs(ours)
    same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    agree = same | (finite & (near | (distance <= (tolerance.ulp or 0))))
    return agree, int(distance.max(initial=0, where=finite))


def _indices_agree(
    simulated: NDArray[Any], device: NDArray[Any], keys: NDArray[Any]
) -> NDArray[np.bool_]:
    """Another index will do if it holds an equal key, and its row names it only once."""
    valid = (device >= 0) & (device < keys.shape[-1])
    picked = [np.take_along_axis(keys, np.where(valid, i, 0), -1) for i in (simulated, device)]
    order = np.argsort(device, axis=-1, kind="stable")
    repeated = np.zeros(device.shape, np.bool_)
    is_repeat = np.diff(np.take_along_axis(device, order, -1), axis=-1) == 0
    np.put_along_axis(repeated, order[..., 1:], is_repeat, -1)
    agree: NDArray[np.bool_] = (
        valid & ~repeated & _floats_agree(picked[0], picked[1], Tolerance())[0]
    )
    return agree


def compare_values(
    output: Output,
    simulated: NDArray[Any],
    device: NDArray[Any],
    inputs: Path,
    tolerance: Tolerance,
) -> ValueComparison:
    worst_ulp, rule = None, "exact"
    if output.keys is not None:
        agree, rule = (
            _indices_agree(simulated, device, load(output.keys, inputs)),
            "exact but for ties",
        )
    elif not _is_float(simulated):
        agree = simulated == device
    elif output.rule == "moved":
        agree, worst_ulp = _floats_agree(simulated, device, Tolerance())
    else:
        # Exp, Div and similar calls are within 1 ULP on each side, and kernels chain a few of them.
        ulp = (2 if simulated.itemsize == 2 else 4) if tolerance.ulp is None else tolerance.ulp
        agree, worst_ulp = _floats_agree(
            simulated, device, Tolerance(ulp, tolerance.rtol, tolerance.atol)
        )
        rule = f"within {ulp:g} ULP"
        if tolerance.rtol or tolerance.atol:
            rule += f", or {tolerance.atol:g} + {tolerance.rtol:g} x |value|"
    wrong = np.flatnonzero(~agree)
    first = [
        Mismatch(
            position=tuple(map(int, at)), simulated=simulated[at].item(), device=device[at].item()
        )
        for at in (np.unravel_index(index, simulated.shape) for index in wrong[:_SHOWN])
    ]
    return ValueComparison(
        name=output.name,
        rule=rule,
        count=simulated.size,
        mismatches=len(wrong),
        first_mismatches=first,
        worst_ulp=worst_ulp,
    )
