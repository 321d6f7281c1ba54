"""Reads a report file back into a Report."""

import base64
import binascii
import dataclasses
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import numpy as np

from ascsim._chip import Chip
from ascsim._reports.advice import Advice, GivenAdvice
from ascsim._reports.line_profile import CALL_FIELDS, Profile
from ascsim._reports.parts import ChipLimits, Finding
from ascsim._reports.report import Report
from ascsim._reports.report_file import UNSAVED_FIELDS, open_report_file
from ascsim._support.basics import StrPath
from ascsim._support.json import Json
from ascsim._support.pipes import PIPE_COLOURS, kind_and_pipe

# What a file may lack, because --json or an older release did not write it.
_DEFAULTS = {
    "launches": 1,
    "conflict_cycles": 0.0,
    "ub_bytes": 0,
    **dict.fromkeys(("arch", "compiler", "not_covered", "stdout", "summary"), ""),
    "ub_buffers": [],
    "explanation": "This report was written without its profile, so it has no explanation.",
    "profile": {},
}
_CALL_ROW = tuple[str, int, str, str, bool, int, float, float, float, int, int, list[float]]
assert len(get_args(_CALL_ROW)) == len(CALL_FIELDS)


def _read(kind: Any, value: Json) -> Any:
    """A JSON value as this annotated type. A null is the empty value of a type without None."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        present = next(one for one in arguments if one is not NoneType)
        return None if value.value is None else _read(present, value)
    if value.value is None and (origin or kind) in (str, int, dict):
        return (origin or kind)()
    if origin is dict:
        return {key: _read(arguments[1], value[key]) for key in value.keys()}  # noqa: SIM118
    if origin in (list, tuple):
        return origin(_read_elements(kind, value))
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**_read_fields(kind, value))
    if kind is bytes:
        try:
            return base64.b64decode(value.text(), validate=True)
        except binascii.Error:
            value.refuse("base64 text")
    if kind is float:
        return value.number(-1)  # a difference of two times can round to just under 0
    return value.text() if kind is str else value.flag() if kind is bool else value.whole()


def _read_elements(kind: Any, value: Json) -> list[Any]:
    kinds = get_args(_CALL_ROW if kind == tuple[Any, ...] else kind)
    elements = value.elements()
    if get_origin(kind) is list or kinds[-1] is ...:
        return [_read(kinds[0], element) for element in elements]
    if len(elements) != len(kinds):
        value.refuse(f"a list of {len(kinds)} values")
    return list(map(_read, kinds, elements))


def _read_fields(kind: type, members: Json, given: tuple[str, ...] = ()) -> dict[str, Any]:
    values = {}
    for one in dataclasses.fields(kind):
        key = one.name.lstrip("_")
        has_default = (one.default, one.default_factory) != (dataclasses.MISSING,) * 2
        if key in given or (key not in members and has_default):
            continue
        absent = key not in members and key in _DEFAULTS
        values[one.name] = _read(
            one.type, Json(_DEFAULTS[key], members.file) if absent else members[key]
        )
    return values


def _chip_fields(chip: str, total: Json) -> dict[str, Any]:
    """Report.save writes these. Otherwise they are known only for a built-in chip."""
    if "limits" in total:
        limits = _read(ChipLimits, total["limits"])
        if limits.cores and min(limits.hbm_gb_s, limits.l2_gb_s) < 1:
            total["limits"].refuse("a chip with bandwidths from 1 GB/s")
        return {"_limits": limits}
    if chip not in Chip.names():
        return {"_limits": ChipLimits(0, 0, 0)}
    known = Chip(chip)
    hbm, l2 = (known[f"{name}.bandwidth_gb_s"] for name in ("gm", "l2"))
    return {
        "_limits": ChipLimits(known.core_count, hbm, l2, known.cube_core_count),
        "arch": known.arch,
    }


def _check_profile(profile: Profile, members: Json) -> None:
    """Its parts must agree with each other."""
    kinds = profile.core_kinds()
    if any(not cores or not pipes or {*pipes} - PIPE_COLOURS.keys() for _, cores, pipes in kinds):
        members.refuse("a profile with tracks for known pipes of each core")
    if len(profile.tracks) != sum(len(cores) * len(pipes) for _, cores, pipes in kinds):
        members["tracks"].refuse("a list of each core's tracks")
    spans = np.frombuffer(profile.spans, np.float32, len(profile.spans) // 4)
    wanted = 3 * sum(count for count, _ in profile.tracks)
    if len(profile.spans) != 4 * wanted or not np.isfinite(spans).all():
        members["spans"].refuse("three numbers for each span of the tracks")
    rows = np.frombuffer(profile.span_calls, np.int32, len(profile.span_calls) // 4)
    if len(profile.span_calls) % 4 or (rows >= len(profile.calls)).any():
        members["span_calls"].refuse("a list of rows of calls")
    for row, stored in zip(profile.named_calls(), members["calls"].elements(), strict=True):
        is_known = kind_and_pipe(row["pipe"])[1] in PIPE_COLOURS
        if not is_known or len(row["stalls"]) != len(profile.stall_names):
            stored.refuse("a call on a known pipe, with a time for each kind of stall")


def load_report(path: StrPath) -> Report:
    """Reads a file from Report.save or `ascsim run --json`. Several launches are summed.

    Only Report.save and `ascsim run --profile` store the profile by line and the explanation. No
    file stores dumps or a watch.
    """
    content = open_report_file(Path(path))
    launches, chip = content["launches"].elements(), content["chip"].text()
    if not launches:
        raise ValueError(f"{path} holds no launch")
    total = content["total"]
    values = _read_fields(Report, total, ("chip", "findings", "limits", "advice", *UNSAVED_FIELDS))
    findings = [
        finding
        for holder in (content, *launches)
        for finding in _read(list[Finding], holder["findings"])
    ]
    values |= _chip_fields(chip, total) | {"launches": max(values["launches"], len(launches))}
    if "advice" in total:
        values["_advice"] = GivenAdvice(tuple(_read(list[Advice], total["advice"])))
    profile: Profile = values["_profile"]
    if profile.calls or profile.spans:
        total["clock_mhz"].number(1)
        _check_profile(profile, total["profile"])
    time = "not timed" if values.get("task_us") is None else f"{values['task_us']:.2f} us"
    brief = [*map(str, findings), f"{values['kernel']} on {chip}: {time}"]
    values["_summary"] = values["_summary"] or "\n".join(brief)
    return Report(**values, chip=chip, findings=findings, dumps=[])
