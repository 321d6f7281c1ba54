"""Launches a planned call, and collects its outputs."""

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._launch.arguments import Workspace
from ascsim._launch.session import DeviceCall
from ascsim._operators.call import BoundCall
from ascsim._operators.kernel import LAUNCHER
from ascsim._operators.plan import SHAPE_WORDS, Plan
from ascsim._operators.prototype import Prototype
from ascsim._operators.values import Group

Output = NDArray[Any] | Group | None


def _tensor_list(group: Group, addresses: list[int]) -> NDArray[Any]:
    """The words that sim/ascendc/base/tensor_list.h reads."""
    shapes = [
        word
        for index, array in enumerate(group)
        for word in (index << 32 | array.ndim, *(array.shape or (0,)))
    ]
    return np.array([8 * (1 + len(shapes)), *shapes, *addresses], np.uint64)


def launch(device: DeviceCall, plan: Plan) -> None:
    for array, initial in plan.initial_values:
        array[...] = initial
    named: dict[str, NDArray[Any]] = {}
    for name, value in plan.arguments:
        if isinstance(value, list):
            named |= {f"{name}[{at}]": array for at, array in enumerate(value)}
        elif isinstance(value, np.ndarray):
            named[name] = value
    placed = dict(zip(named, device.attach(list(named.items())), strict=True))

    addresses = []
    for name, value in plan.arguments:
        if isinstance(value, list):
            words = _tensor_list(value, [placed[f"{name}[{at}]"] for at in range(len(value))])
            addresses += device.attach([(name, words)])
        elif isinstance(value, Workspace):
            addresses.append(device.workspace(value.size, name))
        else:
            addresses.append(0 if value is None else placed[name])
    launcher = getattr(plan.compiled.library, LAUNCHER)
    launcher.restype = None
    launcher(plan.tiling.blocks, None, (ctypes.c_void_p * len(addresses))(*addresses))


def _trimmed(array: NDArray[Any], words: NDArray[Any], what: str) -> NDArray[Any]:
    rank = int(words[0]) & 0x7FFFFFFF  # the next bit says that extents may need 64 bits
    shape = tuple(words[1 : 1 + rank].tolist())
    if rank >= SHAPE_WORDS or math.prod(shape) > array.size:
        raise ValueError(
            f"the kernel gives {what} the rank {rank} and the shape {shape}, but it has room for "
            f"{array.size} elements in up to {SHAPE_WORDS - 1} dimensions"
        )
    return array.reshape(-1)[: math.prod(shape)].reshape(shape)


def outputs_of(prototype: Prototype, call: BoundCall, plan: Plan | None) -> list[Output]:
    """With the `plan` that ran, an output whose shape the kernel computes is cut to that shape."""
    shapes = plan.arguments[len(prototype.tensors)][1] if plan else None
    computed = list(shapes) if isinstance(shapes, np.ndarray) else []
    outputs: list[Output] = []
    for tensor, group in zip(prototype.outputs, call.outputs, strict=True):
        if tensor.shape_is_computed and computed:
            words = computed.pop(0)
            group = [_trimmed(array, words, f"output '{tensor.name}'") for array in group]
        outputs.append(group if tensor.presence == "dynamic" else next(iter(group), None))
    return outputs
