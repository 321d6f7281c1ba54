"""The text of the files that a report names, which it keeps so that later edits do not reach it."""

import stat
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ascsim._toolchain.sources import Files

_LARGEST_BYTES = 2 << 20


@lru_cache(maxsize=256)
def _decoded(content: bytes) -> str:
    """The reports of many launches share one copy of the text."""
    return content.decode("utf-8-sig", errors="replace")


def _from_disk(name: str) -> bytes | None:
    try:
        status = Path(name).stat()
        is_source = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_BYTES
        return Path(name).read_bytes() if is_source else None
    except (OSError, ValueError):
        return None


def source_texts(names: Iterable[str], compiled: Files) -> dict[str, str]:
    """Each file as it was compiled, if that is known, or else as it is now."""
    contents = {name: compiled.get(name) or _from_disk(name) for name in sorted(names) if name}
    return {
        name: _decoded(content)
        for name, content in contents.items()
        if content and len(content) <= _LARGEST_BYTES
    }


def source_lines(text: str) -> list[str]:
    """As a compiler counts them. Unlike str.splitlines, it does not end a line at a form feed."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
