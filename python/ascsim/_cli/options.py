"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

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


def parse_defines(options: list[str] | None) -> dict[str, str]:
    """As a compiler reads them: NAME alone is NAME=1, and the last of a name counts."""
    parts = (option.partition("=") for option in options or [])
    return {name: value if assigned else "1" for name, assigned, value in parts}
