"""Builds an operator's host code, as plain C++, into a library."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ascsim._toolchain import installation
from ascsim._toolchain.cache import Cache, digest
from ascsim._toolchain.host_compiler import HostCompiler, compiler_named, find_compiler

# Host code runs for microseconds, so it is built for a quick build and for a debugger's backtrace.
_FLAGS = ("-std=gnu++17", "-O0", "-g1", "-fPIC", "-fvisibility=hidden", "-Wno-narrowing")


def host_compiler() -> HostCompiler:
    """A device's build gives host code to g++, whose extensions it may therefore use."""
    chosen = os.environ.get("ASCSIM_CXX") or os.environ.get("CXX")
    return (None if chosen else compiler_named("g++")) or find_compiler()


@contextmanager
def shared_library(sources: Sequence[Path], options: Sequence[str]) -> Iterator[Path]:
    """`options` are -D and -I options. The file may be evicted after the context ends."""
    compiler, cache = host_compiler(), Cache()
    includes = installation.include_flags(installation.include_root())
    macros = ["-D__ASCSIM__=1", "-DASCSIM_OPERATOR_HOST=1"]

    with ExitStack() as stack:

        def object_file(source: Path) -> Path:
            """It is cached by its preprocessed text, which covers every header."""
            with tempfile.TemporaryDirectory(prefix="ascsim-") as scratch:
                text = Path(scratch, "host.ii")
                preprocess = [*macros, *options, *includes, "-fno-working-directory", "-E"]
                compiler.run([*_FLAGS, *preprocess, source, "-o", text])

                def compile_text(folder: Path) -> None:
                    compiler.run([*_FLAGS, "-w", "-c", text, "-o", folder / "host.o"])

                key = digest("host object", compiler.identity, _FLAGS, text.read_bytes())
                return stack.enter_context(cache.result(key, compile_text)) / "host.o"

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            objects = list(pool.map(object_file, sources))
        flags = ["-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs", *installation.link_flags()]

        def link(folder: Path) -> None:
            compiler.run([*objects, *flags, "-o", folder / "host.so"])

        key = digest("host library", objects, flags)
        yield stack.enter_context(cache.result(key, link)) / "host.so"
