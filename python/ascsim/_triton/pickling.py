"""Lets a study send @triton.jit functions to its workers, without what they have compiled."""

import copyreg
import linecache
from types import FunctionType
from typing import Any

from triton import JITFunction

_OPTIONS = ("do_not_specialize", "do_not_specialize_on_alignment", "noinline", "bishengir_option")


def _rebuilt(
    function: FunctionType, file: str, lines: list[str], options: dict[str, object]
) -> JITFunction:
    """Triton reads a function's source, but a pickled function has lost the name of its file."""
    function.__code__ = function.__code__.replace(co_filename=file)
    linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
    return JITFunction(function, **options)


def _reduced(kernel: JITFunction) -> tuple[Any, ...]:
    # Its own attributes include all the variables of its module, whether it uses them or not.
    file = kernel.fn.__code__.co_filename
    options = {name: getattr(kernel, name) for name in _OPTIONS}
    return _rebuilt, (kernel.fn, file, linecache.getlines(file), options)


def make_kernels_picklable() -> None:
    copyreg.pickle(JITFunction, _reduced)
