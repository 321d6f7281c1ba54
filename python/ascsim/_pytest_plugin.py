"""The option --ascsim-chip and the fixture `ascsim_baseline`, which pytest finds by entry point."""

import re
import warnings
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import TYPE_CHECKING

import pytest

import ascsim

if TYPE_CHECKING:
    from ascsim._chip import Chip
    from ascsim._reports.report import Report

_CHIP = "--ascsim-chip"
_UPDATE = "--ascsim-update-baselines"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("ascsim").addoption(
        _UPDATE, action="store_true", help="save each report as the new baseline of its test"
    )
    parser.getgroup("ascsim").addoption(
        _CHIP, metavar="CHIP", help='run Triton kernels, and the "npu" device, on this chip'
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Before any conftest.py, since that may import torch_npu."""
    if name := early_config.known_args_namespace.ascsim_chip:
        from ascsim._unchanged_programs import stand_in_for_device

        try:
            chip = ascsim.Chip(name)
            stand_in_for_device(chip)
        except (ImportError, ValueError, OSError) as error:
            raise pytest.UsageError(f"{_CHIP}: {error}") from None
        early_config.pluginmanager.register(_SessionPerTest(chip))


class _SessionPerTest:
    def __init__(self, chip: "Chip") -> None:
        self._chip = chip

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """A warning of the simulator's becomes one of Python's, which pytest lists or raises."""
        from ascsim._unchanged_programs import distinct_findings, launch_table

        session = ascsim.Session(self._chip)
        try:
            with session:
                yield
        finally:
            item.add_report_section("call", "ascsim", "\n".join(launch_table(session.reports)))
            for text in distinct_findings(session.reports, "warning"):
                warnings.warn_explicit(text, RuntimeWarning, str(item.path), item.location[1] or 0)


@pytest.fixture
def ascsim_baseline(request: pytest.FixtureRequest) -> Callable[..., None]:
    """ascsim_baseline(report) fails the test if the kernel has slowed down or gained a finding."""
    folder = request.path.parent / "ascsim_baselines" / request.path.stem
    used = set()

    def check(report: "Report", name: str = "", *, max_slowdown: float = 5) -> None:
        __tracebackhide__ = True
        if not isinstance(report, ascsim.Report):
            raise TypeError(f"a baseline is a Report, such as a result's .report: {report!r:.60}")
        test = "-".join(filter(None, [*request.node.nodeid.split("::")[1:], name]))
        path = folder / (
            re.sub(r"[^\w.\[\]=+-]", lambda found: f"%{ord(found[0]):02X}", test) + ".json"
        )
        if path in used:
            raise ValueError("a test with several baselines must give each one a name of its own")
        used.add(path)
        if request.config.getoption(_UPDATE):
            folder.mkdir(parents=True, exist_ok=True)
            return replace(report, _profile=report._profile.without_timeline()).save(path)
        if not path.exists():
            pytest.fail(f"there is no baseline {path}; pytest {_UPDATE} writes it")
        change = ascsim.diff(ascsim.load_report(path), report)
        if problems := change.regressions(max_slowdown):
            pytest.fail(f"{'; '.join(problems)}\n{change}\nTo accept this, run pytest {_UPDATE}")
        return None

    return check
