"""Runs an op's host function, which ops/common/host.h describes, on a simulated device."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, cast

from numpy.typing import NDArray

from ascsim._chip import Chip
from ascsim._launch.compiled import Compiled
from ascsim._launch.options import DEFAULTS, KernelKeywords, OpKeywords, check_keywords
from ascsim._launch.session import DeviceCall
from ascsim._reports.report import Report
from ascsim.ops._prefault import prefaulted
from ascsim.ops._sources import op_program


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """An op's output, and the total of its launches."""

    __module__ = "ascsim.ops"

    output: NDArray[Any]
    report: Report


@dataclass(frozen=True, eq=False)
class HostCall:
    """function(stream, *inputs, *outputs, *integers), by the parameters' names and in their order.

    Arrays are contiguous and become GM; None is a null pointer. A sequence among the integers is
    a host array of int64_t, and a ctypes integer is passed by address, for the function to set.
    """

    source: str  # relative to the folder of the ops
    function: str
    inputs: Mapping[str, NDArray[Any] | None]
    outputs: Mapping[str, NDArray[Any]]
    integers: Mapping[str, int | Sequence[int] | ctypes.c_int64]
    defines: Mapping[str, str | int] = field(default_factory=dict)
    # How a board's outputs are compared with ours.
    only_moves: bool = False  # no arithmetic touches the values
    sort_keys: Mapping[str, str] = field(default_factory=dict)  # an output of indices: its input


def _options(keywords: OpKeywords) -> KernelKeywords:
    check_keywords(keywords, OpKeywords, "an op")
    return cast(KernelKeywords, {k: v for k, v in keywords.items() if k in DEFAULTS})


def _integer_argument(value: int | Sequence[int] | ctypes.c_int64) -> object:
    if isinstance(value, ctypes.c_int64):
        return ctypes.byref(value)
    if isinstance(value, Sequence):
        return (ctypes.c_int64 * len(value))(*value)
    return ctypes.c_int64(value)


def _program_for(call: HostCall, chip: Chip, keywords: OpKeywords) -> Compiled:
    auto_sync = bool(keywords.get("auto_sync", True))
    defines = tuple(call.defines.items())
    return op_program(keywords.get("sources"), call.source, chip.arch, defines, auto_sync)


class _Captured(Exception):
    """Carries an op's call out of the op, in place of running it."""


_capturing = ContextVar("capturing", default=False)


def captured_call(op: Callable[[], object]) -> tuple[HostCall, Compiled, Chip]:
    """What `op` would run."""
    token = _capturing.set(True)
    try:
        op()
    except _Captured as captured:
        call, chip, keywords = captured.args
        return call, _program_for(call, chip, keywords), chip
    finally:
        _capturing.reset(token)
    raise ValueError("with these arguments the op launches nothing")


def _read_only(array: NDArray[Any] | None) -> NDArray[Any] | None:
    """A view that the kernel cannot write, so that its reads need no record for races."""
    if array is None:
        return None
    view = array.view()
    view.flags.writeable = False
    return view


def run(call: HostCall, chip: Chip, keywords: OpKeywords) -> Report:
    """Fills the call's outputs. What the host function refuses is a ValueError."""
    options = _options(keywords)
    if _capturing.get():
        raise _Captured(call, chip, keywords)
    program = _program_for(call, chip, keywords)
    if (function := getattr(program.library, call.function, None)) is None:
        raise ValueError(f'{program.source.path} must define the extern "C" {call.function}')
    function.restype = ctypes.c_char_p
    inputs = {name: _read_only(array) for name, array in call.inputs.items()}
    arrays = {**inputs, **call.outputs}
    present = {name: array for name, array in arrays.items() if array is not None}
    with prefaulted(call.outputs.values()), DeviceCall(chip, options) as session:
        addresses = dict(zip(present, session.attach(list(present.items())), strict=True))
        pointers = [ctypes.c_void_p(addresses.get(name)) for name in arrays]
        refusal = function(None, *pointers, *map(_integer_argument, call.integers.values()))
        report = session.finish(program.built.inputs)
    # After a launch that was stopped, the host function only tells that it could not go on.
    if refusal is not None and not report.errors:
        raise ValueError(refusal.decode())
    return report
