"""index_select: slices along one axis, chosen by index and cut to a window."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from ascsim._chip import ChipLike
from ascsim._launch.chips import chip_for_build
from ascsim._launch.options import OpKeywords
from ascsim.ops._call import HostCall, Result, run
from ascsim.ops._inputs import FLOATS, as_array, flag, integer, tiling

_ELEMENTS = ("int8", "uint8", "int16", "int32", "int64", *FLOATS, "bool")


def _axis(dim: object, rank: int) -> int:
    if rank < 2:
        raise ValueError(f"src must have at least 2 axes, as dim cannot be the last; it has {rank}")
    axis = integer(dim, "dim")
    if not -rank <= axis < rank:
        raise ValueError(f"dim is {axis}, out of range for src, which has {rank} axes")
    if axis % rank == rank - 1:
        raise ValueError(f"dim may be any axis of src but the last, which {axis} is")
    return axis % rank


def _per_axis(values: object, name: str, rank: int) -> list[int]:
    if not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
        raise TypeError(f"{name} must be a sequence of integers, not {type(values).__name__}")
    numbers = [integer(value, f"{name}[{axis}]") for axis, value in enumerate(values)]
    if len(numbers) != rank:
        raise ValueError(f"{name} must have one entry per axis of src, {rank}, not {len(numbers)}")
    return numbers


def _window(
    shape: Sequence[int], dim: int, src_offset: object, read_shape: object
) -> tuple[list[int], list[int]]:
    """Its offsets and its truncated extents."""
    rank = len(shape)
    offsets = [0] * rank if src_offset is None else _per_axis(src_offset, "src_offset", rank)
    extents = list(shape) if read_shape is None else _per_axis(read_shape, "read_shape", rank)
    if read_shape is not None and extents[dim] != -1:
        raise ValueError(f"read_shape[{dim}] must be -1, as dim is {dim}, not {extents[dim]}")
    for axis, (size, offset, extent) in enumerate(zip(shape, offsets, extents, strict=True)):
        if axis == dim:
            continue
        if offset != 0 and not 0 <= offset < size:
            raise ValueError(f"src_offset[{axis}] must be in [0, {size}), not {offset}")
        if read_shape is not None and extent < 1 and extent != size:
            raise ValueError(f"read_shape[{axis}] must be at least 1, not {extent}")
        extents[axis] = min(extent, size - offset)
    return offsets, extents


def _check_indices(index: NDArray[Any], dim: int, size: int) -> None:
    if index.ndim != 1:
        raise ValueError(f"index must have 1 axis, not {index.ndim}")
    if index.size and (index.min() < 0 or index.max() >= size):
        position = np.flatnonzero((index < 0) | (index >= size))[0]
        raise ValueError(
            f"index[{position}] is {index[position]}, out of range for axis {dim} of src: "
            f"it must be in [0, {size})"
        )


def index_select(
    src: object,
    dim: int,
    index: object,
    src_offset: Sequence[int] | None = None,
    read_shape: Sequence[int] | None = None,
    chip: ChipLike | None = None,
    *,
    blocks: int | None = None,
    tile: int | None = None,
    buffers: int | None = None,
    serial: bool = False,
    **launch: Unpack[OpKeywords],
) -> Result:
    """Computes `torch.index_select(src, dim, index)`, limited to a window on the other axes.

    The window starts at `src_offset` and has the shape `read_shape`, whose entry for `dim` is -1.
    It is truncated at the edges of `src`. `tile` is a number of indices. For comparison,
    `serial=True` uses a slow method, which loads, waits and stores for one index at a time.
    """
    source = as_array(src, "src", _ELEMENTS)
    indices = as_array(index, "index", ["int32", "int64"])
    axis = _axis(dim, source.ndim)
    offsets, extents = _window(source.shape, axis, src_offset, read_shape)
    _check_indices(indices, axis, source.shape[axis])
    tiles = tiling(blocks=blocks, tile=tile, buffers=buffers)
    if flag(serial, "serial"):
        for name in ("tile", "buffers"):
            if tiles[name] > 1:
                raise ValueError(f"{name} must be 1 with serial=True, not {tiles[name]}")
            tiles[name] = 1

    output = np.empty([*extents[:axis], len(indices), *extents[axis + 1 :]], source.dtype)
    call = HostCall(
        "index_select/index_select.asc",
        "IndexSelect",
        inputs={"src": source, "index": indices},
        outputs={"out": output},
        integers={
            "elementBytes": source.itemsize,
            "indexBytes": indices.itemsize,
            "indexCount": len(indices),
            "rank": source.ndim,
            "dim": axis,
            "srcShape": source.shape,
            "srcOffset": offsets,
            "readShape": extents,
            **tiles,
        },
        only_moves=True,
    )
    return Result(output=output, report=run(call, chip_for_build(chip), launch))
