"""The history of one output element, for `launch(watch=(array, index))`."""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._support.dtypes import dtype_named, view_as_array

_SHOWN_VALUES = 8
_SHOWN_STEPS = 60


@dataclass(frozen=True, kw_only=True)
class WatchOperand:
    """The elements of one operand that matter to the watched value."""

    __module__ = "ascsim"

    role: str  # the parameter's name
    buffer: str | None  # None for a scalar
    indices: list[int]  # in the buffer
    dtype: np.dtype[Any]  # uint8 for a raw pointer, and where only parts of elements matter
    _bytes: bytes

    @property
    def values(self) -> NDArray[Any]:
        return np.frombuffer(self._bytes, self.dtype)

    def __str__(self) -> str:
        values = _listed(self.values)
        if self.buffer is None:
            return values
        first, last, count = self.indices[0], self.indices[-1], len(self.indices)
        place = f"{first}..{last}" if last - first + 1 == count > 2 else _listed(self.indices)
        return f"{self.buffer}[{place}] = {values}"


@dataclass(frozen=True, kw_only=True)
class WatchStep:
    """One instruction that the watched value depends on."""

    __module__ = "ascsim"

    call: str
    file: str
    line: int
    block: int
    result: WatchOperand
    sources: list[WatchOperand]

    def __str__(self) -> str:
        verb = "gives" if self.result.buffer is None else "writes"
        head = f"{self.file}:{self.line}: {self.call} (block {self.block}) {verb} {self.result}"
        return head + "".join(f"\n    {source.role}: {source}" for source in self.sources)


@dataclass(frozen=True, kw_only=True)
class WatchHistory:
    """How the watched element got its value. str() lists the steps."""

    __module__ = "ascsim"

    steps: list[WatchStep]  # in the order they ran; empty if the kernel did not write the element
    complete: bool  # false if the earliest steps were too many to keep

    def __str__(self) -> str:
        lines = [str(step) for step in self.steps[-_SHOWN_STEPS:]]
        if len(self.steps) > _SHOWN_STEPS:
            lines.insert(0, f"({len(self.steps) - _SHOWN_STEPS} more are in report.watch.steps)")
        if not self.complete:
            lines.insert(0, "(the earliest steps were too many to keep)")
        return "\n".join(lines) or "the kernel did not write the watched element"


def _listed(items: Any) -> str:
    shown = ", ".join(map(str, items[:_SHOWN_VALUES]))
    return (
        shown if len(items) <= _SHOWN_VALUES else f"{shown} and {len(items) - _SHOWN_VALUES} more"
    )


def watched_element(watch: object) -> NDArray[Any]:
    """A view of the one element. An integer index counts through the flattened array."""
    array = view_as_array(watch[0]) if isinstance(watch, tuple) and len(watch) == 2 else None
    if array is None or not isinstance(watch, tuple):
        raise TypeError("watch must be a pair of an array and an index, such as (z, 5)")
    index = watch[1]
    try:
        places = [operator.index(i) for i in (index if isinstance(index, tuple) else (index,))]
    except TypeError:
        raise TypeError(f"the watched index must be made of integers, not {index!r}") from None
    shape = array.shape if isinstance(index, tuple) else (array.size,)
    if len(places) != len(shape) or not all(
        -size <= place < size for place, size in zip(places, shape, strict=True)
    ):
        raise ValueError(f"index {index} is not an element of an array of shape {array.shape}")
    if not isinstance(index, tuple):
        places = [int(place) for place in np.unravel_index(places[0] % array.size, array.shape)]
    element: Any = (*places, ...)  # the ellipsis makes it a view
    return np.asarray(array[element])


def _operand(fields: dict[str, Any], dtype: np.dtype[Any] | None = None) -> WatchOperand:
    offsets, data, buffer = fields["offsets"], fields["bytes"], fields["buffer"] or None
    untyped = dtype is None and fields["type"] == "this type"
    dtype = dtype_named(fields["type"]) if dtype is None else dtype
    indices = sorted({offset // dtype.itemsize for offset in offsets})
    if buffer and (untyped or len(indices) * dtype.itemsize != len(data)):
        dtype, indices, buffer = np.dtype(np.uint8), offsets, f"bytes of {buffer}"
    return WatchOperand(
        role=fields["role"], buffer=buffer, indices=indices, dtype=dtype, _bytes=data
    )


def history_from(fields: dict[str, Any], dtype: np.dtype[Any]) -> WatchHistory:
    """`fields` come from python/bindings/report.cpp, and `dtype` is the watched array's."""
    for step in fields["steps"]:
        step["result"] = _operand(step["result"], dtype if step is fields["steps"][-1] else None)
        step["sources"] = [_operand(source) for source in step["sources"]]
    return WatchHistory(
        steps=[WatchStep(**step) for step in fields["steps"]], complete=fields["complete"]
    )
