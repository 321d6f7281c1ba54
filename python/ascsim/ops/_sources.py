"""The ops' Ascend C: that which is installed, or a user's copy of it."""

import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from ascsim._chip import Chip
from ascsim._launch.compiled import Compiled
from ascsim._launch.source import describe_source
from ascsim._support.basics import StrPath
from ascsim._support.files import draft_folder
from ascsim._toolchain.installation import prefix
from ascsim._toolchain.product import Use
from ascsim._toolchain.target import DEFAULT_CHIPS

_COMMON = "common"
_SHARED_FOLDERS = {"topk": "sort", "sort_stages": "sort", "softmax": "exp_sub"}

_Defines = tuple[tuple[str, str | int], ...]


def sources_folder() -> Path:
    return prefix() / "share" / "ascsim" / "ops"


def _build(file: Path, arch: str, defines: _Defines, auto_sync: bool) -> Compiled:
    chip = Chip(DEFAULT_CHIPS[arch])
    source = describe_source(file, chip, dict(defines), (), auto_sync)
    return Compiled(source, chip, use=Use.HOST_CODE)


@cache
def _installed(source: str, arch: str, defines: _Defines, auto_sync: bool) -> Compiled:
    return _build(sources_folder() / source, arch, defines, auto_sync)


def op_program(
    copy: StrPath | None, source: str, arch: str, defines: _Defines, auto_sync: bool
) -> Compiled:
    """A copy may be edited between two calls, so the compile cache checks it for each."""
    if copy is None:
        return _installed(source, arch, defines, auto_sync)
    if not isinstance(copy, str | os.PathLike):
        raise TypeError(f"sources must be the path of a folder, not {copy!r:.60}")
    op, folder = Path(source).parent.name, Path(copy).absolute()
    # The op's own folder will do as well as the one that holds it.
    for file in (folder / source, folder / Path(source).name):
        if file.is_file():
            return _build(file, arch, defines, auto_sync)
    raise ValueError(f"{copy} has no {source}; `ascsim copy-op {op} {copy}` puts it there")


def copy_sources(op: str, folder: Path) -> Path:
    """Returns the op's new folder. The headers that ops share are copied unless they are there."""
    own = {path.name: path.name for path in sources_folder().iterdir() if path.is_dir()}
    folders = {name: place for name, place in (own | _SHARED_FOLDERS).items() if name != _COMMON}
    if op not in folders:
        raise ValueError(f"there is no op '{op}'; the ops are {', '.join(sorted(folders))}")
    target = folder / folders[op]
    if os.path.lexists(target):
        raise FileExistsError(f"{target} exists; remove it, or name another folder")
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder")
    shared = folder / _COMMON
    if os.path.lexists(shared) and not (shared / "host.h").is_file():
        raise FileExistsError(f"{shared} exists, and is not the ops'; name another folder")
    with ExitStack() as drafts:
        for place in [target] if shared.exists() else [target, shared]:
            draft = drafts.enter_context(draft_folder(place))
            # Without their permissions, since an installation may be read-only.
            for file in (sources_folder() / place.name).iterdir():
                shutil.copyfile(file, draft / file.name)
    return target
