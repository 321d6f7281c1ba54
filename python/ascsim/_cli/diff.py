"""`ascsim diff`: compares two report files."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import ascsim


def diff(
    old: Annotated[Path, typer.Argument(help="A report file, from Report.save or --json.")],
    new: Annotated[Path, typer.Argument(help="The report file to compare with OLD.")],
    max_slowdown: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            help="Exit with status 1 if NEW is slower by more than this percentage, or has a new"
            " finding.",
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
