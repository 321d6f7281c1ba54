"""Checks and converts what users pass to an op. Each message names the argument and the rule."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._support.basics import whole_number
from ascsim._support.dtypes import view_as_array

# The floating-point types, each with its name in a kernel.
# Types go by NumPy's names, since bfloat16 itself takes half a second to import.
FLOATS = {"float16": "half", "bfloat16": "bfloat16_t", "float32": "float"}

_MAX_TILING = 2**31 - 1


def _from_python(value: Any, name: str, allowed: Sequence[str]) -> NDArray[Any]:
    """Python's numbers have no width, so they take one that the op accepts."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must be rectangular, but its rows differ in length") from None
    if array.dtype.kind in "OSU":
        raise TypeError(
            f"{name} must be an array, a tensor or a list of numbers, not {value!r:.60}"
        )
    if array.dtype.name in allowed or isinstance(value, np.generic):
        return array
    if array.dtype in (np.float64, np.int64) and "float32" in allowed:
        with np.errstate(over="ignore"):
            return array.astype(np.float32)
    return array.astype(allowed[-1]) if array.size == 0 else array


def as_array(value: object, name: str, dtypes: Iterable[str]) -> NDArray[Any]:
    """A contiguous array of one of `dtypes`, which is `value`'s own memory wherever possible."""
    allowed = list(dtypes)
    try:
        array = view_as_array(value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
    if array is None:
        array = _from_python(value, name, allowed)
    native = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    if native.name not in allowed:
        *others, final = allowed
        names = f"{', '.join(others)} or {final}" if others else final
        raise TypeError(f"{name} must hold {names}, not {native}")
    return np.require(array, native, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


def integer(value: object, name: str, low: int = -(2**63), high: int = 2**63 - 1) -> int:
    if isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be an integer, not bool")
    return whole_number(value, name, low, high)


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def tiling(**given: object) -> dict[str, int]:
    """As a host function takes it: 0 for a default. The host function knows the upper limits."""
    numbers = {name: integer(value, name) for name, value in given.items() if value is not None}
    for name, number in numbers.items():
        if not 1 <= number <= _MAX_TILING:
            rule = "at least 1" if number < 1 else "below 2**31"
            raise ValueError(f"{name} must be {rule}, not {number}")
    return dict.fromkeys(given, 0) | numbers
