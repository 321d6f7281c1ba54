"""Links sources into a stand-alone program, through the cache."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import installation
from .build import build
from .cache import Cache, digest
from .errors import CompileError
from .host_compiler import find_compiler
from .product import Product, Use
from .sources import Source


def _may_hold_kernels(file: Path) -> bool:
    marks = rb"__global__|__aicore__|kernel_operator|\.asc\b"
    return file.suffix == ".asc" or re.search(marks, file.read_bytes()) is not None


def lacks_main(error: CompileError) -> bool:
    return bool(re.search(r"undefined (reference to|symbol:)( symbol)? .?main\b", str(error)))


@contextmanager
def executable(sources: Sequence[Source]) -> Iterator[Path]:
    """Prints the compiler's warnings. The file may be evicted after the context ends."""
    with ExitStack() as stack:
        objects = []
        for source in sources:
            host_only = len(sources) > 1 and not _may_hold_kernels(source.path)
            built = stack.enter_context(build(source, Product(Use.PROGRAM, host_only=host_only)))
            sys.stderr.write(built.warnings)
            objects.append(built.file)

        def link(folder: Path) -> None:
            flags = [*installation.link_flags(), "-pthread", "-o", str(folder / "program")]
            try:
                find_compiler().run([*objects, *flags])
            except CompileError as error:
                if not lacks_main(error):
                    raise
                raise CompileError(
                    f"{sources[0].path}: error: there is no main(); add the host program's file, "
                    "or launch the kernels from Python with ascsim.compile()"
                ) from None

        yield stack.enter_context(Cache().result(digest("program", objects), link)) / "program"
