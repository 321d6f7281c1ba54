"""Checks the kernel of a registered operator with what the operator's build generates for it."""

import re
from dataclasses import replace
from pathlib import Path

from ascsim._check.blocker import Blocker
from ascsim._check.search import blockers_of, errors_of
from ascsim._check.source_text import source_and_headers, unmodelled_calls
from ascsim._chip import Chip
from ascsim._operators.folder import ARCH_FOLDERS
from ascsim._operators.kernel import representative_source
from ascsim._operators.project import Project, settings_for
from ascsim._toolchain.errors import CompileError
from ascsim._toolchain.sources import Source, code_in

_GENERATED = re.compile(r"\b(?:(?:ORIG_)?DTYPE_\w+|GET_TILING_DATA\w*|ASCENDC_TPL_\w+)")
_ARCHITECTURE_OF_FOLDER = {name: arch for arch, names in ARCH_FOLDERS.items() for name in names}


def is_for_other_chip(file: Path, chip: Chip) -> bool:
    """An operator keeps the code for one architecture in a subfolder, as in op_kernel/arch35."""
    if file.parent.parent.name == "op_kernel":
        return _ARCHITECTURE_OF_FOLDER.get(file.parent.name, chip.arch) != chip.arch
    return False


def blockers_in_project(source: Source, chip: Chip) -> list[Blocker]:
    """The host's code is built only for a kernel that cannot do without it."""
    folder = _operator_folder(source.path)
    if folder is None:
        return blockers_of(source)
    source = replace(source, include_dirs=(*source.include_dirs, folder / "op_kernel"))
    files = source_and_headers(source.path, source.include_dirs)
    code = "".join(map(code_in, files.values()))
    if not _needs_host(code, dict(source.defines)):
        return blockers_of(source)
    name = source.path.stem.removesuffix("_apt")
    settings = settings_for(folder, chip, name, dict(source.defines), source.include_dirs)
    try:
        entry = representative_source(Project(settings), code)
    except CompileError as error:
        return [*errors_of(source, error), *unmodelled_calls(files)]
    except ValueError:  # The host's code does not know this kernel.
        return blockers_of(source)
    return [
        one._replace(file=str(source.path), line=0) if one.file == str(entry.path) else one
        for one in blockers_of(entry)
    ]


def _operator_folder(file: Path) -> Path | None:
    folders = (one.parent for one in file.parents[:2] if one.name == "op_kernel")
    return next((folder for folder in folders if (folder / "op_host").is_dir()), None)


def _needs_host(code: str, defines: dict[str, str]) -> bool:
    names = set(_GENERATED.findall(code)).difference(defines)
    if "REGISTER_TILING_DEFAULT" in code:
        names = {name for name in names if not name.startswith("GET_TILING_DATA")}
    return bool(names)
