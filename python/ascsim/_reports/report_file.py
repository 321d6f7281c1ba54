"""The report file of docs/reports.md, as JSON values."""

import base64
import dataclasses
import json
from pathlib import Path
from typing import Any

from ascsim._reports.advice import GivenAdvice, PendingAdvice
from ascsim._support.basics import StrPath
from ascsim._support.files import write_atomically
from ascsim._support.json import Json, read_versioned

REPORT_FORMAT = 1
# These hold a kernel's data, and not its performance.
UNSAVED_FIELDS = ("dumps", "watch")
# Only the total has these.
_DETAILS = (
    "advice",
    "summary",
    "explanation",
    "limits",
    "profile",
    "sources",
    "spread_kind",
    "vector_functions",
)


def as_json(value: object) -> Any:
    """A report, or a part of one, with the keys that it has in a report file."""
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, GivenAdvice | PendingAdvice):
        return as_json(value.given.pieces)
    if not dataclasses.is_dataclass(value):
        return value
    members = {
        one.name.lstrip("_"): as_json(getattr(value, one.name))
        for one in dataclasses.fields(value)
        if one.name not in UNSAVED_FIELDS
    }
    return members | ({"file": None, "line": None} if members.get("line") == 0 else {})


def open_report_file(path: Path) -> Json:
    content = read_versioned(path, REPORT_FORMAT)
    if "traceEvents" in content:
        raise ValueError(f"{path} is a trace; --json writes the report")
    return content


def _is_report_file(path: Path) -> bool:
    try:
        return path.is_file() and "launches" in open_report_file(path)
    except ValueError:
        return False


def _encoded(content: object) -> bytes:
    return (json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n").encode()


def write_report_file(report: object, path: StrPath, *, overwrite: bool) -> None:
    """An earlier report file is replaced even without `overwrite`."""
    launch = as_json(report)
    launch["pipe_us"] = launch["pipe_us"] or None
    details = {key: launch.pop(key) for key in _DETAILS}
    chip = launch.pop("chip")
    total = {key: value for key, value in launch.items() if key != "findings"}
    content = {
        "format": REPORT_FORMAT,
        "chip": chip,
        "launches": [launch],
        "total": total | details,
        "findings": [],
    }
    write_atomically(path, _encoded(content), overwrite=overwrite or _is_report_file(Path(path)))


def add_sources(path: Path, sources: dict[str, str]) -> None:
    """To the file of a stand-alone program, which does not have its own source."""
    content = open_report_file(path).value
    content["total"]["sources"] = sources
    write_atomically(path, _encoded(content), overwrite=True)
