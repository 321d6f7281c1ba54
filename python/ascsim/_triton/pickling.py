"""Lets a study send @triton.jit functions to its workers, without what they have compiled."""

import copyreg
from collections.abc import Callable
from typing import Any

from triton import JITFunction

_OPTIONS = ("do_not_specialize", "do_not_specialize_on_alignment", "noinline", "bishengir_option")


def _rebuilt(function: Callable[..., object], options: dict[str, object]) -> JITFunction:
    return JITFunction(function, **options)


def _reduced(kernel: JITFunction) -> tuple[Any, ...]:
    # Its own attributes include all the variables of its module, whether it uses them or not.
    return _rebuilt, (kernel.fn, {name: getattr(kernel, name) for name in _OPTIONS})


def make_kernels_picklable() -> None:
    copyreg.pickle(JITFunction, _reduced)
