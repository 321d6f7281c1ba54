"""Launches a translated kernel with Triton's arguments."""

import ctypes
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._chip import Chip
from ascsim._launch.compiled import Compiled
from ascsim._launch.reflection import CType
from ascsim._launch.session import DeviceCall
from ascsim._reports.report import Report
from ascsim._support.basics import block_count, whole_number
from ascsim._triton.arrays import storage_of, storages_addressed_by
from ascsim._triton.translation import GRID, LOCKS, WORKSPACE, Translation

_MOST_PROGRAMS = 2**31 - 1


def _scalar_bytes(ctype: CType, value: Any) -> bytes:
    """Triton has chosen the type for the value, but the IR's integers have no sign."""
    if ctype.number_code and not ctype.is_integer:
        with np.errstate(over="ignore"):
            return np.array(value, ctype.dtype).tobytes()
    return (int(value) % (1 << 8 * ctype.size)).to_bytes(ctype.size, "little")


def grid_sizes(grid: Sequence[object]) -> list[int]:
    sizes = [whole_number(size, "a size of the grid", 0, _MOST_PROGRAMS) for size in grid]
    whole_number(math.prod(sizes), "the number of programs", 0, _MOST_PROGRAMS)
    return sizes


def launch(
    name: str,
    translation: Translation,
    compiled: Compiled,
    chip: Chip,
    grid: Sequence[int],
    arguments: Mapping[str, object],
    *,
    looped: bool,
) -> Report:
    """If the kernel is `looped` over its programs, it needs one block for each core at most."""
    programs = math.prod(grid)
    blocks = block_count(min(programs, translation.core_count) if looped else programs)
    values = {**arguments, **dict(zip(GRID, grid, strict=True))}
    if LOCKS in translation.parameters:
        values[LOCKS] = np.full(translation.lock_count, translation.lock_value, np.int64)
    entry, _ = compiled.entry(translation.function)
    types = dict(zip(translation.parameters, entry.parameters, strict=True))
    pointers = {
        one: storage_of(values[one], f"argument '{one}' of {name}")
        for one, ctype in types.items()
        if ctype.is_pointer and one != WORKSPACE
    }
    storages: list[tuple[str, NDArray[Any]]] = [
        (one, whole) for one, (whole, _) in pointers.items()
    ]
    if translation.reads_addresses:
        storages += storages_addressed_by({one: values[one] for one in types if one in arguments})
    with DeviceCall(chip, {}) as device:
        starts = zip(pointers.items(), device.attach(storages), strict=False)
        values |= {one: start + offset for (one, (_, offset)), start in starts}
        if WORKSPACE in types:
            values[WORKSPACE] = device.workspace(translation.workspace_bytes * programs, name)
        slots = [ctypes.create_string_buffer(_scalar_bytes(t, values[n])) for n, t in types.items()]
        table = (ctypes.c_void_p * len(slots))(*map(ctypes.addressof, slots))
        device.launch(
            name,
            compiled.source.target,
            entry.call,
            ctypes.addressof(table),
            blocks,
            translation.argument_bytes,
        )
        return device.finish()
