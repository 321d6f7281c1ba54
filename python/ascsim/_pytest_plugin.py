"""The pytest fixture `ascsim_baseline`. pytest finds it through the package's entry point."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import pytest

import ascsim

if TYPE_CHECKING:
    from ascsim._reports.report import Report

_UPDATE = "--ascsim-update-baselines"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("ascsim").addoption(
        _UPDATE, action="store_true", help="save each report as the baseline of its test"
    )


@pytest.fixture
def ascsim_baseline(request: pytest.FixtureRequest) -> Callable[..., None]:
    """ascsim_baseline(report) fails the test if the kernel has slowed down or gained a finding."""
    folder = request.path.parent / "ascsim_baselines" / request.path.stem
    used = set()

    def check(report: "Report", name: str = "", *, max_slowdown: float = 5) -> None:
        __tracebackhide__ = True
        test = "-".join(filter(None, [*request.node.nodeid.split("::")[1:], name]))
        path = folder / (
            re.sub(r"[^\w.\[\]=+-]", lambda found: f"%{ord(found[0]):02X}", test) + ".json"
        )
        if path in used:
            raise ValueError("a test with several baselines must give each one a name of its own")
        used.add(path)
        if request.config.getoption(_UPDATE):
            folder.mkdir(parents=True, exist_ok=True)
            return report.save(path)
        if not path.exists():
            pytest.fail(f"there is no baseline {path}; pytest {_UPDATE} writes it")
        change = ascsim.diff(ascsim.load_report(path), report)
        if problems := change.regressions(max_slowdown):
            pytest.fail(f"{'; '.join(problems)}\n{change}\nTo accept this, run pytest {_UPDATE}")
        return None

    return check
