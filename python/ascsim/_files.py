"""Writes files for the user."""

import os
from pathlib import Path

_PICTURES = ("png", "svg", "pdf")


def check_replaceable(
    path: str | os.PathLike[str], *, overwrite: bool, option: str = "overwrite=True"
) -> None:
    """Raises before any work is done for a file that cannot be written."""
    file = Path(path).resolve()
    if file.exists() and not (overwrite and file.is_file()):
        advice = "is not a regular file" if overwrite else f"exists; {option} replaces it"
        raise FileExistsError(f"{path} {advice}")
    if not file.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {file.parent}")


def picture_format(plot: Path, *, overwrite: bool) -> str:
    """Of the file that --plot names. Raises before any work is done if it cannot be written."""
    if (suffix := plot.suffix[1:].lower()) not in _PICTURES:
        raise ValueError(f"--plot must end in .png, .svg or .pdf, not {plot.name}")
    check_replaceable(plot, overwrite=overwrite, option="--overwrite")
    return suffix


def write_atomically(path: str | os.PathLike[str], content: bytes, *, overwrite: bool) -> None:
    """A reader sees the old file or the new one, never a part."""
    check_replaceable(path, overwrite=overwrite)
    file = Path(path).resolve()
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
