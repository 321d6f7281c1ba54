"""Rewrites the recorded predictions and the accuracy page, after a change to the timing."""

import json
import re
from pathlib import Path

import typer
from ascsim._support.files import write_atomically
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation import tables
from ascsim._validation.record import RECORD, recorded
from ascsim._validation.rows import predict, rows_of
from ascsim._validation.scatter import save_scatter
from ascsim._validation.scores import Predictions

_PAGE = Path(__file__).resolve().parents[2] / "docs/accuracy.md"


def _record(predictions: Predictions) -> None:
    lines = ",\n".join(
        f'"{row.arch} {row.name}": '
        + json.dumps({metric: float(f"{times[metric]:.6g}") for metric in row.measured_us})
        for row, times in predictions.items()
    )
    text = f'{{"format": 1, "predicted_us": {{\n{lines}\n}}}}\n'
    write_atomically(RECORD, text.encode(), overwrite=True)
    recorded.cache_clear()


def main(slow: bool = True) -> None:
    """Run every row, and rewrite the recorded predictions, the page's tables and its plot."""
    rows = [row for arch in ARCHITECTURES for row in rows_of(arch)]
    _record({row: predict(row) if slow or not row.slow else recorded()[row] for row in rows})
    text = _PAGE.read_text(encoding="utf-8")
    for name, table in (("summary", tables.summary), ("details", tables.details)):
        marked = rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)"
        text = re.sub(marked, f"\n{table(recorded())}\n", text)
    write_atomically(_PAGE, text.encode(), overwrite=True)
    save_scatter(recorded(), _PAGE.with_suffix(".svg"), overwrite=True)


if __name__ == "__main__":
    typer.run(main)
