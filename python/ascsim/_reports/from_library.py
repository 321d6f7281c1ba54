"""Makes a Report from the values that the C++ library returns.

This runs at every launch, so it trusts the values and converts them in place. load.py reads the
same fields from a user's file, and checks each one.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import numpy as np

from ascsim._reports.advice import PendingAdvice
from ascsim._reports.line_profile import Profile
from ascsim._reports.parts import Dump
from ascsim._reports.report import Report
from ascsim._reports.source_texts import source_texts
from ascsim._support.dtypes import dtype_named
from ascsim._toolchain.sources import Files

_Decoder = Callable[[Any], Any]


def _decoder(kind: Any) -> _Decoder | None:
    """What turns a JSON value into this annotated type; None if the value will do as it is.

    Where the type does not allow None, a null becomes its empty value: "", 0 or {}.
    """
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        present = _decoder(next(one for one in arguments if one is not NoneType))
        return present and (lambda value: None if value is None else present(value))
    if origin in (list, tuple):
        element = _decoder(arguments[0])
        return lambda values: origin(map(element, values) if element else values)
    if isinstance(kind, type) and is_dataclass(kind):
        return lambda members: kind(**_arguments(kind, members))
    return None if kind is float else lambda value: kind() if value is None else value


@cache
def _decoded_fields(kind: type) -> list[tuple[str, str, _Decoder]]:
    """For each field of a dataclass that needs a decoder: its JSON key, its name and that."""
    decoders = {one.name: _decoder(one.type) for one in fields(kind)}
    return [(name.lstrip("_"), name, decode) for name, decode in decoders.items() if decode]


def _arguments(kind: type, members: dict[str, Any]) -> dict[str, Any]:
    """Turns the members of a JSON object, in place, into the keywords for a dataclass."""
    for key, name, decode in _decoded_fields(kind):
        if key in members:
            members[name] = decode(members.pop(key))
    return members


def _dump(values: dict[str, Any]) -> Dump:
    array = np.frombuffer(values.pop("bytes"), dtype_named(values.pop("type"))).copy()
    shape = values.pop("shape")
    shaped = array.reshape(shape) if shape and np.prod(shape) == array.size else array
    return Dump(array=shaped, **values)


def report_from(values: dict[str, Any], compiled: Files) -> Report:
    """`values` come from python/bindings/report.cpp, and `compiled` has the sources as built."""
    details = values.pop("details")
    spans = {key: values.pop(key) for key in ("spans", "span_calls")}
    values["_profile"] = Profile(**details.pop("profile"), **spans)
    values.update(_arguments(Report, values.pop("json") | details))
    values["dumps"] = [_dump(dump) for dump in values["dumps"]]
    if advisers := values.pop("advisers"):
        values["_advice"] = PendingAdvice(advisers, values["task_us"])
    report = Report(**values)
    report._sources.update(source_texts(report._named_files(), compiled))
    return report
