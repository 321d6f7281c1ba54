"""The toolchain's one exception, and how the commands word an error."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class CompileError(Exception):
    """The source does not build. The message holds the compiler's diagnostics."""

    __module__ = "ascsim"


def message_of(error: Exception) -> str:
    """The system's errors read as other commands give them, without "[Errno 2]"."""
    if isinstance(error, OSError) and error.strerror and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error)


@contextmanager
def naming_full_disk(folder: Path) -> Iterator[None]:
    """For work that writes to `folder` and to temporary files. A lack of room becomes an OSError.

    A failed write does not say which file it was for, so the error names the fuller of the two.
    """
    try:
        yield
    except (CompileError, OSError) as error:
        code = next((code for code in _NO_ROOM if os.strerror(code) in str(error)), None)
        if code is None or getattr(error, "filename", None):
            raise
        fuller = min(
            str(folder), tempfile.gettempdir(), key=lambda path: shutil.disk_usage(path).free
        )
        raise OSError(code, os.strerror(code), fuller) from error
