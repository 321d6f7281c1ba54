"""The C++ library, as python/bindings exposes it. Addresses are integers."""

from typing import Any

class Chip:
    def __init__(self, name_or_path: str | bytes) -> None: ...
    @staticmethod
    def from_toml(text: str) -> Chip: ...
    @staticmethod
    def names() -> list[str]: ...
    @staticmethod
    def aliases() -> dict[str, str]: ...
    def replace(self, changes: dict[str, float]) -> Chip: ...
    def changed_keys(self) -> list[str]: ...
    def to_toml(self) -> str: ...
    def name(self) -> str: ...
    def arch(self) -> int: ...
    def core_count(self) -> int: ...
    def cube_core_count(self) -> int: ...
    def ub_bytes(self) -> int: ...
    def clock_mhz(self) -> float: ...
    def values(self) -> dict[str, tuple[float, str, str, str]]:
        """By key: the value, its unit, its source and the evidence for it."""

class TraceFile:
    """Raises RuntimeError for a file that cannot be written."""

    def __init__(self, path: bytes, cores: set[int]) -> None: ...
    def close(self) -> None: ...

class WaveFile:
    """Raises RuntimeError for a file that cannot be written."""

    def __init__(self, path: bytes, cores: set[int]) -> None: ...
    def close(self) -> None: ...

class Advisers:
    """The recorded launches of a report."""

    def __init__(self, stored: list[tuple[bytes, float]], /) -> None: ...
    def stored(self) -> list[tuple[bytes, float]]: ...
    def advise(self, task_us: float, /) -> tuple[list[dict[str, Any]], str]:
        """The fields of each piece of advice, and the explanation's section."""

class LaunchOptions:
    timing: bool
    checks: bool
    values: bool
    warm_l2: bool
    starts_process: bool
    timeout_s: float | None
    tiling_key: int
    profile: bool
    trace: TraceFile | None
    waves: WaveFile | None
    def set_watch(self, data: int, size: int) -> None: ...
    def set_policy(self, ignore: list[str], fatal: list[str], enable: list[str]) -> None: ...

class Session:
    """Serves the acl calls and launches of the thread that made it, until that closes it."""

    def __init__(self, device: Chip | Session, options: LaunchOptions, /) -> None:
        """Given a session, it is a part of that one: it shares its device and its reports."""

    def attach(self, data: int, size: int, name: str, writable: bool) -> None: ...
    def allocate_scratch(self, size: int, name: str) -> int: ...
    def launch(
        self,
        name: str,
        arch: int,
        auto_sync: bool,
        vf_fusion: bool,
        body: int,
        context: int,
        blocks: int,
        argument_bytes: int,
    ) -> None:
        """Runs the C function body(context) for each block, without the GIL."""

    def report(self, launch: int | None, /) -> dict[str, Any]:
        """The fields of the Report of one launch, or else of the total so far."""

    def launch_count(self) -> int: ...
    def set_files(self, trace: TraceFile | None, waves: WaveFile | None) -> None: ...
    def schedule(self) -> list[tuple[str, int, float, float]]:
        """The kernel, the stream, the start and the end of each launch."""

    def set_raising(self, on: bool) -> None:
        """Whether a fault on PyTorch's stream throws an exception."""

    def leave(self) -> tuple[int, str]:
        """Stops serving the thread, and keeps the reports.

        Returns how many errors of C++ host code were not thrown, and the last message that was.
        """

    def close(self) -> None: ...

# sim/host/host_memory.h documents these three.
def note_allocation(data: int, size: int) -> int: ...
def forget_allocation(data: int, serial: int) -> None: ...
def set_allocation_finder(finder: int) -> None: ...

# A tensor's shape, the values of its ge::DataType and ge::Format, and its address.
_Tensor = tuple[tuple[int, ...], int, int, int]

def load_operators(library: bytes) -> dict[str, Any]:
    """What a host library registers: "definitions", "tiling_classes" and "templates", by type."""

def element_type(code: int) -> tuple[str, str]:
    """The name of a ge::DataType, and the type's spelling in a kernel."""

class OperatorCall:
    """Runs host functions for the chip of this thread's session. A failure is a ValueError."""

    def __init__(
        self,
        library: bytes,
        operator: str,
        inputs: list[list[_Tensor]],
        outputs: list[list[_Tensor]],
        attributes: list[tuple[str, bytes, list[int]]],
    ) -> None: ...
    def infer_types(self) -> list[int]:
        """Of each output tensor."""

    def infer_shapes(self) -> list[list[int] | None]:
        """None stands for an output tensor that the function does not deal with."""

    def tiling(self) -> dict[str, Any]:
        """The fields of TilingResult in sim/host/operators/host_functions.h."""
