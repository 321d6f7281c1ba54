"""Writes predictions in the profiler's own layout and columns."""

import csv
import json
import math
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ascsim._profiles.launches import Launch, LaunchCore, launches_of
from ascsim._profiles.read import SIMULATION_MARK, stems_of
from ascsim._reports.report import Report
from ascsim._support.basics import StrPath
from ascsim._support.files import draft_folder

_CORE_TIME_TITLES = {"aiv": ["aiv_time(us)"], "aic": ["aic_time(us)", "aicore_time(us)"]}


def _times(unit: str, stems: str) -> list[str]:
    return [f"{unit}_{stem}_{what}" for stem in stems.split() for what in ("time(us)", "ratio")]


def _scalar_details(unit: str, stalls: str) -> list[str]:
    stems = ["single", "dual", *stalls.split(), "wait_ib", "wait"]
    return [*_times(unit, "scalar"), *(f"{unit}_scalar_{stem}_time(us)" for stem in stems)]


_TASK_COLUMNS = [
    *("Op Name", "Op Type", "Task Duration(us)", "Block Dim", "Mix Block Dim", "Device Id", "Pid"),
    *("Current Freq", "Rated Freq", ""),
]
_CORE_COLUMNS = [
    *("block_id", "sub_block_id", "aic_time(us)", "aic_total_cycles"),
    *(*_times("aic", "cube mte1 mte2 mte3"), "aic_mte3_active_bw(GB/s)"),
    *(*_times("aic", "fixpipe"), "aic_fixpipe_active_bw(GB/s)", "aic_icache_miss_rate"),
    *_scalar_details("aic", "mte1_stall mte2_stall mte3_stall cube_stall"),
    *("aiv_time(us)", "aiv_total_cycles", *_times("aiv", "vec mte2"), "aiv_mte2_active_bw(GB/s)"),
    *(*_times("aiv", "mte3"), "aiv_mte3_active_bw(GB/s)", "aiv_icache_miss_rate"),
    *(*_scalar_details("aiv", "mte2_stall mte3_stall stall_by_ub vector_stall"), ""),
]
_CUBE_SUMMARY = [
    *("aicore_time(us)", "aic_total_cycles", *_times("aic", "mac scalar mte1 mte2 fixpipe")),
    "aic_icache_miss_rate",
]
_VECTOR_SUMMARY = ["aiv_time(us)", "aiv_total_cycles", *_times("aiv", "vec scalar mte2 mte3")]
_SUMMARY_COLUMNS = [
    *("Device_id", "Model ID", "Task ID", "Stream ID", "Op Name", "OP Type", "OP State"),
    *("Task Type", "Task Start Time(us)", "Task Duration(us)", "Task Wait Time(us)"),
    *("Block Dim", "Mix Block Dim", "HF32 Eligible"),
    *("Input Shapes", "Input Data Types", "Input Formats"),
    *("Output Shapes", "Output Data Types", "Output Formats", "Context ID"),
    *(*_CUBE_SUMMARY, *_VECTOR_SUMMARY, "aiv_icache_miss_rate", "cube_utilization(%)"),
]
_Row = Mapping[str, str | int | float]


def _cell(value: str | int | float) -> str:
    if isinstance(value, float):
        return f"{value:.6f}"
    return re.sub(r"^(?=['\s]*[-=+@])", "'", str(value))  # or a spreadsheet would run it


