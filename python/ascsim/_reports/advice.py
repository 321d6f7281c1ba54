"""A report's advice. It is worked out when it is first asked for, which takes a while."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ascsim import _core


@dataclass(frozen=True, kw_only=True)
class Advice:
    """A suggested change to a kernel, and the time that it saves according to the model."""

    __module__ = "ascsim"

    kind: str  # docs/profiling.md lists them
    file: str
    line: int
    cause: str
    change: str
    gain_us: float  # from this change alone

    def __str__(self) -> str:
        return f"{self.cause} {self.change} Gain: {self.gain_us:.2f} us."


@dataclass(frozen=True)
class GivenAdvice:
    pieces: tuple[Advice, ...] = ()
    section: str = ""  # that the report's explanation still lacks

    @property
    def given(self) -> "GivenAdvice":
        return self


class PendingAdvice:
    """The recorded launches. A pickle holds those, unless the advice has been given."""

    def __init__(self, source: _core.Advisers | list[tuple[bytes, float]], task_us: float) -> None:
        self._source, self._task_us = source, task_us

    @cached_property
    def given(self) -> GivenAdvice:
        source = self._source
        if isinstance(source, list):
            source = _core.Advisers([(zlib.decompress(data), weight) for data, weight in source])
        pieces, section = source.advise(self._task_us)
        return GivenAdvice(tuple(Advice(**piece) for piece in pieces), section)

    def __reduce__(self) -> tuple[Any, ...]:
        if "given" in vars(self):
            return GivenAdvice, (self.given.pieces, self.given.section)
        source = self._source
        if not isinstance(source, list):
            source = [(zlib.compress(data, 1), weight) for data, weight in source.stored()]
        return PendingAdvice, (source, self._task_us)
