"""`ascsim sweep`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ascsim._cli.options import AutoSync, IncludeDirs, Sources, check_different
from ascsim._cli.run import PROGRAM_ARGUMENTS
from ascsim._support.files import check_picture, check_replaceable, save_figure, write_atomically

if TYPE_CHECKING:
    import pandas as pd

NO_POINT_RAN_STATUS = 1

_VALUES = "NAME=VALUES"


def _as_csv(table: "pd.DataFrame") -> str:
    return table.astype({"cycles": "Int64"}).to_csv(index=False, float_format="%.4f")


def _rescue(table: "pd.DataFrame", why: str) -> None:
    print(_as_csv(table), end="", flush=True)
    print(f"ascsim: {why} on standard output", file=sys.stderr)


def sweep(
    context: typer.Context,
    sources: Sources,
    defines: Annotated[
        list[str] | None,
        typer.Option(
            "-D",
            metavar=_VALUES,
            help="The values of a macro: a list (1,2,4), a range (1..4), a range with a step "
            "(8..48:8), or a range with a factor (64..4096:x2).",
        ),
    ] = None,
    constants: Annotated[
        list[str] | None,
        typer.Option(
            "--constant",
            metavar=_VALUES,
            help="The values of a constexpr variable, written as for -D.",
        ),
    ] = None,
    chips: Annotated[
        list[str] | None,
        typer.Option(
            "--chip",
            help="The name of a chip, or a chip file. For several, repeat the option or use "
            "commas.",
        ),
    ] = None,
    include_dirs: IncludeDirs = None,
    csv: Annotated[
        Path | None,
        typer.Option(
            "--csv",
            "-o",
            metavar="FILE",
            help="Write the table to this file instead of standard output.",
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the times in a PNG, SVG or PDF file.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the --csv and --plot files if they exist.")
    ] = False,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Save each finished row in this file, so that a stopped sweep can continue.",
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="The number of runs in parallel.")
    ] = None,
    auto_sync: AutoSync = True,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Stop a run after this many seconds of real time."),
    ] = None,
) -> None:
    """Time a program for each combination of values, and write a CSV table.

    Write the program's own arguments after `--`.
    """
    from ascsim._studies.programs import ProgramSweep
    from ascsim._studies.ranges import parse_ranges
    from ascsim._studies.sweep import sweep as run_sweep

    outputs = {"--csv": csv, "--plot": plot, "--checkpoint": checkpoint}
    check_different([*(("a source", source) for source in sources), *outputs.items()])
    if csv:
        check_replaceable(csv, overwrite=overwrite, option="--overwrite")
    if plot:
        check_picture(plot, overwrite=overwrite)
    programs = ProgramSweep(
        sources,
        parse_ranges(defines or []),
        parse_ranges(constants or []),
        chips or [],
        include_dirs or [],
        auto_sync,
        context.meta[PROGRAM_ARGUMENTS],
        timeout,
    )
    space = programs.space()
    try:
        table = run_sweep(programs.run, space, workers=workers, checkpoint=checkpoint)
    except BaseException as error:
        if hasattr(error, "table"):
            _rescue(error.table, "the sweep was cut short, so its finished rows are")
        raise

    if csv:
        try:
            write_atomically(csv, _as_csv(table).encode(errors="replace"), overwrite=overwrite)
        except OSError:
            _rescue(table, f"{csv} cannot be written, so the table is")
            raise
    else:
        sys.stdout.write(_as_csv(table))
    failed = table["error"].dropna()
    if len(failed):
        count = f"{len(failed)} of {len(table)} points failed"
        print(f"ascsim: {count}; the first with {failed.iloc[0]}", file=sys.stderr)
    if len(failed) == len(table):
        raise typer.Exit(NO_POINT_RAN_STATUS)
    best = table.iloc[int(table["task_us"].argmin())]
    point = ", ".join(f"{name}={best[name]}" for name in space)
    print(f"fastest: {best['task_us']:.2f} us with {point}", file=sys.stderr)
    if plot:
        from matplotlib.figure import Figure

        from ascsim._plots.sweeps import plot_sweep

        figure = Figure(layout="constrained")
        plot_sweep(table, max(space, key=lambda name: len(space[name])), ax=figure.subplots())
        save_figure(figure, plot, overwrite=overwrite)
