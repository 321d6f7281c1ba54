"""Writes an Ascend C source as plain C++, for ascsim's own build, which has nothing installed yet.

usage: python -m _toolchain.translate COMPILER INCLUDE_ROOT ARCH SOURCE OUTPUT [FLAG...]
"""

import sys
import tempfile
from pathlib import Path

from . import installation
from .errors import CompileError
from .frontend import Frontend
from .host_compiler import HostCompiler
from .rewriting.rewriter import rewrite
from .target import Target
from .text_files import write_text


def main(command: str, root: str, arch: str, source: str, output: str, *flags: str) -> None:
    target = Target(int(arch))
    common = ("-std=c++17", *installation.include_flags(Path(root)), *target.macros())
    front = Frontend(HostCompiler((command,), ()), common, installation.prelude(Path(root)))
    depends = ["-MD", "-MF", f"{output}.d", "-MQ", output]
    with tempfile.TemporaryDirectory() as scratch:
        unit, _ = front.preprocess(Path(source), [*flags, *depends], Path(scratch))
    rewrite(unit, target)
    write_text(Path(output), unit.edited())


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except CompileError as error:
        sys.exit(str(error))
