"""Checks what a user asks to have compiled."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path

from ascsim._chip import Chip
from ascsim._support.basics import StrPath
from ascsim._toolchain.cache import Cache, digest
from ascsim._toolchain.errors import CompileError
from ascsim._toolchain.sources import Source
from ascsim._toolchain.target import ARCHITECTURES, Target

_MACRO = re.compile(r"[^\W\d]\w*(\([\w\s,.]*\))?")
_CONSTANT = re.compile(r"(::)?[^\W\d]\w*(::[^\W\d]\w*)*")


class MissingSourceError(CompileError, FileNotFoundError):
    """A source that does not build because it is not there."""


def _spelling(name: str, value: object) -> str:
    """A value as C++."""
    if hasattr(value, "item") and getattr(value, "ndim", None) == 0:
        value = value.item()  # a NumPy scalar
    if value is None:
        return "1"  # as -DNAME
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        number = float(value)
        special = repr(number).replace("inf", "__builtin_inf()").replace("nan", '__builtin_nan("")')
        return repr(number) if math.isfinite(number) else special
    if not isinstance(value, str):
        raise TypeError(f"the value of {name} must be a number or C++ text, not {value!r}")
    if "\n" in value or "\r" in value or value.endswith("\\"):
        raise ValueError(f"the value of {name} must be one line")
    return value


def _pairs(values: object, what: str, names: re.Pattern[str]) -> tuple[tuple[str, str], ...]:
    if values is None:
        return ()
    if not isinstance(values, Mapping):
        raise TypeError(f"{what} must be a dict of names and values, not {type(values).__name__}")
    for name in values:
        if not isinstance(name, str) or not names.fullmatch(name):
            raise ValueError(f"{name!r} in {what} is not a C++ name")
    return tuple(sorted((name, _spelling(name, value)) for name, value in values.items()))


def macro_pairs(defines: Mapping[str, object] | None) -> tuple[tuple[str, str], ...]:
    """Each macro's name, and its value as C++."""
    return _pairs(defines, "defines", _MACRO)


def is_source_text(source: object) -> bool:
    return isinstance(source, str) and ("\n" in source or "__global__" in source)


def stored_source(text: str, name: str) -> Path:
    """A file of that name in the cache, so that findings and debuggers can show its lines."""
    content = text.encode(errors="surrogateescape")

    def write(folder: Path) -> None:
        (folder / name).write_bytes(content)

    with Cache().result(digest("source text", name, content), write) as folder:
        return folder / name


def folder_list(include_dirs: Iterable[StrPath] | StrPath | None) -> list[StrPath]:
    return (
        [include_dirs] if isinstance(include_dirs, str | os.PathLike) else [*(include_dirs or [])]
    )


def describe_source(
    path: StrPath,
    chip: Chip,
    defines: Mapping[str, object] | None,
    include_dirs: Iterable[StrPath] | StrPath | None,
    auto_sync: bool,
    constants: Mapping[str, object] | None = None,
    *,
    vf_fusion: bool = True,
    on_disk: bool = True,
) -> Source:
    file = Path(path).absolute()
    if on_disk and not file.is_file():
        raise MissingSourceError(f"{file}: error: there is no such source file")
    return Source(
        file,
        Target(ARCHITECTURES[chip.arch], bool(auto_sync), vf_fusion=bool(vf_fusion)),
        macro_pairs(defines),
        tuple(Path(folder).absolute() for folder in folder_list(include_dirs)),
        _pairs(constants, "constants", _CONSTANT),
    )
