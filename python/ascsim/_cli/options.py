"""Options that several subcommands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ascsim._support.basics import StrPath

ChipOption = Annotated[
    str,
    typer.Option(
        "--chip", envvar="ASCSIM_CHIP", help="The name of a chip, or the path of a chip file."
    ),
]
Defines = Annotated[
    list[str] | None, typer.Option("-D", metavar="NAME=VALUE", help="Define a macro.")
]
IncludeDirs = Annotated[
    list[Path] | None,
    typer.Option("-I", metavar="DIR", help="Also search this folder for headers."),
]
AutoSync = Annotated[
    bool,
    typer.Option(help="Add the flags and barriers that the device's compiler adds by default."),
]
Sources = Annotated[
    list[Path], typer.Argument(help="The source files. One of them must contain main().")
]
JsonFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the report as a JSON file.")
]
HtmlFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the report as a single HTML file.")
]
TraceFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Write a trace, which the Perfetto viewer can open."),
]
Explain = Annotated[bool, typer.Option("--explain", help="Explain the time, and give advice.")]
IgnoredKinds = Annotated[
    list[str] | None, typer.Option(metavar="KIND", help="Hide the findings of this kind.")
]
FatalKinds = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KIND", help="Treat warnings of this kind as errors. `all` means every kind."
    ),
]
LaunchTimeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Stop a launch after this many seconds of real time."),
]


def check_different(files: Iterable[tuple[str, StrPath | None]]) -> None:
    """Each file comes with the words that name it in a message. None is one that is not given."""
    names: dict[Path, str] = {}
    for name, file in files:
        if file and names.setdefault(Path(file).resolve(), name) != name:
            raise ValueError(f"{names[Path(file).resolve()]} and {name} need different files")


def parse_defines(options: list[str] | None) -> dict[str, str]:
    """As a compiler reads them: NAME alone is NAME=1, and the last of a name counts."""
    parts = (option.partition("=") for option in options or [])
    return {name: value if assigned else "1" for name, assigned, value in parts}
