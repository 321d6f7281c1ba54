"""Options that several subcommands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ascsim._support.basics import StrPath

ChipOption = Annotated[
    str, typer.Option("--chip", envvar="ASCSIM_CHIP", help="A chip's name, or a TOML file.")
]
Defines = Annotated[
    list[str] | None, typer.Option("-D", metavar="NAME=VALUE", help="Define a macro.")
]
IncludeDirs = Annotated[
    list[Path] | None, typer.Option("-I", metavar="DIR", help="Look for headers here too.")
]
AutoSync = Annotated[
    bool, typer.Option(help="Add the synchronisation that the device compiler adds by default.")
]
Sources = Annotated[list[Path], typer.Argument(help="Source files, one of them with main().")]
JsonFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report.")]
HtmlFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the report as one page to share.")
]
TraceFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a trace for Perfetto.")]
Explain = Annotated[bool, typer.Option("--explain", help="Say where the time went.")]
IgnoredKinds = Annotated[
    list[str] | None, typer.Option(metavar="KIND", help="Drop these findings.")
]
FatalKinds = Annotated[
    list[str] | None, typer.Option(metavar="KIND", help="Make these errors, or `all`.")
]
LaunchTimeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Stop a launch after this host time.")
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
