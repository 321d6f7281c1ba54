"""A chip's description."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from numbers import Real
from types import MappingProxyType

from ascsim import _core
from ascsim._support.basics import StrPath
from ascsim._support.files import write_atomically


@dataclass(frozen=True, kw_only=True)
class ChipValue:
    """One number of a chip, and where it comes from."""

    __module__ = "ascsim"

    value: float
    unit: str
    source: str
    evidence: str  # "documented", "measured", "fitted" or "assumed"


def _has_wildcard(key: object) -> bool:
    return isinstance(key, str) and any(mark in key for mark in "*?[")


def _number(key: object, value: object) -> float:
    if not isinstance(key, str) or not isinstance(value, Real):
        raise TypeError(f"a change is a key and a number, not {key!r}: {value!r}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"the value for {key!r} is far out of range") from None


class Chip:
    """Every number that the model uses. A chip never changes; `replace` makes another.

    `chip` is a SKU or alias in any letter case, with or without "Ascend", or a TOML file's path.
    """

    __module__ = "ascsim"
    _native: _core.Chip

    def __init__(self, chip: "ChipLike" = "910B1") -> None:
        if isinstance(chip, Chip):
            self._native = chip._native
        elif isinstance(chip, str | os.PathLike):
            self._native = _core.Chip(os.fsencode(chip))
        else:
            raise TypeError(f"a chip is a Chip, a name such as '910B1' or a path, not {chip!r}")

    @classmethod
    def _wrap(cls, native: _core.Chip) -> "Chip":
        chip = cls.__new__(cls)
        chip._native = native
        return chip

    @classmethod
    def from_toml(cls, text: str) -> "Chip":
        return cls._wrap(_core.Chip.from_toml(text))

    @staticmethod
    def names() -> list[str]:
        """The names of the built-in chips."""
        return _core.Chip.names()

    @staticmethod
    def aliases() -> dict[str, str]:
        """Maps each alias, such as "A2", to the name of its chip."""
        return _core.Chip.aliases()

    @property
    def name(self) -> str:
        return self._native.name()

    @property
    def arch(self) -> str:
        """The architecture, as in --npu-arch: "dav-2201" or "dav-3510"."""
        return f"dav-{self._native.arch()}"

    @property
    def core_count(self) -> int:
        """The number of vector cores."""
        return self._native.core_count()

    @property
    def cube_core_count(self) -> int:
        """The number of cube cores: one for every two vector cores, and at least one."""
        return self._native.cube_core_count()

    @property
    def ub_bytes(self) -> int:
        """The size of UB that a kernel may use."""
        return self._native.ub_bytes()

    @property
    def clock_mhz(self) -> float:
        return self._native.clock_mhz()

    @cached_property
    def values(self) -> Mapping[str, ChipValue]:
        """By key, such as "core.count"."""
        values = {
            key: ChipValue(value=value, unit=unit, source=source, evidence=evidence)
            for key, (value, unit, source, evidence) in self._native.values().items()
        }
        return MappingProxyType(values)

    def __getitem__(self, key: str) -> float:
        if key not in self.values:
            near = get_close_matches(str(key), list(self.values), 1)
            advice = f" (did you mean '{near[0]}'?)" if near else ""
            raise KeyError(f"{self} has no value for {key!r}{advice}")
        return self.values[key].value

    def replace(self, changes: Mapping[str, float | Callable[[float], float]]) -> "Chip":
        """Returns a new chip with other values for some keys.

        A key that contains `*` changes all matching keys, except those that are also given by their
        full name. A value may be a function, which computes the new value from the old one.
        """
        if not isinstance(changes, Mapping):
            raise TypeError("changes must be a dict, such as {'core.count': 24}")
        values = {}
        for pattern in sorted(changes, key=lambda key: not _has_wildcard(key)):
            change = changes[pattern]
            for key in self._matching(pattern) if _has_wildcard(pattern) else [pattern]:
                values[key] = _number(key, change(self._old(key)) if callable(change) else change)
        return self._wrap(self._native.replace(values))

    def _matching(self, pattern: str) -> list[str]:
        keys = [key for key in self.values if fnmatchcase(key, pattern)]
        if keys:
            return keys
        if not _has_wildcard(pattern):
            self._native.replace({pattern: 1})  # raises, with a suggestion, for an unknown key
        raise ValueError(f"{self} has no value for '{pattern}'")

    def _old(self, key: str) -> float:
        return self[self._matching(str(key))[0]]

    def to_toml(self) -> str:
        """A complete chip file, which inherits from nothing."""
        return self._native.to_toml()

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Writes the chip file, which `Chip(path)` loads."""
        write_atomically(path, self.to_toml().encode(), overwrite=overwrite)

    def __reduce__(self) -> tuple[object, ...]:
        return Chip.from_toml, (self.to_toml(),)

    def _identity(self) -> tuple[object, ...]:
        return self.name, self.arch, *((key, row.value) for key, row in self.values.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chip) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        name = self.name + " (changed)" * bool(self._native.changed_keys())
        return f"<Chip {name}: {self.arch}, {self.core_count} cores, {self.clock_mhz:g} MHz>"


ChipLike = Chip | StrPath
