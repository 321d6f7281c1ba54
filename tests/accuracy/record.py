"""Rewrites the recorded predictions, the ranges' spreads and the accuracy page."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from ascsim._support.files import write_atomically
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation import tables
from ascsim._validation.predict import predict
from ascsim._validation.record import RECORD, recorded
from ascsim._validation.rows import SUITES, Row, Times, all_rows
from ascsim._validation.scatter import save_scatter

from accuracy import spreads
from accuracy.chip_files import write_values
from accuracy.fit import LEFT_OUT, change_of, committed_logs, values_at
from accuracy.unknowns import UNKNOWNS

PAGE = Path(__file__).resolve().parents[2] / "docs/accuracy.md"


def page_tables() -> dict[str, str]:
    """The generated parts of the page, by the name in their markers."""
    final, left_out = recorded(), recorded("left_out_us")
    return {
        "summary": tables.summary(final, left_out),
        "families": tables.families(final, left_out),
        "spreads": spreads.table(),
        "details": tables.details(final),
    }


def _rounded(times: Mapping[str, float]) -> dict[str, float]:
    return {metric: float(f"{us:.6g}") for metric, us in times.items()}


def _record(**tables_by_name: Mapping[Row, Any]) -> None:
    """Each row gets a line, so that a change of timing reads well as a diff."""
    parts = ['"format": 1']
    for name, changed in tables_by_name.items():
        merged = recorded(name) | dict(changed)
        table = {row: merged[row] for row in all_rows() if row in merged}
        lines = (f'"{row.arch} {row.name}": {json.dumps(entry)}' for row, entry in table.items())
        parts.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
    write_atomically(RECORD, ("{" + ",\n".join(parts) + "}\n").encode(), overwrite=True)
    recorded.cache_clear()


def main(suites: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Run the suites' rows with the committed values, and with those that were fitted without each.

    By default that is all suites. The others keep their records.
    """
    if unknown := set(suites or ()) - set(SUITES):
        raise typer.BadParameter(f"{unknown.pop()} is none of {', '.join(SUITES)}")
    rows = [row for row in all_rows() if row.suite in (suites or SUITES)]
    scored = [row for row in rows if row.role != "hint" and row.whole]
    values = json.loads(LEFT_OUT.read_text(encoding="utf-8"))
    final = {suite: values_at(UNKNOWNS[suite], committed_logs(suite)) for suite in SUITES}
    predicted = {row: predict(row, final[row.suite]) for row in rows}

    def left_out(row: Row) -> Times:
        unseen = values[row.suite][row.family]
        if not row.sample:
            return predict(row, unseen)
        factors = np.exp(change_of(row, final[row.suite], unseen))
        return {m: us * by for (m, us), by in zip(predicted[row].items(), factors, strict=True)}

    _record(
        predicted_us={row: _rounded(predicted[row]) for row in rows},
        left_out_us={row: _rounded(left_out(row)) for row in scored},
        doubts={row: asdict(spreads.doubt_of(row)) for row in scored if row.whole == "task"},
    )
    widths = spreads.spreads_of(spreads.needed_spreads())
    for arch in ARCHITECTURES:
        write_values(arch, {f"spread.{kind}": width for kind, width in widths.items()})
    text = PAGE.read_text(encoding="utf-8")
    for name, table in page_tables().items():
        marked = rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)"
        text = re.sub(marked, f"\n{table}\n", text)
    write_atomically(PAGE, text.encode(), overwrite=True)
    save_scatter(recorded(), PAGE.with_suffix(".svg"), overwrite=True)
    print("Rebuild, so that reports use the new spreads.")


if __name__ == "__main__":
    typer.run(main)
