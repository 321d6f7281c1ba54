"""The model's predictions for every row, as tests/accuracy/record.py last wrote them."""

import json
from functools import cache
from statistics import fmean

from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation.rows import FOLDER, rows_of
from ascsim._validation.scores import Predictions, error_of

RECORD = FOLDER / "predicted.json"


@cache
def recorded() -> Predictions:
    table = json.loads(RECORD.read_text(encoding="utf-8"))["predicted_us"]
    return {row: table[f"{arch} {row.name}"] for arch in ARCHITECTURES for row in rows_of(arch)}


def typical_error(arch: str) -> float:
    """The mean relative error of task time on `arch`, over the rows that set no parameter."""
    return fmean(
        abs(error_of(row, times, "task"))
        for row, times in recorded().items()
        if row.arch == arch and row.role == "check" and "task" in times
    )
