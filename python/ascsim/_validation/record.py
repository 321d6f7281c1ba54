"""The model's predictions for every row, as tests/accuracy/record.py last wrote them."""

import json
from functools import cache
from typing import Any

from ascsim._validation.rows import FOLDER, Row, all_rows

RECORD = FOLDER / "predicted.json"


@cache
def recorded(table: str = "predicted_us") -> dict[Row, Any]:
    """One of the record's tables, by row.

    "predicted_us" has the times of the final fit, and "left_out_us" those of the fit without the
    row's family. "doubts" has the fields of a `Doubt`.
    """
    entries = json.loads(RECORD.read_text(encoding="utf-8"))[table]
    return {row: entries[key] for row in all_rows() if (key := f"{row.arch} {row.name}") in entries}
