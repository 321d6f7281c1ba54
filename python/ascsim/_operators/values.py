"""Converts the Python values of an operator's inputs and attributes."""

import operator
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._launch.arguments import check_buffer
from ascsim._operators.prototype import (
    AttributeDefinition,
    AttributeValue,
    TensorDefinition,
    type_name,
)
from ascsim._support.basics import whole_number
from ascsim._support.dtypes import numpy_dtype, view_as_array

# NumPy's name, or that of ml_dtypes, for each value of ge::DataType that an array can have.
_DTYPE_NAMES = {
    0: "float32",
    1: "float16",
    2: "int8",
    3: "int32",
    4: "uint8",
    6: "int16",
    7: "uint16",
    8: "uint32",
    9: "int64",
    10: "uint64",
    11: "float64",
    12: "bool",
    16: "complex64",
    17: "complex128",
    27: "bfloat16",
    35: "float8_e5m2",
    36: "float8_e4m3fn",
    37: "float8_e8m0fnu",
}
_CODES = {name: code for code, name in _DTYPE_NAMES.items()}

# The arrays of one input or output: none if it is left out, and any number if it is dynamic.
Group = list[NDArray[Any]]


def dtype_of(code: int, what: str) -> np.dtype[Any]:
    if code not in _DTYPE_NAMES:
        raise TypeError(f"{what} is of the type {type_name(code)}, which no array holds")
    return numpy_dtype(_DTYPE_NAMES[code])


def code_of(group: Group, what: str) -> int | None:
    names = sorted({array.dtype.name for array in group})
    if len(names) > 1:
        raise TypeError(f"the arrays of {what} must have one type, not {' and '.join(names)}")
    if names and names[0] not in _CODES:
        raise TypeError(f"{what} holds {names[0]}, which no operator takes")
    return _CODES[names[0]] if names else None


def _array(tensor: TensorDefinition, value: Any, what: str) -> NDArray[Any]:
    array = view_as_array(value)
    if array is None and (tensor.is_scalar or tensor.read_by_host) and tensor.types:
        numbers, dtype = np.asarray(value), dtype_of(tensor.types[0], what)
        array = numbers.astype(dtype)
        if dtype.kind in "biu" and not np.array_equal(array, numbers):
            raise ValueError(f"{what} is {value}, which {dtype} does not hold")
    if array is None:
        raise TypeError(f"{what} takes an array or a tensor, not {type(value).__name__}")
    check_buffer(array, what)
    return array


def group_from(tensor: TensorDefinition, value: object, what: str) -> Group:
    if value is None:
        return []
    if tensor.presence != "dynamic":
        return [_array(tensor, value, what)]
    if not isinstance(value, list | tuple):
        raise TypeError(f"{what} is dynamic, so it takes a list, not {type(value).__name__}")
    return [_array(tensor, item, f"{what}[{at}]") for at, item in enumerate(value)]


def _element(kind: str, value: Any, what: str) -> bytes:
    if kind == "Int":
        return np.int64(whole_number(value, what, -(2**63), 2**63 - 1)).tobytes()
    if kind == "Bool":
        flag = bool(value) if isinstance(value, np.bool_) else value
        if not hasattr(flag, "__index__") or operator.index(flag) not in (0, 1):
            raise TypeError(f"{what} must be True or False, not {value!r}")
        return bytes([flag])
    if not isinstance(value, Real):
        raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    return np.float32(float(value)).tobytes()


def _items(value: object, what: str) -> list[Any]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise TypeError(f"{what} must be a list, not {type(value).__name__}")
    return list(value)


def attribute_from(attribute: AttributeDefinition, value: object, what: str) -> AttributeValue:
    kind = attribute.type
    if kind == "String":
        if not isinstance(value, str):
            raise TypeError(f"{what} must be a string, not {type(value).__name__}")
        return kind, value.encode(), []
    if not kind.startswith("List"):
        return kind, _element(kind, value, what), []
    items = _items(value, what)
    rows = [_items(row, f"a row of {what}") for row in items] if kind == "ListListInt" else [items]
    element = kind.replace("List", "")
    data = b"".join(_element(element, one, f"each element of {what}") for r in rows for one in r)
    return kind, data, [len(row) for row in rows]
