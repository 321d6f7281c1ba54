"""One simulated device, for one launch or for the launches of one op.

with DeviceCall(chip, {"timing": False}) as session:
    x_at, y_at = session.attach([("x", x), ("y", y)])
    compiled.library.host_function(c_void_p(x_at), c_void_p(y_at), c_int64(len(x)))
    return session.finish()
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

from numpy.typing import NDArray

from ascsim import _core
from ascsim._chip import Chip
from ascsim._launch.arguments import check_buffer
from ascsim._launch.host_memory import note_owner
from ascsim._launch.options import DEFAULTS, KernelKeywords, native_options
from ascsim._reports.from_library import report_from
from ascsim._reports.open_session import open_session
from ascsim._reports.report import KernelError, Report
from ascsim._reports.trace import open_files
from ascsim._reports.watch import history_from, watched_element
from ascsim._support.dtypes import address_of
from ascsim._toolchain.sources import Files
from ascsim._toolchain.target import Target


@dataclass
class Allocation:
    start: int
    end: int
    members: list[int]  # positions in the list of arrays


def allocations(arrays: Iterable[NDArray[Any]]) -> list[Allocation]:
    """Merges arrays that overlap. The order is that of the arguments, never that of addresses."""
    spans = [(start := address_of(array), start + array.nbytes) for array in arrays]
    merged: list[Allocation] = []
    for position in sorted(range(len(spans)), key=spans.__getitem__):
        start, end = spans[position]
        if merged and start < merged[-1].end:
            merged[-1].end = max(merged[-1].end, end)
            merged[-1].members.append(position)
        elif start < end:
            merged.append(Allocation(start, end, [position]))
    return sorted(merged, key=lambda allocation: min(allocation.members))


class DeviceCall:
    """While it is open, it serves the acl calls and <<<>>> launches of this thread."""

    def __init__(self, chip: Chip, options: KernelKeywords) -> None:
        """It is a part of the thread's open Session, if that is for the same chip."""
        whole = open_session()
        if whole is not None and whole.chip is not chip and whole.chip != chip:
            whole = None
        self._is_part = whole is not None
        self._sources = whole.sources if whole else {}
        self._options = DEFAULTS | cast(KernelKeywords, whole.options if whole else {}) | options
        native = native_options(self._options)
        native.trace, native.waves = open_files.get()
        self._arrays: list[NDArray[Any]] = []  # kept alive while they are GM
        self._native = _core.Session(whole.native if whole else chip._native, native)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._native.close()

    def attach(self, arrays: Sequence[tuple[str, NDArray[Any]]]) -> list[int]:
        """Makes named arrays GM, with no copy, and returns their addresses.

        Give all that may overlap in one call: those share one allocation.
        """
        for name, array in arrays:
            check_buffer(array, f"argument '{name}'")
            self._arrays.append(array)
            if self._is_part:
                note_owner(array)
        for allocation in allocations(array for _, array in arrays):
            members = [arrays[position] for position in sorted(allocation.members)]
            names = " and ".join(f"'{name}'" for name, _ in members)
            self._native.attach(
                allocation.start,
                allocation.end - allocation.start,
                f"argument{'s' * (len(members) > 1)} {names}",
                any(array.flags.writeable for _, array in members),
            )
        # An empty array's address may lie inside another's memory, so it gets a place of its own.
        return [
            address_of(array)
            if array.nbytes
            else self._native.allocate_scratch(0, f"argument '{name}'")
            for name, array in arrays
        ]

    def workspace(self, size: int, name: str) -> int:
        """The address of new, unwritten GM that nothing outside the kernels reads."""
        return self._native.allocate_scratch(size, f"workspace '{name}'")

    def launch(
        self,
        name: str,
        target: Target,
        body: int,
        context: int,
        blocks: int,
        argument_bytes: int = 0,
    ) -> None:
        """Runs the C function body(context), which was compiled for `target`, for each block."""
        switches = target.auto_sync, target.vf_fusion
        self._native.launch(name, target.arch, *switches, body, context, blocks, argument_bytes)

    def finish(self, sources: Files | None = None) -> Report:
        """The total of the launches. Raises KernelError as the options say.

        `sources` are the kernels' files as they were compiled. Others are read from the disk.
        """
        self._sources.update(sources or {})
        fields = self._native.report(None)
        if "watch" in fields:
            dtype = watched_element(self._options["watch"]).dtype
            fields["watch"] = history_from(fields["watch"], dtype)
        report = report_from(fields, self._sources)
        if any(finding.kind == "interrupted" for finding in report.findings):
            raise KeyboardInterrupt
        if report.errors and self._options["raise_on_error"]:
            raise KernelError(report)
        return report
