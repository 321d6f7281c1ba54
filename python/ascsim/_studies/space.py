"""The points of a study."""

import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ascsim._studies.outcome import COLUMNS

Point = dict[str, Any]
SpaceLike = Mapping[str, Iterable[Any]]


def _values(name: object, values: object) -> list[Any]:
    if not isinstance(name, str):
        raise TypeError(f"a parameter's name is text, not {name!r}")
    if name in COLUMNS:
        raise ValueError(f"a parameter cannot be called '{name}', which is a column of the results")
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"the values of '{name}' must be a list, such as [{values!r}]")
    if isinstance(values, set | frozenset):
        raise TypeError(f"the values of '{name}' must be a list, since a set has no order")
    listed = values.tolist() if hasattr(values, "tolist") else list(values)
    if not listed:
        raise ValueError(f"'{name}' has no values")
    return listed


def check_accepts(function: object, role: str, names: Iterable[str]) -> None:
    """Raises TypeError now, rather than once for each point."""
    if not callable(function):
        raise TypeError(f"{role} must be a function, not {type(function).__name__}")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return
    try:
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        raise TypeError(f"{role} cannot be called with {', '.join(names)}: {error}") from None


class Space:
    """Every combination of the values, the last parameter changing fastest."""

    def __init__(self, space: SpaceLike, where: Callable[..., object] | None = None) -> None:
        if not isinstance(space, Mapping):
            raise TypeError("the space must be a dict of lists, such as {'tile': [256, 512]}")
        self.values = {name: _values(name, values) for name, values in space.items()}
        self.names = list(self.values)
        self.size = math.prod(map(len, self.values.values()))  # before `where`
        self._where = where
        if where is not None:
            check_accepts(where, "where", self.names)

    def point(self, places: Iterable[int]) -> Point:
        return {name: self.values[name][at] for name, at in zip(self.names, places, strict=True)}

    def allows(self, point: Point) -> bool:
        return self._where is None or bool(self._where(**point))

    def __iter__(self) -> Iterator[Point]:
        places = itertools.product(*(range(len(values)) for values in self.values.values()))
        return filter(self.allows, map(self.point, places))
