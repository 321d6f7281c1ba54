"""The toolchain's one exception."""


class CompileError(Exception):
    """Source that does not build. The message holds the compiler's diagnostics."""

    __module__ = "ascsim"
