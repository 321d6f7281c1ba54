"""The parts of a report. A field has the name of its key in the report file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, kw_only=True)
class Note:
    """A further source line that a finding involves. If `line` is 0, the note gives advice."""

    __module__ = "ascsim"

    file: str
    line: int
    message: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    """An error or a warning about a kernel. str() gives it in the form of a compiler's message."""

    __module__ = "ascsim"

    severity: str  # "error" or "warning"
    kind: str
    message: str
    file: str
    line: int  # 0 if no source line is responsible
    notes: tuple[Note, ...]
    block: int | None  # where it was first seen
    count: int  # how often it was seen, over all blocks
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def leading_findings(findings: Iterable[Finding], most: int) -> list[Finding]:
    """The errors, then the warnings. Where there are too many, the first of each kind is kept."""
    ordered = sorted(findings, key=lambda finding: finding.severity != "error")
    firsts = set({one.kind: at for at, one in reversed(list(enumerate(ordered)))}.values())
    chosen = sorted(range(len(ordered)), key=lambda at: at not in firsts)[:most]
    return [ordered[at] for at in sorted(chosen)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dump:
    """One DumpTensor call."""

    __module__ = "ascsim"

    array: NDArray[Any]
    block: int  # GetBlockIdx() of the core that made it
    tag: int  # the call's `desc` argument
    file: str
    line: int

    def _identity(self) -> tuple[object, ...]:
        array = self.array
        return array.dtype, array.shape, array.tobytes(), self.block, self.tag, self.file, self.line

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dump) and self._identity() == other._identity()


@dataclass(frozen=True, kw_only=True)
class UbBuffer:
    """One entry in the use of UB: `count` buffers of `bytes` bytes each."""

    __module__ = "ascsim"

    name: str
    address: int
    bytes: int
    count: int
    file: str
    line: int


def used_bytes(buffers: Iterable[UbBuffer]) -> int:
    """Where buffers overlap, as static tensors may, those bytes count once."""
    total = reached = 0
    for buffer in sorted(buffers, key=lambda buffer: buffer.address):
        end = max(reached, buffer.address + buffer.bytes * buffer.count)
        total, reached = total + end - max(reached, buffer.address), end
    return total


@dataclass(frozen=True, kw_only=True)
class CoreTiming:
    """The times of one core in cycles, summed over its blocks."""

    __module__ = "ascsim"

    blocks: int
    cycles: float
    busy_cycles: dict[str, float]  # by pipe
    conflict_cycles: float  # the vector pipe's cycles that were lost to UB bank conflicts
    matrix_cycles: float = 0  # the cycles in which the matrix unit multiplied


@dataclass(frozen=True, kw_only=True)
class Traffic:
    """The numbers of bytes that the cores and HBM read and wrote."""

    __module__ = "ascsim"

    read_bytes: int  # from GM
    written_bytes: int  # to GM
    l2_hit_bytes: int  # of read_bytes
    hbm_read_bytes: int
    hbm_written_bytes: int


@dataclass(frozen=True)
class ChipLimits:
    """The figures of the chip that a roofline needs."""

    cores: int
    hbm_gb_s: float
    l2_gb_s: float
    cube_cores: int = 0
