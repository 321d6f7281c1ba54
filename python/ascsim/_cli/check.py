"""`ascsim check`"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ascsim
from ascsim._cli.options import ChipOption, Defines, IncludeDirs, parse_defines

if TYPE_CHECKING:
    from ascsim._check.blocker import Blocker

_SUFFIXES = (".asc", ".cce", ".cpp", ".cc", ".cxx")
_MOST_LINES_LISTED = 8


def check(
    paths: Annotated[list[Path], typer.Argument(help="Kernel files, or folders to search.")],
    chip: ChipOption = "910B1",
    defines: Defines = None,
    include_dirs: IncludeDirs = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, help="The number of files to build in parallel."),
    ] = None,
) -> None:
    """Build each kernel file without running it, and list everything that ascsim cannot run.

    The exit status is 1 if the list is not empty.
    """
    from ascsim._cli.check_operators import blockers_in_project, is_for_other_chip
    from ascsim._launch.source import describe_source

    device, macros, folders = ascsim.Chip(chip), parse_defines(defines), include_dirs or []
    found = dict.fromkeys(file for path in paths for file in _kernel_files(path, folders))
    files = [file for file in found if file in paths or not is_for_other_chip(file, device)]
    if not files:
        raise ValueError(f"found no file with a __global__ function in {' '.join(map(str, paths))}")
    sources = [describe_source(file, device, macros, folders, True) for file in files]

    clear = 0
    pool = ThreadPoolExecutor(jobs or len(os.sched_getaffinity(0)))
    try:
        results = pool.map(lambda source: blockers_in_project(source, device), sources)
        for file, blockers in zip(files, results, strict=True):
            clear += not blockers
            typer.echo(f"{file}: {'blocked' if blockers else 'ok'}")
            for line in _listing(blockers):
                typer.echo(f"  {line}")
    finally:
        pool.shutdown(cancel_futures=True)
    typer.echo(f"{clear} of {len(files)} kernel files have no blocker on {device.name}")
    raise typer.Exit(0 if clear == len(files) else 1)


def _kernel_files(path: Path, include_dirs: list[Path]) -> Iterator[Path]:
    """Hidden folders and CMake's build folders are left out."""
    from ascsim._check.source_text import source_and_headers
    from ascsim._toolchain.sources import code_in

    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and not Path(folder, name, "CMakeCache.txt").exists()
        )
        for file in (Path(folder, name) for name in sorted(names) if name.endswith(_SUFFIXES)):
            texts = source_and_headers(file, include_dirs).values() if file.is_file() else ()
            if any("__global__" in code_in(text) for text in texts):
                yield file


def _listing(blockers: list["Blocker"]) -> Iterator[str]:
    """A message that recurs in a file is given once, with its further lines."""
    groups: dict[tuple[str, str], list[Blocker]] = {}
    for blocker in blockers:
        groups.setdefault((blocker.file, blocker.message), []).append(blocker)
    for first, *others in groups.values():
        file = Path(first.file)
        shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
        lines = ", ".join(str(other.line) for other in others[:_MOST_LINES_LISTED])
        if len(others) > _MOST_LINES_LISTED:
            lines += f" and {len(others) - _MOST_LINES_LISTED} more"
        also = f" (also at line{'s' * (len(others) > 1)} {lines})" if others else ""
        yield first._replace(file=str(shown)).diagnostic("error") + also
