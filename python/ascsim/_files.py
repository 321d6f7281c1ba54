"""Writes files for the user."""

import os
from pathlib import Path


def write_atomically(path: str | os.PathLike[str], content: bytes, *, overwrite: bool) -> None:
    """A reader sees the old file or the new one, never a part."""
    file = Path(path).resolve()
    if file.exists() and not (overwrite and file.is_file()):
        advice = "is not a regular file" if overwrite else "exists; overwrite=True replaces it"
        raise FileExistsError(f"{path} {advice}")
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
