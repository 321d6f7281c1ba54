"""Sets the width of Report.task_us_range from the errors of families that were left out.

There are few families for each bottleneck, so both architectures are taken together.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import ascsim
import numpy as np
from ascsim._validation.predict import simulate
from ascsim._validation.record import recorded
from ascsim._validation.rows import Row

KINDS = ("launch", "scalar", "vector", "copies", "hbm", "cube")
COVERAGE = 0.8
_LEAST_SPREAD = 0.03  # about how well a device repeats its own time


@dataclass(frozen=True)
class Doubt:
    """What the report of a row says about its own error."""

    kind: str  # of bottleneck
    widening: float  # of the range, for assumed and approximate time


def doubt_of(row: Row) -> Doubt:
    report = simulate(row.sampled(), profile=True)
    assert report.task_us and report.task_us_range and report._spread_kind
    kind = report._spread_kind if report._spread_kind in KINDS else "copies"
    width = report.task_us_range[1] / report.task_us - 1
    return Doubt(kind, round(width - ascsim.Chip(row.chip)[f"spread.{kind}"], 4))


def needed_spreads() -> dict[Row, tuple[str, float]]:
    """Each row's kind, and the least spread with which its left-out range holds its time."""
    needs = {}
    for row, fields in recorded("doubts").items():
        doubt, ratio = (
            Doubt(**fields),
            recorded("left_out_us")[row]["task"] / row.measured_us["task"],
        )
        needs[row] = doubt.kind, max(ratio, 1 / ratio) - 1 - doubt.widening
    return needs


def _weights(rows: list[Row]) -> list[float]:
    """Each family counts once."""
    sizes = Counter((row.arch, row.family) for row in rows)
    return [1 / sizes[row.arch, row.family] for row in rows]


def spreads_of(needs: Mapping[Row, tuple[str, float]]) -> dict[str, float]:
    """A kind that no row has takes the figure of all rows."""
    spreads = {}
    for kind in KINDS:
        rows = [row for row in needs if needs[row][0] == kind] or list(needs)
        rows.sort(key=lambda row: needs[row][1])
        shares = np.cumsum(_weights(rows)) / sum(_weights(rows))
        need = needs[rows[np.searchsorted(shares, COVERAGE - 1e-9)]][1]
        spreads[kind] = max(_LEAST_SPREAD, float(np.ceil(need * 1000) / 1000))
    return spreads


def coverage(needs: Mapping[Row, tuple[str, float]], *, unseen: bool) -> float:
    """The share of times inside their range. If `unseen`, a family does not set its own spread."""
    held = []
    for row, (kind, need) in needs.items():
        own = row.arch, row.family
        others = {r: n for r, n in needs.items() if not unseen or (r.arch, r.family) != own}
        held.append(need <= spreads_of(others)[kind])
    return float(np.average(held, weights=_weights(list(needs))))


def table() -> str:
    needs = needed_spreads()
    lines = ["| resource | families | spread |", "| --- | --- | --- |"]
    for kind, spread in spreads_of(needs).items():
        families = {(row.arch, row.family) for row in needs if needs[row][0] == kind}
        lines.append(f"| {kind} | {len(families)} | {spread:.1%} |")
    return "\n".join(lines) + (
        f"\n\nThe ranges contain {coverage(needs, unseen=False):.0%} of the measured times, with "
        "each family counted once. If a family is also left out when\nthe spreads are computed, "
        f"they contain {coverage(needs, unseen=True):.0%}.\n"
    )
