"""Finished points, kept in a file as they come: a header, then a line of JSON for each."""

import fcntl
import hashlib
import json
import math
import os
import warnings
from pathlib import Path

import cloudpickle
import numpy as np

from ascsim._chip import Chip
from ascsim._studies.outcome import CUBE_FIGURES, FIGURES, UB_COLUMN, Outcome
from ascsim._studies.space import Point
from ascsim._support.basics import StrPath
from ascsim._support.files import writing_to

FORMAT = 1
_KIND = "ascsim-sweep"


def _identity(value: object) -> object:
    """As JSON, and the same in every process."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": repr(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | tuple):
        return [_identity(item) for item in value]
    if isinstance(value, dict):
        return {repr(key): _identity(item) for key, item in value.items()}
    if isinstance(value, np.dtype | type | os.PathLike):
        return {"name": str(value)}
    content = (
        repr(value._identity()).encode() if isinstance(value, Chip) else cloudpickle.dumps(value)
    )
    return {"sha256": hashlib.sha256(content).hexdigest()}


def _key(identities: object) -> str:
    return json.dumps(identities, sort_keys=True)


def _outcome_in(row: dict[str, object]) -> Outcome:
    error, bottleneck = row["error"], row.get("bottleneck")
    if isinstance(error, str):
        return Outcome(error=error)
    names = [*FIGURES, *(name for name in CUBE_FIGURES if name in row)]
    figures = {name: value for name in names if isinstance(value := row[name], int | float)}
    if error is not None or len(figures) < len(names) or not isinstance(bottleneck, str):
        raise ValueError
    if not all(0 <= value < math.inf for value in figures.values()):
        raise ValueError
    used = row.get(UB_COLUMN)  # An older file lacks it.
    if used is not None and not (isinstance(used, int) and 0 <= used < 2**63):
        raise ValueError
    return Outcome(figures, bottleneck, ub_used_bytes=used)


class Checkpoint:
    """Rows are found by their values, so a space may grow; its parameters' names may not change."""

    def __init__(self, path: StrPath, names: list[str]) -> None:
        self._path = Path(path)
        if self._path.exists() and not self._path.is_file():
            raise ValueError(f"the checkpoint {path} is not a regular file")
        self._header = {"format": FORMAT, "kind": _KIND, "parameters": sorted(names)}
        self._rows: dict[str, Outcome] = {}
        self._file = self._path.open("a+b", buffering=0)
        try:
            self._lock()
            with writing_to(path):
                self._load()
        except BaseException:
            self._file.close()
            raise

    def get(self, point: Point) -> Outcome | None:
        """An earlier release may have stored a failure of the host, which counts for nothing."""
        known = self._rows.get(_key(self._identities(point)))
        return known if known and known.is_result else None

    def add(self, point: Point, outcome: Outcome) -> None:
        """If the file cannot be written, this warns, and the sweep goes on without it."""
        if self._file.closed:
            return
        rest = {name: getattr(outcome, name) for name in ("bottleneck", "error", UB_COLUMN)}
        try:
            self._append({"point": self._identities(point), **outcome.figures, **rest})
        except OSError as error:
            self.close()  # Only the last row may be cut off.
            message = f"cannot write the checkpoint {self._path}: {error.strerror}"
            warnings.warn(f"{message}; it gets no more rows", RuntimeWarning, stacklevel=2)

    def close(self) -> None:
        self._file.close()

    @staticmethod
    def _identities(point: Point) -> dict[str, object]:
        return {name: _identity(value) for name, value in point.items()}

    def _lock(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"the checkpoint {self._path} is in use by another sweep") from None

    def _append(self, row: dict[str, object]) -> None:
        rest = json.dumps(row).encode() + b"\n"
        while rest:
            rest = rest[self._file.write(rest) :]
        os.fsync(self._file.fileno())

    def _load(self) -> None:
        self._file.seek(0)
        content = self._file.read()
        if json.dumps(self._header).encode().startswith(content):  # new, or cut off in its header
            self._file.truncate(0)
            self._append(dict(self._header))
            return
        *lines, last = content.split(b"\n")
        self._check_header(lines[0] if lines else last)
        for number, line in enumerate(lines[1:], 2):
            if line.strip() and not self._read_row(line):
                raise ValueError(f"{self._path}:{number}: this row is damaged; remove the line")
        if not lines or self._read_row(last):
            self._file.write(b"\n")
        else:
            self._file.truncate(len(content) - len(last))  # a row that was cut off

    def _check_header(self, line: bytes) -> None:
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.get("kind") != _KIND:
            raise ValueError(f"{self._path} exists, and is not a sweep's checkpoint")
        if header.get("format") != FORMAT:
            raise ValueError(
                f"{self._path} has format {header.get('format')!r}, and this ascsim reads {FORMAT}"
            )
        if header.get("parameters") != self._header["parameters"]:
            raise ValueError(
                f"{self._path} is the checkpoint of a sweep over {header.get('parameters')}, "
                f"not {self._header['parameters']}; give another file"
            )

    def _read_row(self, line: bytes) -> bool:
        try:
            row = json.loads(line)
            self._rows[_key(row["point"])] = _outcome_in(row)
        except (ValueError, KeyError, TypeError, RecursionError):
            return False
        return True
