"""Versions of clang differ a little in the scalar code that they make, and so in its time."""

from functools import cache

from ascsim._toolchain.host_compiler import find_compiler


@cache
def is_reference_compiler():
    """Whether kernels are built by clang 14, which gave the recorded times and the manual's."""
    return "clang version 14." in find_compiler().run(["--version"])
