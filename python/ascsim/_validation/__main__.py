"""Maintains the fitted values and the accuracy page. Run it from the root of a checkout."""

import re
from pathlib import Path

import typer

from ascsim._files import write_atomically
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation import fit as fitting
from ascsim._validation import record as records
from ascsim._validation import tables
from ascsim._validation.rows import predict, rows_of
from ascsim._validation.scatter import save_scatter

app = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)


@app.command()
def fit(architectures: list[str]) -> None:
    """Fit the parameters of dav-2201 or dav-3510, and write them to models/chips/arch."""
    for arch in architectures:
        file = Path("models/chips/arch") / f"{arch}.toml"
        text = file.read_text(encoding="utf-8")
        text = fitting.with_values(text, fitting.fit(arch, show=print))
        write_atomically(file, text.encode(), overwrite=True)
    print("Rebuild, then run the record command.")


@app.command()
def record(slow: bool = True) -> None:
    """Run every row, and rewrite the recorded predictions, the page's tables and its plot."""
    page = Path("docs/accuracy.md")
    text = page.read_text(encoding="utf-8")
    rows = [row for arch in ARCHITECTURES for row in rows_of(arch)]
    records.record(
        {row: predict(row) if slow or not row.slow else records.recorded()[row] for row in rows}
    )
    predictions = records.recorded()
    for name, table in (("summary", tables.summary), ("details", tables.details)):
        marked = rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- end of {name} -->)"
        text = re.sub(marked, f"\n{table(predictions)}\n", text)
    write_atomically(page, text.encode(), overwrite=True)
    save_scatter(predictions, page.with_suffix(".svg"), overwrite=True)


if __name__ == "__main__":
    app()
