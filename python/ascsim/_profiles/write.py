"""Writes predictions in the profiler's own layout and columns."""

import csv
import json
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ascsim._profiles.launches import Launch, launches_of
from ascsim._profiles.read import SIMULATION_MARK
from ascsim._reports.report import Report
from ascsim._support.basics import StrPath
from ascsim._support.files import draft_folder
from ascsim._support.pipes import PIPE_STYLES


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
_SUMMARY_COLUMNS = [
    *(
        "Device_id",
        "Model ID",
        "Task ID",
        "Stream ID",
        "Op Name",
        "OP Type",
        "OP State",
        "Task Type",
    ),
    *(
        "Task Start Time(us)",
        "Task Duration(us)",
        "Task Wait Time(us)",
        "Block Dim",
        "Mix Block Dim",
    ),
    "HF32 Eligible",
    *(
        f"{side} {what}"
        for side in ("Input", "Output")
        for what in ("Shapes", "Data Types", "Formats")
    ),
    *("Context ID", *_CUBE_SUMMARY, "aiv_time(us)", "aiv_total_cycles"),
    *(*_times("aiv", "vec scalar mte2 mte3"), "aiv_icache_miss_rate", "cube_utilization(%)"),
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


def _vector_cells(
    core_us: float, cycles: float, pipe_us: Mapping[str, float], whole_us: float
) -> _Row:
    cells = {"aiv_time(us)": float(core_us), "aiv_total_cycles": round(cycles)}
    for pipe, style in PIPE_STYLES.items():
        cells[f"aiv_{style.profiler_name}_time(us)"] = float(pipe_us[pipe])
        cells[f"aiv_{style.profiler_name}_ratio"] = pipe_us[pipe] / whole_us if whole_us else 0.0
    return cells


def _write_launch(folder: Path, suffix: str, launch: Launch) -> None:
    clock = f"{launch.clock_mhz:g}"
    task: _Row = {
        "Op Name": launch.kernel,
        "Op Type": "vector",
        "Task Duration(us)": launch.task_us or 0.0,
        "Block Dim": launch.blocks,
        "Device Id": 0,
        "Current Freq": clock,
        "Rated Freq": clock,
    }
    _write_table(folder / f"OpBasicInfo{suffix}.csv", _TASK_COLUMNS, [task], "NA")
    cores = []
    for number, (cycles, busy) in enumerate(launch.cores):
        pipe_us = {pipe: count / launch.clock_mhz for pipe, count in busy.items()}
        cells = _vector_cells(cycles / launch.clock_mhz, cycles, pipe_us, launch.task_us or 0)
        cores.append({"block_id": number, "sub_block_id": "vector0", **cells})
    _write_table(folder / f"PipeUtilization{suffix}.csv", _CORE_COLUMNS, cores, "NA")


def _summary_rows(launches: Sequence[Launch]) -> Iterable[_Row]:
    start = 0.0
    for number, launch in enumerate(launches):
        cycles = sum(cycles for cycles, _ in launch.cores)
        core_us = cycles / max(len(launch.cores), 1) / launch.clock_mhz
        yield {
            **dict.fromkeys([*_CUBE_SUMMARY, "Device_id", "Stream ID", "Mix Block Dim"], 0),
            **dict.fromkeys(["Task Wait Time(us)", "cube_utilization(%)"], 0),
            "Task ID": number,
            "Op Name": launch.kernel,
            "OP Type": launch.kernel,
            "Task Type": "AI_VECTOR_CORE",
            "Block Dim": launch.blocks,
            "Task Start Time(us)": start,
            "Task Duration(us)": launch.task_us or 0.0,
            **_vector_cells(core_us, cycles, launch.pipe_us, core_us),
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
    """Writes a report, or a report file, as the profiler would have measured it.

    Like `msprof op`, it adds a new OPPROF_* folder inside `folder`, and returns that.
    """
    return write_launches(launches_of(report)[1], Path(folder))
