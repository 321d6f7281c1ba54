"""matmul, whose vector cores apply an activation to what the cube cores have multiplied."""

from typing import Unpack

import numpy as np

from ascsim._chip import ChipLike
from ascsim._launch.chips import chip_for_build
from ascsim._launch.options import OpKeywords
from ascsim.ops._call import HostCall, Result, run
from ascsim.ops._inputs import FLOATS, as_array, flag, tiling

_ACTIVATIONS = (None, "relu", "gelu", "silu")  # in the order of ops/matmul/tiles.h


def matmul(
    a: object,
    b: object,
    bias: object = None,
    activation: str | None = None,
    chip: ChipLike | None = None,
    *,
    transpose_b: bool = False,
    blocks: int | None = None,
    tile_m: int | None = None,
    tile_n: int | None = None,
    tile_k: int | None = None,
    buffers: int | None = None,
    **launch: Unpack[OpKeywords],
) -> Result:
    """Computes activation(a @ b + bias) in float32, and returns it in the type of `a` and `b`.

    `activation` is None, "relu", "gelu" (the tanh form) or "silu". With `transpose_b`, `b` is given
    as N x K. A block is one cube core with two vector cores. It computes `tile_m` x `tile_n`
    results at a time, and copies `tile_k` elements along K to L1 at a time. `buffers` is the number
    of tiles by which the cube core may be ahead of the vector cores.
    """
    left, right = as_array(a, "a", FLOATS), as_array(b, "b", FLOATS)
    if left.ndim != 2 or right.ndim != 2:
        raise ValueError(f"a and b must have 2 axes, but have {left.ndim} and {right.ndim}")
    if right.dtype != left.dtype:
        raise TypeError(f"b must hold {left.dtype}, as a does, not {right.dtype}")
    transposed = flag(transpose_b, "transpose_b")
    (m, k), (depth, n) = left.shape, right.shape[::-1] if transposed else right.shape
    if depth != k:
        axis = "columns" if transposed else "rows"
        raise ValueError(f"b must have {k} {axis}, since a has {k} columns, but has {depth}")
    row = None if bias is None else as_array(bias, "bias", FLOATS).astype(np.float32)
    if row is not None and row.shape != (n,):
        raise ValueError(f"bias must have the shape {(n,)}, not {row.shape}")
    if activation not in _ACTIVATIONS:
        raise ValueError(f"activation must be one of {_ACTIVATIONS}, not {activation!r}")

    output = np.empty((m, n), left.dtype)
    call = HostCall(
        "matmul/matmul.asc",
        "MatmulActivation",
        inputs={"a": left, "b": right, "bias": row},
        outputs={"out": output},
        integers={
            "m": m,
            "n": n,
            "k": k,
            "transposedB": int(transposed),
            "activation": _ACTIVATIONS.index(activation),
            **tiling(blocks=blocks, tile_m=tile_m, tile_n=tile_n, tile_k=tile_k, buffers=buffers),
        },
        defines={"MATMUL_TYPE": FLOATS[left.dtype.name]},
    )
    return Result(output=output, report=run(call, chip_for_build(chip), launch))
