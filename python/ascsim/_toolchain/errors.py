"""The toolchain's one exception, and how the commands word an error."""


class CompileError(Exception):
    """Source that does not build. The message holds the compiler's diagnostics."""

    __module__ = "ascsim"


def message_of(error: Exception) -> str:
    """The system's errors read as other commands give them, without "[Errno 2]"."""
    if isinstance(error, OSError) and error.strerror and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error)
