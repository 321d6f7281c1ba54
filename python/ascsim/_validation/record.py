"""The model's predictions for every row, as of the last `python -m ascsim._validation`."""

import json
from functools import cache
from statistics import fmean

from ascsim._files import write_atomically
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation.rows import FOLDER, rows_of
from ascsim._validation.scores import Predictions, error_of

_FILE = FOLDER / "predicted.json"


@cache
def recorded() -> Predictions:
    table = json.loads(_FILE.read_text(encoding="utf-8"))["predicted_us"]
    return {row: table[f"{arch} {row.name}"] for arch in ARCHITECTURES for row in rows_of(arch)}


def record(predictions: Predictions) -> None:
    lines = ",\n".join(
        f'"{row.arch} {row.name}": '
        + json.dumps({metric: float(f"{times[metric]:.6g}") for metric in row.measured_us})
        for row, times in predictions.items()
    )
    text = f'{{"format": 1, "predicted_us": {{\n{lines}\n}}}}\n'
    write_atomically(_FILE, text.encode(), overwrite=True)
    recorded.cache_clear()


def typical_error(arch: str) -> float:
    """The mean relative error of task time on `arch`, over the rows that set no parameter."""
    return fmean(
        abs(error_of(row, times, "task"))
        for row, times in recorded().items()
        if row.arch == arch and row.role == "check" and "task" in times
    )
