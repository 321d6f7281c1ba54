"""`ascsim.Session`"""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self, Unpack, cast

from ascsim import _core
from ascsim._chip import Chip, ChipLike
from ascsim._launch.chips import chip_for_build
from ascsim._launch.host_memory import install_finder
from ascsim._launch.options import (
    DEFAULTS,
    KernelKeywords,
    LaunchKeywords,
    check_keywords,
    native_options,
)
from ascsim._reports.from_library import report_from
from ascsim._reports.open_session import OpenSession, inside, open_session
from ascsim._reports.report import KernelError, Report
from ascsim._reports.trace import open_files


@dataclass(frozen=True, kw_only=True)
class ScheduledLaunch:
    """When a launch ran in its Session. Launches on different streams may overlap."""

    __module__ = "ascsim"

    kernel: str
    stream: int  # 0 is the default stream; the others are numbered as they are first used
    start_us: float
    end_us: float


class Session:
    """One simulated device for a `with` block. Its launches share L2, and only the first is cold.

    Kernels, ops and operators on this thread run on it, unless they are given another chip. So do
    the launches of any loaded C++ library. `options` are defaults for the keywords of a launch. An
    error in a C++ library's launch raises KernelError at the latest when the block ends.
    """

    __module__ = "ascsim"

    def __init__(self, chip: ChipLike | None = None, **options: Unpack[LaunchKeywords]) -> None:
        check_keywords(options, LaunchKeywords, "a session")
        self._chip, self._given = chip_for_build(chip), options
        self._options = DEFAULTS | cast(KernelKeywords, options)
        self._native_options = native_options(self._options)
        self._native: _core.Session | None = None
        self._reports: list[Report] = []
        self._sources: dict[str, bytes | None] = {}
        self._block = ExitStack()

    def __enter__(self) -> Self:
        if self._native is not None:
            raise ValueError("a Session serves one `with` block; make a new one")
        install_finder()
        self._native_options.trace, self._native_options.waves = open_files.get()
        self._native = _core.Session(self._chip._native, self._native_options)
        self._native.set_raising(bool(self._options["raise_on_error"]))
        opened = OpenSession(self._chip, self._given, self._native, self._sources)
        self._block.enter_context(inside(opened))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._block.close()
        if outer := open_session():
            outer.native.set_files(*open_files.get())
        unraised, thrown = self._started().leave()
        was_thrown = isinstance(error, RuntimeError) and thrown and thrown in str(error)
        if was_thrown or (unraised and error is None):
            report = self.report
            if any(finding.kind == "interrupted" for finding in report.findings):
                raise KeyboardInterrupt
            if self._options["raise_on_error"]:
                raise KernelError(report) from error

    def __repr__(self) -> str:
        launches = self._native.launch_count() if self._native else 0
        return f"<Session on {self._chip}: {launches} launches>"

    @property
    def chip(self) -> Chip:
        return self._chip

    @property
    def reports(self) -> list[Report]:
        """The report of each launch so far, in order."""
        count = self._started().launch_count()
        self._reports += [self._report_of(at) for at in range(len(self._reports), count)]
        return list(self._reports)

    @property
    def report(self) -> Report:
        """The total of the launches so far."""
        return self._report_of(None)

    @property
    def schedule(self) -> list[ScheduledLaunch]:
        """When each launch so far ran. Only a loaded C++ library can use several streams."""
        return [
            ScheduledLaunch(kernel=kernel, stream=stream, start_us=start_us, end_us=end_us)
            for kernel, stream, start_us, end_us in self._started().schedule()
        ]

    def _started(self) -> _core.Session:
        if self._native is None:
            raise ValueError("the Session has not begun; use it in a `with` statement")
        return self._native

    def _report_of(self, launch: int | None) -> Report:
        fields = self._started().report(launch)
        fields.pop("watch", None)  # The launch's own report has it.
        return report_from(fields, self._sources)
