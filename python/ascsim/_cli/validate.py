"""`ascsim validate`"""

import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from ascsim._support.files import check_picture


def validate(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ROW]...",
            help="Run only these rows, suites or architectures. A row's name may contain *.",
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Also run the largest sizes, which take seconds each.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the times in a PNG, SVG or PDF file.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the --plot file if it exists.")
    ] = False,
) -> None:
    """Run the kernels that were measured on devices, and compare the times."""
    from rich.console import Console
    from rich.progress import track

    from ascsim._validation import tables
    from ascsim._validation.predict import predict
    from ascsim._validation.rows import SUITES, all_rows

    if plot:
        check_picture(plot, overwrite=overwrite)
    known = all_rows()
    wanted = set()
    for pattern in patterns or ["*"]:
        matches = [
            row
            for row in known
            if pattern in (row.arch, row.suite) or fnmatchcase(row.name, pattern)
        ]
        if not matches:
            names = ", ".join([*SUITES, *(row.name for row in known)])
            raise ValueError(f"no row matches '{pattern}'; choose from {names}")
        wanted |= {row for row in matches if full or not row.slow or row.name == pattern}
    rows = [row for row in known if row in wanted]
    if not rows:
        raise ValueError("only slow rows match; --full runs them")
    console, hidden = Console(stderr=True), not sys.stderr.isatty()
    progress = track(rows, "simulating", console=console, transient=True, disable=hidden)
    predictions = {row: predict(row) for row in progress}
    print(tables.details(predictions), tables.summary(predictions), sep="\n", end="")
    if plot is not None:
        from ascsim._validation.scatter import save_scatter

        save_scatter(predictions, plot, overwrite=overwrite)
