"""Ranks a chip's parameters by their effect on a kernel's time."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from fnmatch import fnmatchcase
from numbers import Real
from typing import Unpack

import pandas as pd

from ascsim._chip import Chip, ChipLike
from ascsim._studies.job import StudyJob
from ascsim._studies.space import check_accepts
from ascsim._studies.study import Study, StudyKeywords

_OP_PATTERNS = ("op.*.latency_cycles", "op.*.interval_cycles")
# These are no amounts, or (gm.efficiency) only repeat another key.
_LEFT_OUT = ("op.*", "ub.bank*", "core.system_counter_mhz", "gm.efficiency")
_CUBE_TABLES = ("l0", "l1.", "bias_table.", "scale_buffer.", "cube_", "mte1.", "mac.", "fixpipe.")
_SWITCH_UNIT = "0 or 1"
_BYTES_STEP, _SMALL_BYTES_STEP = 1024, 128


def _default_keys(chip: Chip) -> list[str]:
    plain = (key for key in chip.values if not any(fnmatchcase(key, out) for out in _LEFT_OUT))
    amounts = (key for key in plain if chip[key] != 0 and chip.values[key].unit != _SWITCH_UNIT)
    return [*amounts, *_OP_PATTERNS]


def _scaled(chip: Chip, key: str, factor: float) -> float:
    value, unit = chip[key], chip.values[key].unit
    if key.endswith("efficiency"):
        return min(value * factor, 1)
    if unit not in ("count", "bytes"):
        return value * factor
    step = 1 if unit == "count" else _BYTES_STEP if value > 8 * _BYTES_STEP else _SMALL_BYTES_STEP
    return (math.ceil if factor > 1 else math.floor)(round(value * factor / step, 6)) * step


def _called_with_chip(run: Callable[..., object]) -> Callable[[Chip], object]:
    try:
        check_accepts(run, "run", ["chip"])
    except TypeError:
        if not callable(run):
            raise
        return run
    return lambda chip: run(chip=chip)


def sensitivity(
    run: Callable[..., object],
    chip: ChipLike = "910B1",
    keys: Iterable[str] | None = None,
    executor: Executor | None = None,
    *,
    factor: float = 1.25,
    **keywords: Unpack[StudyKeywords],
) -> pd.DataFrame:
    """Times `run(chip)` with each key divided by `factor`, and with each key multiplied by it.

    The table has a row for each key, sorted by `effect`. The effect is the larger of the two
    changes in task time, as a fraction. A key that contains `*` scales all matching keys together.
    By default, all keys that are quantities are tried, but the cube's keys only if `run` uses the
    cube. The other arguments are those of `sweep`.
    """
    base = Chip(chip)
    if not (isinstance(factor, Real) and 1 < float(factor) < math.inf):
        raise ValueError(f"factor must be a number above 1, not {factor!r}")
    names = _default_keys(base) if keys is None else [keys] if isinstance(keys, str) else keys
    groups = {name: base._matching(name) for name in names}
    call = _called_with_chip(run)

    def run_scaled(chip: Chip, key: str | None, scale: float) -> object:
        members = [] if key is None else groups[key]
        return call(chip.replace({k: _scaled(chip, k, scale) for k in members}) if key else chip)

    scales = (1 / factor, factor)
    job, total = StudyJob(run_scaled), len(groups) * len(scales) + 1
    with Study(job, ["chip", "key", "scale"], total, executor, wrapped=[run], **keywords) as study:
        [unchanged] = study.run([{"chip": base, "key": None, "scale": 1}])
        if unchanged.error is not None:
            raise ValueError(f"run fails on the unchanged {base}, with {unchanged.error}")
        if not unchanged.task_us:
            raise ValueError("run launches nothing, so no key can change its time")
        if keys is None and not unchanged.used_cube:
            groups = {name: groups[name] for name in groups if not name.startswith(_CUBE_TABLES)}
        points = [{"chip": base, "key": key, "scale": scale} for key in groups for scale in scales]
        outcomes = study.run(points)

    rows = []
    for (name, members), *pair in zip(groups.items(), outcomes[::2], outcomes[1::2], strict=True):
        values = [base.values[key] for key in members]
        times = [outcome.figures.get("task_us", math.nan) for outcome in pair]
        changes = [abs(us / unchanged.task_us - 1) for us in times if not math.isnan(us)]
        value = values[0].value if len(values) == 1 else math.nan
        evidence = ", ".join(sorted({value.evidence for value in values}))
        effect = max(changes, default=math.nan)
        rows.append((name, effect, times[0], unchanged.task_us, times[1], value, evidence))
    columns = ["key", "effect", "lower_us", "task_us", "higher_us", "value", "evidence"]
    table = pd.DataFrame(rows, columns=columns)
    errors = [
        low.error or high.error for low, high in zip(outcomes[::2], outcomes[1::2], strict=True)
    ]
    table["error"] = pd.Series(errors, dtype=object)
    return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)
