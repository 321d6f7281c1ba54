"""State of this process that the workers of a study need too, such as an activated Triton."""

from collections.abc import Callable
from typing import NamedTuple

# By name. Each can be pickled, and a worker calls it before it unpickles the user's functions.
worker_setups: dict[str, Callable[[], object]] = {}


class _UnpickledAs(NamedTuple):
    """Unpickling it gives function(*arguments)."""

    function: Callable[..., object]
    arguments: tuple[object, ...] = ()

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return self.function, self.arguments


def _last(*values: object) -> object:
    return values[-1]


def after_setups(value: object) -> object:
    """To be pickled in place of the value."""
    if not worker_setups:
        return value
    return _UnpickledAs(_last, (*map(_UnpickledAs, worker_setups.values()), value))
