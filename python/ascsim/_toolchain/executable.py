"""Links sources into a stand-alone program, through the cache."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import installation
from .build import Product, build
from .cache import Cache, digest
from .errors import CompileError
from .host_compiler import find_compiler
from .sources import Source


@contextmanager
def executable(sources: Sequence[Source]) -> Iterator[Path]:
    """The file may be evicted after the context ends."""
    with ExitStack() as stack:
        product = Product(program_object=True)
        objects = [stack.enter_context(build(source, product)).file for source in sources]

        def link(folder: Path) -> None:
            flags = [*installation.link_flags(), "-pthread", "-o", str(folder / "program")]
            try:
                find_compiler().run([*objects, *flags])
            except CompileError as error:
                if not re.search(
                    r"undefined (reference to|symbol:)( symbol)? .?main\b", str(error)
                ):
                    raise
                raise CompileError(
                    f"{sources[0].path}: error: there is no main(); add the host program's file, "
                    "or launch the kernels from Python with ascsim.compile()"
                ) from None

        yield stack.enter_context(Cache().result(digest("program", objects), link)) / "program"
