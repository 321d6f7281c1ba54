"""exp_sub, and softmax, which is built on it."""

import math
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ascsim._chip import ChipLike
from ascsim._launch.chips import chip_for_build
from ascsim._launch.options import OpKeywords
from ascsim.ops._call import HostCall, Result, run
from ascsim.ops._inputs import FLOATS, as_array, flag, tiling


def _subtrahend(b: object, dtype: np.dtype[Any]) -> NDArray[Any]:
    """An array has the type of `a`. Plain numbers take it only if that loses nothing."""
    if isinstance(b, np.integer | np.floating):
        b = b.item()
    array = as_array(b, "b", FLOATS)
    if array.dtype == dtype:
        return array
    if hasattr(b, "dtype"):
        raise TypeError(f"b must hold {dtype}, as a does, not {array.dtype}")
    with np.errstate(over="ignore"):
        narrow = array.astype(dtype)
    return narrow if np.array_equal(narrow.astype(array.dtype), array) else array


def _layout(shape: tuple[int, ...], b_shape: tuple[int, ...]) -> dict[str, int]:
    size = math.prod(shape)
    if b_shape == shape:
        return {"rows": 1, "columns": size, "bPerRow": 0}
    if math.prod(b_shape) == 1 and len(b_shape) <= max(len(shape), 1):
        return {"rows": 1, "columns": size, "bPerRow": 1}
    if shape and b_shape in (shape[:-1], (*shape[:-1], 1)):
        return {"rows": math.prod(b_shape), "columns": shape[-1], "bPerRow": 1}
    raise ValueError(
        f"b must have the shape of a, {shape}, or one value for each row, {(*shape[:-1], 1)}, "
        f"or be a scalar; its shape is {b_shape}"
    )


def exp_sub(
    a: object,
    b: object,
    mask: object = None,
    chip: ChipLike | None = None,
    *,
    fused: bool | None = None,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[OpKeywords],
) -> Result:
    """Computes exp(a - b) in float32. The result is 0 where `mask` is false.

    `b` is a scalar, or has the shape of `a`, or has one value for each row (the last axis) of `a`.
    `fused=True` uses the 950's ExpSub instruction, which is the default on that chip. `fused=False`
    uses Sub and then Exp. `tile` is a number of elements.
    """
    device = chip_for_build(chip)
    minuend = as_array(a, "a", FLOATS)
    subtrahend = _subtrahend(b, minuend.dtype)
    layout = _layout(minuend.shape, subtrahend.shape)
    kept = None if mask is None else as_array(mask, "mask", ["bool"])
    if kept is not None and kept.shape != minuend.shape:
        raise ValueError(f"mask must have the shape of a, {minuend.shape}, not {kept.shape}")
    fuse = device.arch == "dav-3510" if fused is None else flag(fused, "fused")

    output = np.empty(minuend.shape, np.float32)
    call = HostCall(
        "exp_sub/exp_sub.asc",
        "ExpSub",
        inputs={"a": minuend, "b": subtrahend, "mask": kept},
        outputs={"out": output},
        integers={
            **layout,
            "fused": int(fuse),
            **tiling(blocks=blocks, tile=tile, buffers=buffers),
        },
        defines={
            "EXP_SUB_A": FLOATS[minuend.dtype.name],
            "EXP_SUB_B": FLOATS[subtrahend.dtype.name],
        },
    )
    return Result(output=output, report=run(call, device, launch))


def softmax(
    x: object,
    chip: ChipLike | None = None,
    *,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[OpKeywords],
) -> Result:
    """Computes the softmax along the last axis in float32, and returns it in the type of `x`.

    `tile` is a number of elements. If a row is longer than a tile, the op needs two launches.
    """
    source = as_array(x, "x", FLOATS)
    if source.ndim == 0:
        raise ValueError("x must have at least 1 axis, but is a scalar")
    output = np.empty(source.shape, source.dtype)
    call = HostCall(
        "exp_sub/softmax.asc",
        "Softmax",
        inputs={"x": source},
        outputs={"out": output},
        integers={
            "rows": math.prod(source.shape[:-1]),
            "columns": source.shape[-1],
            **tiling(blocks=blocks, tile=tile, buffers=buffers),
        },
        defines={"SOFTMAX_TYPE": FLOATS[source.dtype.name]},
    )
    return Result(output=output, report=run(call, chip_for_build(chip), launch))
