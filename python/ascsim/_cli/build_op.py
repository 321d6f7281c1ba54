"""`ascsim build-op`"""

from pathlib import Path
from typing import Annotated

import typer

from ascsim._cli.options import AutoSync, ChipOption, Defines, IncludeDirs, parse_defines


def build_op(
    operators: Annotated[
        list[str],
        typer.Argument(
            help="Folders that contain op_host and op_kernel. If a folder has several operators,"
            " choose one with FOLDER:NAME."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder in which op_api is created.")
    ],
    chip: ChipOption = "910B1",
    defines: Defines = None,
    include_dirs: IncludeDirs = None,
    auto_sync: AutoSync = True,
) -> None:
    """Generate the aclnn calls of registered operators, for C++ callers and PyTorch bindings."""
    from ascsim._chip import Chip
    from ascsim._operators.aclnn import write_package
    from ascsim._operators.project import Project, settings_for

    macros, folders = parse_defines(defines), include_dirs or []
    projects = [
        Project(settings_for(folder, Chip(chip), name, macros, folders, auto_sync=auto_sync))
        for folder, name in map(folder_and_name, operators)
    ]
    library = write_package(output, projects)
    calls = ", ".join(f"aclnn{project.prototype.name}" for project in projects)
    print(f"Wrote {library} with {calls}. The headers are in {library.parents[1] / 'include'}.")


def folder_and_name(word: str) -> tuple[Path, str | None]:
    """Splits FOLDER:NAME."""
    folder, colon, name = word.rpartition(":")
    return (Path(folder), name) if colon and not Path(word).exists() else (Path(word), None)
