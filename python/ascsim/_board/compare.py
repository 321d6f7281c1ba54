"""`ascsim.compare`"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ascsim._board.board import clocks_differ, measurements_for, open_results
from ascsim._board.comparison import Comparison
from ascsim._board.times import TimeComparison, compare_times
from ascsim._board.values import Tolerance, compare_values, load
from ascsim._chip import ChipLike
from ascsim._profiles.launches import Launch, check_report_or_path, launches_of, read_report_file
from ascsim._profiles.read import read_profile
from ascsim._profiles.record import ProfileRecord
from ascsim._reports.report import Report
from ascsim._support.basics import StrPath

_L2_CLEARED = "L2 is taken to be empty before each launch, as `msprof op` leaves it."
_L2_AS_REPORTED = (
    "L2 is as the report's run had it: empty at first, unless it was made warm. `msprof op` "
    "empties it before each launch; a profile of a whole program does not."
)
_EVENTS = (
    "There is no profile, so time is by stream events. They include the gaps around launches, L2 "
    "is not emptied, and no threshold applies."
)


def compare(
    simulated: Report | StrPath,
    profile: StrPath | None = None,
    *,
    kernel: str | None = None,
    chip: ChipLike | None = None,
    max_error: float = 15,
    max_pipe_error: float | None = None,
    ulp: float | None = None,
    rtol: float = 0,
    atol: float = 0,
) -> Comparison:
    """Compares an exported folder with its board's results, or a report with a profile.

    `kernel` selects the profile's rows by name. `chip` is simulated instead of the board's chip.
    The allowed errors of the task time and of each pipe's time are in percent. A computed float
    agrees if it is within `ulp` units in the last place (by default 4, or 2 for 16-bit types), or
    within `atol + rtol * |simulated|`.
    """
    limits = {
        "max_error": max_error,
        "max_pipe_error": max_pipe_error,
        "ulp": ulp,
        "rtol": rtol,
        "atol": atol,
    }
    for name, limit in limits.items():
        if limit is not None and not limit >= 0:
            raise ValueError(f"{name} must not be negative, and is {limit}")
    check_report_or_path(simulated)
    if not isinstance(simulated, Report) and not Path(simulated).exists():
        raise FileNotFoundError(f"there is no exported folder or report {simulated}")
    profile_path = None if profile is None else Path(profile)
    if not isinstance(simulated, Report) and Path(simulated).is_dir():
        found = _compare_folder(
            Path(simulated), profile_path, kernel, chip, Tolerance(ulp, rtol, atol)
        )
    elif profile_path is None:
        raise ValueError("a report needs a profile to be compared with; give that second")
    elif chip is not None:
        raise ValueError("a report takes no chip; only an exported folder can be run again")
    elif isinstance(simulated, Report) and simulated.launches > 1:
        raise ValueError(
            f"this report totals {simulated.launches} launches, and a profile has a row for each; "
            "compare the op's exported folder"
        )
    else:
        name, launches = launches_of(simulated)
        found = _compare_report(name, launches, read_profile(profile_path), kernel)

    failures = [f"'{value.name}' differs" for value in found.values if value.mismatches]
    for time in found.times:
        limit = {"task": max_error, "events": None}.get(time.quantity, max_pipe_error)
        if limit is not None and abs(error := time.error_percent or 0) > limit:
            failures.append(
                f"{time.kernel}: {time.quantity} time is off by {error:+.1f}%, over {limit:g}%"
            )
    return replace(found, failures=failures)


def _compare_report(
    chip: str, launches: Sequence[Launch], records: list[ProfileRecord], kernel: str | None
) -> Comparison:
    notes = [_L2_AS_REPORTED]
    times, rows = compare_times(launches, records, kernel, notes)
    clock = next((row.clock_mhz for row in rows if row.clock_mhz), None)
    if clock and clocks_differ(clock, launches[0].clock_mhz):
        notes.append(
            f"The board ran at {clock:g} MHz and the report at {launches[0].clock_mhz:g}. Launch "
            f"again on chip.replace({{'core.clock_mhz': {clock:g}}}), or compare an export."
        )
    return Comparison(
        chip=chip,
        simulated=any(row.simulated for row in rows),
        values=[],
        times=times,
        notes=notes,
        failures=[],
    )


def _compare_folder(
    path: Path,
    profile: Path | None,
    kernel: str | None,
    chip: ChipLike | None,
    tolerance: Tolerance,
) -> Comparison:
    folder, results = open_results(path)
    if "benchmarks" in folder.manifest:
        raise ValueError(f"{path} holds the calibration suite; give it to `ascsim calibrate`")
    notes: list[str] = []
    board = measurements_for(folder, results, profile, chip, notes)
    device = board.chip
    with tempfile.TemporaryDirectory() as scratch:
        ours = folder.path / "simulated"
        if device != folder.chip:
            ours = Path(scratch)
            folder.simulate(device, ours)
            notes.append(
                f"Simulated again on {device} at {device.clock_mhz:g} MHz, since the export was "
                f"for {folder.chip} at {folder.chip.clock_mhz:g} MHz."
            )
        launches = read_report_file(ours / "report.json")[1]
        inputs = folder.path / "inputs"
        values = [
            compare_values(out, load(out, ours, inputs), load(out, results), inputs, tolerance)
            for out in folder.outputs
            if results
        ]
    notes += [f"The simulator reports: {error}" for launch in launches for error in launch.errors]

    times = []
    if board.records:
        notes.append(_L2_CLEARED)
        times = compare_times(launches, board.records, kernel, notes)[0]
    elif board.event_us:
        notes.append(_EVENTS)
        predicted = sum(launch.task_us or 0 for launch in launches)
        times = [
            TimeComparison(
                kernel="all launches",
                quantity="events",
                predicted_us=predicted,
                samples_us=board.event_us,
            )
        ]
    return Comparison(
        chip=device.name,
        simulated=board.simulated,
        values=values,
        times=times,
        notes=notes,
        failures=[],
    )
