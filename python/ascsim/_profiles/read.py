"""`ascsim.read_profile`"""

import re
import statistics
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from ascsim._profiles.record import ProfileRecord
from ascsim._profiles.table import CsvRow, CsvTable
from ascsim._support.basics import StrPath
from ascsim._support.pipes import CUBE_PIPES, PIPES

_NAME = ("opname", "name")
_DURATION = ("taskdurationus", "durationus")
_BLOCKS = ("blockdim", "blocknum")
_CORE_TIME = "aivtimeus"
_CUBE_TIME = ("aicoretimeus", "aictimeus")
SIMULATION_MARK = "predicted_by_ascsim.json"  # at the top of a profile that we wrote
_TASKS = "OpBasicInfo"
_CORES = "PipeUtilization"
# A PyTorch profile holds the same tasks in two of these, so a folder gives only the first found.
_FILE_KINDS = (_TASKS, "kernel_details", "op_summary")


def stems_of(pipe: str) -> list[str]:
    """How column titles name a pipe, as in aiv_vec_time(us). The profiler's files differ in it."""
    return {"vector": ["vec"], "mac": ["mac", "cube"]}.get(pipe, [pipe])


def read_profile(path: StrPath) -> list[ProfileRecord]:
    """A record for each task in a profiler's CSV file, or in the files under its folder.

    It reads op_summary_*.csv, kernel_details.csv, and the OpBasicInfo.csv and PipeUtilization.csv
    of `msprof op`. A damaged or ambiguous file raises ValueError.
    """
    place = Path(path)
    if not place.is_dir():
        return _read_marked(place)
    for kind in _FILE_KINDS:
        if files := _named(kind, place.rglob("*")):
            return [record for file in files for record in _read_marked(file)]
    raise ValueError(f"{place} holds no {_TASKS}.csv, kernel_details.csv or op_summary_*.csv")


def _named(kind: str, paths: Iterable[Path]) -> list[Path]:
    """By the time stamps in their names, then so that launch 10 follows launch 9."""
    found = [p for p in paths if re.fullmatch(rf"{kind}.*\.csv", p.name, re.I) and p.is_file()]
    return sorted(found, key=lambda p: re.sub(r"\d+", lambda m: m[0].zfill(30), f"{p.name}/{p}"))


def _companion(path: Path, kind: str) -> Path | None:
    """The other file of one `msprof op` launch; among several, the one with the same suffix."""
    files = _named(kind, path.parent.iterdir())
    if len(files) > 1:
        files = [
            file for file in files if file.name.partition("_")[2] == path.name.partition("_")[2]
        ]
        if len(files) != 1:
            raise ValueError(f"{path.parent} holds several {kind} files; keep one with {path.name}")
    return files[0] if files else None


def _lists_tasks(keys: Collection[str]) -> bool:
    return any(key in keys for key in _NAME) and any(key in keys for key in _DURATION)


def _lists_cores(keys: Collection[str]) -> bool:
    return "blockid" in keys and any(key in keys for key in (_CORE_TIME, *_CUBE_TIME))


def _read_marked(path: Path) -> list[ProfileRecord]:
    simulated = any((folder / SIMULATION_MARK).exists() for folder in path.resolve().parents[:3])
    return [replace(record, simulated=simulated) for record in _read_file(path)]


def _read_file(path: Path) -> list[ProfileRecord]:
    sought = "a name and a duration, such as 'Op Name' and 'Task Duration(us)'"
    table = CsvTable(path, lambda keys: _lists_tasks(keys) or _lists_cores(keys), sought)
    if table.index(*_DURATION) is None:
        tasks = _companion(path, _TASKS)
        if tasks is None or tasks == path:
            raise ValueError(f"{path} has pipe times only; it needs the {_TASKS}.csv beside it")
        return _with_cores(CsvTable(tasks, _lists_tasks, sought), table)
    is_op_profile = table.index("currentfreq", "ratedfreq") is not None or _named(_TASKS, [path])
    if is_op_profile and (cores := _companion(path, _CORES)) and cores != path:
        return _with_cores(table, CsvTable(cores, _lists_cores, "'block_id' and 'aiv_time(us)'"))
    records = [_record(row, [row]) for row in table.rows]
    clock = _implied_clock(table)
    return [replace(record, clock_mhz=record.clock_mhz or clock) for record in records]


def _with_cores(tasks: CsvTable, cores: CsvTable) -> list[ProfileRecord]:
    if len(tasks.rows) != 1:
        raise ValueError(f"{tasks.path} has {len(tasks.rows)} tasks, but {cores.path} is for one")
    return [_record(tasks.rows[0], cores.rows)]


def _mean(rows: list[CsvRow], *keys: str) -> float | None:
    numbers = [number for row in rows if (number := row.number(*keys)) is not None]
    return statistics.fmean(numbers) if numbers else None


def _label(cell: str | None) -> str:
    """Without the apostrophe that keeps a spreadsheet from reading it as a formula."""
    return re.sub(r"^'(?=['\s]*[-=+@])", "", cell or "")


def _pipe_us(cores: list[CsvRow], unit: str, pipes: Iterable[str]) -> dict[str, float]:
    """`unit` is "aiv" or "aic". A pipe without a column is left out."""
    keys = {pipe: [f"{unit}{stem}timeus" for stem in stems_of(pipe)] for pipe in pipes}
    return {pipe: us for pipe in keys if (us := _mean(cores, *keys[pipe])) is not None}


def _plausible(core_us: float | None, task_us: float | None) -> float | None:
    """The first rows of a capture can give a core time far above the task's, which is wrong."""
    return core_us if core_us is None or task_us is None or core_us <= 1.1 * task_us else None


def _record(task: CsvRow, cores: list[CsvRow]) -> ProfileRecord:
    task_us = task.number(*_DURATION)
    core_us = _mean(cores, _CORE_TIME)
    op_type = _label(task.text("optype", "type"))
    cube_us = _mean(cores, *_CUBE_TIME)
    return ProfileRecord(
        name=_label(task.text(*_NAME)),
        task_us=task_us,
        pipe_us=_pipe_us(cores, "aiv", PIPES),
        core_us=_plausible(core_us, task_us),
        cube_pipe_us=_pipe_us(cores, "aic", CUBE_PIPES) if cube_us else {},
        cube_core_us=_plausible(cube_us or None, task_us),
        blocks=task.count(*_BLOCKS) or None,
        clock_mhz=task.number("currentfreq") or None,
        op_type=None if op_type.upper() in ("", "N/A", "NA") else op_type,
        vector_only=False if cube_us else None if core_us is None else core_us > 0,
    )


def _implied_clock(table: CsvTable) -> float | None:
    """From cycles, which are summed over blocks, and core time; None unless the rows agree.

    A task with more blocks than cores gives a half or less of the clock, and is left out.
    """
    clocks = []
    for row in table.rows:
        cycles, time = row.number("aivtotalcycles"), row.number(_CORE_TIME)
        blocks = row.count("mixblockdim", "mixblocknum") or row.count(*_BLOCKS)
        if not time:
            cycles, time = row.number("aictotalcycles"), row.number(*_CUBE_TIME)
            blocks = row.count(*_BLOCKS)
        if cycles and time and blocks and 1100 < cycles / time / blocks < 2200:
            clocks.append(cycles / time / blocks)
    if not clocks:
        return None
    median = statistics.median(clocks)
    agreeing = sum(abs(clock / median - 1) < 0.01 for clock in clocks)
    return float(round(median)) if agreeing >= 0.9 * len(clocks) else None
