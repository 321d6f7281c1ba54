"""Pairs a profile's rows with simulated launches, and compares their times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from ascsim._profiles.launches import Launch
from ascsim._profiles.record import ProfileRecord
from ascsim._support.pipes import CUBE_PIPES, named_cube_times


@dataclass(frozen=True, kw_only=True)
class TimeComparison:
    """One predicted time beside the board's."""

    __module__ = "ascsim"

    kernel: str
    quantity: str  # "task" or a pipe, named as in Report.bottleneck
    predicted_us: float
    samples_us: list[float]  # one for each repeat on the board

    @property
    def measured_us(self) -> float:
        return median(self.samples_us)

    @property
    def error_percent(self) -> float | None:
        """Positive if the predicted time is longer. It is None if the measured time is zero."""
        return 100 * (self.predicted_us / self.measured_us - 1) if self.measured_us else None


def rows_of(kernel: str, records: Sequence[ProfileRecord]) -> list[ProfileRecord]:
    """Those named as the kernel is, be it plainly, mangled or with a suffix."""
    name = re.escape(base := kernel.partition("<")[0].rpartition("::")[2].strip())
    for pattern in (rf"^{name}$", rf"^_Z\w*?{len(base)}{name}|(^|\W){name}($|\W|_\d|_mix|_aiv)"):
        if rows := [record for record in records if re.search(pattern, record.name)]:
            return rows
    return []


def _chosen_rows(choice: str, records: Sequence[ProfileRecord]) -> list[ProfileRecord]:
    exact = [record for record in records if record.name == choice]
    return exact or [record for record in records if choice.lower() in record.name.lower()]


def _listed(records: Sequence[ProfileRecord]) -> str:
    names = list(dict.fromkeys(record.name for record in records))
    return ", ".join(names[:12]) + (", ..." if len(names) > 12 else "") or "no task"


def _rounds(launches: list[Launch]) -> list[list[Launch]]:
    """The repeats of a program that launches the same things again."""
    work = [(launch.blocks, launch.instructions, launch.moved_bytes) for launch in launches]
    size = next(n for n in range(1, len(work) + 1) if work[:n] * (len(work) // n) == work)
    return [launches[at : at + size] for at in range(0, len(launches), size)]


def _pair(
    groups: dict[str, list[Launch]], records: Sequence[ProfileRecord], choice: str | None
) -> dict[str, list[ProfileRecord]]:
    if choice is not None:
        chosen = _chosen_rows(choice, records)
        if not chosen:
            raise ValueError(
                f"no task in the profile matches '{choice}'; it has {_listed(records)}"
            )
        records = chosen
    pairs = {name: rows for name in groups if (rows := rows_of(name, records))}
    if not pairs and len(groups) == 1 and len({record.name for record in records}) == 1:
        pairs = {next(iter(groups)): list(records)}
    if not pairs:
        raise ValueError(
            f"the report has {', '.join(groups)}, but the profile has {_listed(records)}; "
            "say which with --kernel"
        )
    return pairs


def _pipe_times(task: Launch | ProfileRecord) -> dict[str, float]:
    """A launch on cube cores alone has no vector pipes to compare."""
    cube_only = isinstance(task, Launch) and task.cube_cores and not task.cores
    return ({} if cube_only else task.pipe_us) | named_cube_times(task.cube_pipe_us)


def _gives(row: ProfileRecord, pipe: str) -> bool:
    """A row of vector cores alone says that the cube's pipes were idle."""
    return pipe in _pipe_times(row) or (bool(row.vector_only) and pipe in CUBE_PIPES.values())


def _total(tasks: Sequence[Launch | ProfileRecord], pipe: str) -> float:
    return sum(_pipe_times(task).get(pipe, 0) for task in tasks)


def compare_times(
    launches: Sequence[Launch],
    records: Sequence[ProfileRecord],
    choice: str | None,
    notes: list[str],
) -> tuple[list[TimeComparison], list[ProfileRecord]]:
    """A kernel that one round launches several times is summed, and each side is the median of its
    rounds. Also gives the rows used."""
    if not launches:
        raise ValueError("the report has no launch to compare")
    groups: dict[str, list[Launch]] = {}
    for launch in launches:
        if launch.task_us is None:
            raise ValueError(f"the launch of {launch.kernel} was not timed, or did not finish")
        groups.setdefault(launch.kernel.partition("<")[0], []).append(launch)
    pairs = _pair(groups, [record for record in records if record.task_us is not None], choice)
    if choice is None and len(pairs) < len(groups):
        notes.append(
            f"The profile lacks {', '.join(name for name in groups if name not in pairs)}."
        )

    times = []
    for name, rows in pairs.items():
        ours = _rounds(groups[name])
        size = len(ours[0])
        if len(rows) < size:
            raise ValueError(
                f"{name} is launched {size} times, but the profile has {len(rows)} rows"
            )
        if len(rows) % size:
            notes.append(
                f"The last {len(rows) % size} rows of {name} are left out: no whole round."
            )
        if any(row.blocks not in (None, ours[0][i % size].blocks) for i, row in enumerate(rows)):
            notes.append(f"Some rows of {name} have another block count than the simulated launch.")
        if any(launch.cube_cores for launch in ours[0]):
            if all(row.vector_only for row in rows):
                notes.append(f"No row of {name} ran on cube cores, but the simulated launch did.")
        elif any(row.vector_only is False for row in rows):
            notes.append(f"Some rows of {name} did not run on vector cores alone.")
        rounds = [rows[at : at + size] for at in range(0, len(rows) - size + 1, size)]
        label = name if size == 1 else f"{name} x {size}"
        tasks = [sum(row.task_us or 0 for row in one) for one in rounds]
        times.append(
            TimeComparison(
                kernel=label,
                quantity="task",
                predicted_us=median(sum(launch.task_us or 0 for launch in one) for one in ours),
                samples_us=tasks,
            )
        )
        for pipe in dict.fromkeys(pipe for launch in ours[0] for pipe in _pipe_times(launch)):
            known = [one for one in rounds if all(_gives(row, pipe) for row in one)]
            if samples := [_total(one, pipe) for one in known]:
                predicted = median(_total(one, pipe) for one in ours)
                times.append(
                    TimeComparison(
                        kernel=label, quantity=pipe, predicted_us=predicted, samples_us=samples
                    )
                )
    return times, [row for rows in pairs.values() for row in rows]
