"""`ascsim diff`: compares two report files."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import ascsim


def diff(
    old: Annotated[Path, typer.Argument(help="A file of Report.save or of --json.")],
    new: Annotated[Path, typer.Argument(help="The file to compare with it.")],
    max_slowdown: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            help="Exit with status 1 if NEW is more than this much slower, or has a new finding.",
        ),
    ] = None,
) -> None:
    """Show what changed between two reports, by pipe and by line."""
    change = ascsim.diff(ascsim.load_report(old), ascsim.load_report(new))
    problems = [] if max_slowdown is None else change.regressions(max_slowdown)
    print(change)
    if problems:
        print(f"ascsim: {'; '.join(problems)}", file=sys.stderr)
        raise typer.Exit(1)
