"""What `ascsim python` and `pytest --ascsim-chip` do for programs written for a device."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.util import find_spec

import ascsim.triton
from ascsim._chip import Chip
from ascsim._launch.worker_setup import worker_setups
from ascsim._reports.report import Report


def _provide_npu_device() -> None:
    from ascsim._triton import npu_device

    npu_device.install()


def stand_in_for_device(chip: Chip) -> None:
    """Activates Triton and, where PyTorch is installed, gives it an "npu" device."""
    ascsim.triton.activate(chip)
    if find_spec("torch"):
        _provide_npu_device()
        worker_setups["npu"] = _provide_npu_device


def launch_table(reports: Sequence[Report]) -> list[str]:
    """A line for each kernel, in the order of their first launches."""
    by_kernel = defaultdict(list)
    for report in reports:
        by_kernel[report.kernel, report.chip].append(report)
    lines = []
    for (kernel, chip), launches in by_kernel.items():
        times = [report.task_us for report in launches if report.task_us is not None]
        count = f"{len(launches)} launch{'es' * (len(launches) > 1)}"
        time = f"{sum(times) / len(times):.2f} us" if times else "not timed"
        spread = f" on average ({min(times):.2f} to {max(times):.2f})" if len({*times}) > 1 else ""
        lines.append(f"{kernel} on {chip}: {count}, {time}{spread}")
    return lines


def distinct_findings(reports: Iterable[Report], severity: str) -> list[str]:
    """The first of each kind at each line."""
    firsts: dict[tuple[object, ...], str] = {}
    for finding in (one for report in reports for one in report.findings):
        if finding.severity == severity:
            firsts.setdefault((finding.kind, finding.file, finding.line), str(finding))
    return list(firsts.values())
