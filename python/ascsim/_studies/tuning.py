"""The results of `tune`."""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ascsim._reports.parts import used_bytes
from ascsim._reports.report import Report
from ascsim._studies.outcome import UB_COLUMN
from ascsim._studies.study import column_of

SHAPE = "shape"  # the keyword by which `run` gets it, and its column
_RUNNERS_UP_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tuning:
    """What `tune` found."""

    __module__ = "ascsim"

    params: dict[str, Any]
    report: Report
    runners_up: pd.DataFrame  # the other rows within `tolerance`, fastest first
    tolerance: float  # as a fraction of the best time
    table: pd.DataFrame  # every point tried, as `sweep` gives them, and the UB that it used

    def __repr__(self) -> str:
        def line(row: dict[Any, Any], task_us: float | None) -> str:
            return f"{task_us:.2f} us with " + ", ".join(f"{n}={row[n]}" for n in self.params)

        lines = [f"best of {len(self.table)} points: {line(self.params, self.report.task_us)}"]
        if close := self.runners_up.to_dict("records"):
            lines.append(f"{len(close)} more within {self.tolerance:.1%}, too close to call:")
            lines += [f"  {line(row, row['task_us'])}" for row in close[:_RUNNERS_UP_SHOWN]]
        return "\n".join(lines)


class Tunings(Mapping[Hashable, Tuning]):
    """What `tune` found for each of several shapes."""

    __module__ = "ascsim"

    def __init__(self, by_shape: dict[Hashable, Tuning], /) -> None:
        self._by_shape = by_shape

    def __getitem__(self, shape: Hashable) -> Tuning:
        return self._by_shape[shape]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._by_shape)

    def __len__(self) -> int:
        return len(self._by_shape)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each shape, with its best point."""
        rows = [
            {
                SHAPE: shape,
                **best.params,
                "task_us": best.report.task_us,
                "bottleneck": best.report.bottleneck,
                UB_COLUMN: used_bytes(best.report.ub_buffers) or math.nan,
            }
            for shape, best in self.items()
        ]
        return pd.DataFrame({name: column_of([row[name] for row in rows]) for name in rows[0]})

    def __repr__(self) -> str:
        return self.table.to_string(index=False, float_format="{:.2f}".format)
