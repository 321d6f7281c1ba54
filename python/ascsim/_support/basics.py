"""Names and checks that all parts share. It imports nothing of ascsim, and nothing heavy."""

import operator
import os
from collections.abc import Iterable
from typing import Any

StrPath = str | os.PathLike[str]


def whole_number(value: Any, what: str, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {number}")
    return number


def core_numbers(cores: Iterable[int], last: int) -> list[int]:
    if not isinstance(cores, Iterable) or isinstance(cores, str):
        raise TypeError(f"cores must be a list of numbers, such as [0, 1], not {cores!r}")
    return [whole_number(core, "a core", 0, last) for core in cores]


def block_count(blocks: object) -> int:
    return whole_number(blocks, "blocks", 1, 65535)


def tiling_key_from(key: object) -> int:
    return whole_number(key, "tiling_key", 0, 2**64 - 1)
