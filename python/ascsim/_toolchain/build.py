"""Builds a source into a library or a program, through the cache."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from . import declarations, exports, installation
from .cache import Cache, digest, intact_result
from .constants import override_constants
from .declarations import KernelDefinition, Parameter
from .dependencies import SEARCH_VARIABLES, Dependencies
from .errors import naming_full_disk
from .frontend import DEFAULT_FLAGS, Frontend, frontend
from .host_compiler import HostCompiler, find_compiler
from .language import host_pass
from .rewriter import rewrite
from .sources import Files, Source, moved, read_files, restore
from .tokens import Unit


@dataclass(frozen=True)
class Product:
    """What to make of a source. By default, a library with an entry for each plain kernel."""

    instance: str = ""  # a library with the entry of this instance of a template kernel
    struct: str = ""  # a library that describes this struct
    program_object: bool = False  # an object file of a stand-alone program
    host_only: bool = False


@dataclass(frozen=True)
class Built:
    file: Path
    kernels: tuple[KernelDefinition, ...]
    warnings: str
    inputs: Files


@contextmanager
def build(source: Source, product: Product, inputs: Files | None = None) -> Iterator[Built]:
    """The result's file may be evicted after the context ends.

    With the `inputs` of an earlier build, it builds from those, whatever the disk now holds.
    """
    with ExitStack() as stack:
        yield _Job(source, product, find_compiler(), stack).run(inputs)


class _Job:
    def __init__(
        self, source: Source, product: Product, compiler: HostCompiler, stack: ExitStack
    ) -> None:
        self._source, self._product, self._compiler, self._stack = source, product, compiler, stack
        self._cache = Cache()
        self._key = digest(
            source,
            product,
            compiler.identity,
            installation.headers_identity(),
            installation.toolchain_identity(),
            [os.environ.get(name) for name in SEARCH_VARIABLES],
        )

    def run(self, pinned: Files | None) -> Built:
        # Which files a source includes is known only after preprocessing, so the answer is kept.
        listing = self._stack.enter_context(self._cache.hold(self._key)) / "inputs.json"
        if known := Dependencies.load(listing):
            inputs = pinned or read_files(known.by_content)
            key = digest(self._key, inputs, known.stamps())
            entry = self._stack.enter_context(self._cache.hold(key))
            if result := intact_result(entry):
                return _load(result, inputs)

        defines = [f"-D{name}={value}" for name, value in self._source.defines]
        target, host_only = self._source.target, self._product.host_only
        with (
            naming_full_disk(self._cache.folder),
            frontend(self._compiler, target, DEFAULT_FLAGS, defines, host_only=host_only) as front,
            tempfile.TemporaryDirectory(prefix="draft", dir=listing.parent) as folder,
        ):
            scratch = Path(folder)
            unit, warnings, inputs, found = self._preprocess(front, scratch, pinned)
            result = self._stack.enter_context(
                self._cache.result(
                    digest(self._key, inputs, found.stamps()),
                    lambda draft: self._compile(front, unit, warnings, scratch, draft),
                )
            )
            found.save(scratch / listing.name)
            (scratch / listing.name).replace(listing)
        return _load(result, inputs)

    def _preprocess(
        self, front: Frontend, scratch: Path, pinned: Files | None
    ) -> tuple[Unit, str, Files, Dependencies]:
        source = self._source
        if pinned and read_files(pinned) != pinned:
            root = scratch / "root"
            restore(pinned, root)
            flags = [f"-I{moved(folder, root)}" for folder in source.include_dirs]
            unit, warnings = host_pass.preprocess(front, moved(source.path, root), flags, scratch)
            found = Dependencies(list(pinned), unit.system_files())
            return unit.without_prefix(str(root)), warnings.replace(str(root), ""), pinned, found
        while True:
            started = time.time_ns()
            flags = [f"-I{folder}" for folder in source.include_dirs]
            unit, warnings = host_pass.preprocess(front, source.path, flags, scratch)
            files = [str(source.path), *front.users_files(unit)[1:]]
            found = Dependencies.find(files, unit.system_files(), source.include_dirs)
            inputs = read_files(found.by_content)
            if not found.changed_since(started):  # or the preprocessor may have read older text
                return unit, warnings, inputs, found

    def _compile(
        self, front: Frontend, unit: Unit, warnings: str, scratch: Path, draft: Path
    ) -> None:
        source, product = self._source, self._product
        kernels = declarations.kernels(unit)
        override_constants(unit, dict(source.constants))
        rewrite(unit, source.target)
        if product.program_object:
            suffix = source.target.declaration()
        elif product.struct:
            name = declarations.with_namespaces(unit, product.struct)
            suffix = exports.struct_description(name, declarations.member_names(unit))
        elif product.instance:
            suffix = exports.entry_table([f"&::{product.instance}"])
        else:
            plain = exports.plain_kernels(kernels)
            suffix = exports.entry_table([exports.address_of(kernel, unit) for kernel in plain])
        output = draft / "output"
        compiled = output if product.program_object else scratch / "unit.o"
        warnings += front.compile(unit.edited(suffix), [], compiled, scratch)
        if not product.program_object:
            # Its own functions come first, even one named like the C library's `select`.
            shared = ["-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs", *installation.link_flags()]
            self._compiler.run([compiled, *shared, "-o", output])
        facts = {"kernels": [asdict(kernel) for kernel in kernels], "warnings": warnings}
        (draft / "facts.json").write_text(json.dumps(facts))


def _load(result: Path, inputs: Files) -> Built:
    facts = json.loads((result / "facts.json").read_text())
    kernels = tuple(
        KernelDefinition(
            kernel["name"],
            tuple(Parameter(**parameter) for parameter in kernel["parameters"]),
            kernel["is_template"],
            kernel["end"],
        )
        for kernel in facts["kernels"]
    )
    return Built(result / "output", kernels, facts["warnings"], inputs)
