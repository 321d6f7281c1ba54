"""Writes files for the user."""

import errno
import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ascsim._support.basics import StrPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PICTURES = (".png", ".svg", ".pdf")
_DRAFT = re.compile(r"\.[0-9a-f]{8}\.tmp\b")


@contextmanager
def writing_to(path: StrPath) -> Iterator[None]:
    """Makes an error of the system name `path`. Otherwise it would name a draft, or no file."""
    try:
        yield
    except OSError as error:
        if error.errno is None or (error.filename and not _DRAFT.search(str(error.filename))):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def check_replaceable(path: StrPath, *, overwrite: bool, option: str = "overwrite=True") -> None:
    """Raises before any work is done for a file that cannot be written."""
    file = Path(path).resolve()
    if file.exists() and not (overwrite and file.is_file()):
        advice = "is not a regular file" if overwrite else f"exists; {option} replaces it"
        raise FileExistsError(f"{path} {advice}")
    if not file.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {file.parent}")
    if not os.access(file.parent, os.W_OK | os.X_OK):
        raise PermissionError(errno.EACCES, "its folder cannot be written", os.fspath(path))


def check_picture(plot: Path, *, overwrite: bool) -> None:
    """Likewise, for the file that --plot names."""
    if plot.suffix.lower() not in _PICTURES:
        raise ValueError(f"--plot must end in .png, .svg or .pdf, not {plot.name}")
    check_replaceable(plot, overwrite=overwrite, option="--overwrite")


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")


def write_atomically(path: StrPath, content: bytes, *, overwrite: bool) -> None:
    """A reader sees the old file or the new one, never a part."""
    check_replaceable(path, overwrite=overwrite)
    file = Path(path).resolve()
    draft = _draft_of(file)
    try:
        with writing_to(path):
            draft.write_bytes(content)
            draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def save_figure(figure: "Figure", path: Path, *, overwrite: bool, **options: Any) -> None:
    """In the format of its suffix. `options` are those of savefig."""
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), **options)
    write_atomically(path, picture.getvalue(), overwrite=overwrite)


@contextmanager
def draft_folder(target: Path) -> Iterator[Path]:
    """A new folder, which becomes `target` only if the context ends well."""
    draft = _draft_of(target)
    try:
        with writing_to(target):
            draft.mkdir(parents=True)
            yield draft
            draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