def _write_table(path: Path, columns: Sequence[str], rows: Iterable[_Row], absent: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        table = (
            [_cell(row.get(title, absent if title else "")) for title in columns] for row in rows
        )
        csv.writer(file, lineterminator="\n").writerows([columns, *table])


def _unit_cells(
    unit: str, cores: Sequence[LaunchCore], clock_mhz: float, whole_us: float | None = None
) -> dict[str, str | int | float]:
    """Mean times and summed cycles. Ratios are of `whole_us`, or else of the cores' own time."""
    cycles, per_us = sum(core.cycles for core in cores), len(cores) * clock_mhz
    whole = cycles / per_us if whole_us is None else whole_us
    cells: dict[str, str | int | float] = {f"{unit}_total_cycles": round(cycles)}
    cells |= dict.fromkeys(_CORE_TIME_TITLES[unit], cycles / per_us)
    for pipe in cores[0].busy_cycles:
        us = sum(core.busy_cycles[pipe] for core in cores) / per_us
        for stem in stems_of(pipe):
            cells[f"{unit}_{stem}_time(us)"] = us
            cells[f"{unit}_{stem}_ratio"] = us / whole if whole else 0.0
    return cells


def _mix_blocks(launch: Launch) -> int:
    """The vector blocks of a launch that also has cube blocks."""
    return sum(core.blocks for core in launch.cores) if launch.cube_cores else 0


def _core_rows(launch: Launch) -> Iterable[_Row]:
    """A cube core is followed by the vector cores of its group."""

    def row(number: int, name: str, unit: str, core: LaunchCore) -> _Row:
        cells = _unit_cells(unit, [core], launch.clock_mhz, launch.task_us or 0)
        return {"block_id": number, "sub_block_id": name, **cells}

    groups = len(launch.cube_cores) or len(launch.cores)
    size = math.ceil(len(launch.cores) / max(groups, 1))
    for number in range(groups):
        if launch.cube_cores:
            yield row(number, "cube0", "aic", launch.cube_cores[number])
        for member, core in enumerate(launch.cores[number * size : (number + 1) * size]):
            yield row(number, f"vector{member}", "aiv", core)


def _write_launch(folder: Path, suffix: str, launch: Launch) -> None:
    clock = f"{launch.clock_mhz:g}"
    task: _Row = {
        "Op Name": launch.kernel,
        "Op Type": "vector" if not launch.cube_cores else "mix" if launch.cores else "cube",
        "Task Duration(us)": launch.task_us or 0.0,
        "Block Dim": launch.blocks,
        "Mix Block Dim": _mix_blocks(launch) or "NA",
        "Device Id": 0,
        "Current Freq": clock,
        "Rated Freq": clock,
    }
    _write_table(folder / f"OpBasicInfo{suffix}.csv", _TASK_COLUMNS, [task], "NA")
    _write_table(folder / f"PipeUtilization{suffix}.csv", _CORE_COLUMNS, _core_rows(launch), "NA")


def _summary_rows(launches: Sequence[Launch]) -> Iterable[_Row]:
    start = 0.0
    for number, launch in enumerate(launches):
        cube, vector = launch.cube_cores, launch.cores
        yield {
            **dict.fromkeys([*_CUBE_SUMMARY, *_VECTOR_SUMMARY, "Device_id", "Stream ID"], 0),
            "Task Wait Time(us)": 0,
            "Task ID": number,
            "Op Name": launch.kernel,
            "OP Type": launch.kernel,
            "Task Type": "AI_VECTOR_CORE" if not cube else "MIX_AIC" if vector else "AI_CORE",
            "Block Dim": launch.blocks,
            "Mix Block Dim": _mix_blocks(launch),
            "Task Start Time(us)": start,
            "Task Duration(us)": launch.task_us or 0.0,
            "cube_utilization(%)": 100 * launch.cube_utilization,
            **(_unit_cells("aiv", vector, launch.clock_mhz) if vector else {}),
            **(_unit_cells("aic", cube, launch.clock_mhz) if cube else {}),
            **({"aic_icache_miss_rate": "N/A"} if cube else {}),
        }
        start += launch.task_us or 0


def write_launches(launches: Sequence[Launch], folder: Path) -> Path:
    timed = [launch for launch in launches if launch.task_us is not None]
    if not timed:
        raise ValueError("there is no timed launch to write as a profile")
    stamp = time.strftime("%Y%m%d%H%M%S")
    target = folder / f"OPPROF_{stamp}_ASCSIM{os.urandom(4).hex().upper()}"
    seen: Counter[str] = Counter()
    with draft_folder(target) as draft:
        _write_table(
            draft / f"op_summary_{stamp}.csv", _SUMMARY_COLUMNS, _summary_rows(timed), "N/A"
        )
        for number, launch in enumerate(timed):
            name = re.sub(r"\W", "_", launch.kernel)[:100] or "kernel"
            if len(timed) == 1:
                _write_launch(draft, "", launch)
            else:
                _write_launch(draft / name / str(seen[name]), f"_{stamp}{number:06}", launch)
            seen[name] += 1
        mark = {"format": 1, "note": "These times are predictions by ascsim, not measurements."}
        (draft / SIMULATION_MARK).write_text(json.dumps(mark) + "\n")
    return target


def write_profile(report: Report | StrPath, folder: StrPath) -> Path:
    """Writes a report, or a report file, in the format of the vendor's profiler.

    Like `msprof op`, it creates a new OPPROF_* folder inside `folder`. It returns that new folder.
    """
    return write_launches(launches_of(report)[1], Path(folder))
