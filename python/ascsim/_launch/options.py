"""The keywords of a launch. Each is declared here once, with its type and its default.

A new keyword takes a line in one of the classes. If the C++ library acts on it, it also takes a
line in `native_options`. Program.launch documents them for users.
"""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Annotated, Any, TypedDict, TypeVar, cast, get_args

from ascsim import _core
from ascsim._reports.watch import watched_element
from ascsim._support.basics import StrPath, tiling_key_from
from ascsim._support.dtypes import address_of

_Function = TypeVar("_Function", bound=Callable[..., object])


class LaunchKeywords(TypedDict, total=False):
    """The keywords that both kernels and ops take, as Annotated[type, default]."""

    timing: Annotated[bool, True]
    checks: Annotated[bool, True]
    values: Annotated[bool, True]
    l2: Annotated[str, "cold"]
    timeout_s: Annotated[float | None, None]
    raise_on_error: Annotated[bool, True]
    ignore: Annotated[str | Iterable[str], ()]
    fatal: Annotated[str | Iterable[str], ()]
    enable: Annotated[str | Iterable[str], ()]
    profile: Annotated[bool, True]


class KernelKeywords(LaunchKeywords, total=False):
    """The keywords of Program.launch."""

    tiling_key: Annotated[int, 0]
    watch: Annotated[tuple[object, object] | None, None]


class OpKeywords(LaunchKeywords, total=False):
    """The keywords of an op, which also compiles its kernels."""

    auto_sync: Annotated[bool, True]
    sources: Annotated[StrPath | None, None]  # a folder of `ascsim copy-op`


_PARAMETERS = [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
    for name, annotated in KernelKeywords.__annotations__.items()
    for kind, default in [get_args(annotated)]
]
DEFAULTS = cast(KernelKeywords, {one.name: one.default for one in _PARAMETERS})


def lists_kernel_keywords(function: _Function) -> _Function:
    """Makes help() and inspect show each keyword in place of the function's **options."""
    signature = inspect.signature(function)
    *named, _ = signature.parameters.values()
    vars(function)["__signature__"] = signature.replace(parameters=[*named, *_PARAMETERS])
    return function


def check_keywords(given: Mapping[str, object], declared: type, taker: str) -> None:
    """Raises TypeError for a keyword that is not in `declared`. `taker` is such as "an op"."""
    known = declared.__annotations__
    for name in given:
        if name not in known:
            raise TypeError(
                f"unexpected keyword argument '{name}'; beside its own, {taker} takes "
                f"{', '.join(sorted(known))}"
            )


def _kinds(kinds: str | Iterable[str]) -> list[str]:
    names = list(kinds) if isinstance(kinds, Iterable) and not isinstance(kinds, str) else [kinds]
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"kinds of finding are given by name, not as {kinds!r}")
    return names


def _time_limit(timeout_s: Any) -> float | None:
    if timeout_s is None:
        return None
    if not isinstance(timeout_s, Real):
        raise TypeError(f"timeout_s must be a number, not {timeout_s!r}")
    if not float(timeout_s) > 0:
        raise ValueError(f"timeout_s must be positive, not {timeout_s}")
    return None if math.isinf(timeout_s) else float(timeout_s)


def native_options(options: KernelKeywords) -> _core.LaunchOptions:
    """Checks the options, which must hold every keyword, and converts them for the library."""
    if options["l2"] not in ("cold", "warm", "first"):
        raise ValueError(f"l2 must be 'cold' or 'warm' or 'first', not {options['l2']!r}")
    native = _core.LaunchOptions()
    native.timing = bool(options["timing"])
    native.checks = bool(options["checks"])
    native.values = bool(options["values"])
    native.profile = bool(options["profile"])
    native.warm_l2 = options["l2"] == "warm"
    native.starts_process = options["l2"] == "first"
    native.tiling_key = tiling_key_from(options["tiling_key"])
    native.timeout_s = _time_limit(options["timeout_s"])
    native.set_policy(
        _kinds(options["ignore"]), _kinds(options["fatal"]), _kinds(options["enable"])
    )
    if options["watch"] is not None:
        element = watched_element(options["watch"])
        native.set_watch(address_of(element), element.nbytes)
    return native
