"""Builds a source into a library or a program, through the cache."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from . import exports, installation
from .cache import Cache, digest, intact_result
from .constants import Override, override_constants
from .core_builds import CoreBuilds
from .declarations import Declarations, KernelDefinition, Parameter
from .dependencies import SEARCH_VARIABLES, Dependencies
from .errors import naming_full_disk
from .frontend import DEFAULT_FLAGS, Frontend, frontend
from .host_compiler import HostCompiler, find_compiler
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
    overrides: tuple[Override, ...] = ()  # of the source's constants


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

        with (
            naming_full_disk(self._cache.folder),
            tempfile.TemporaryDirectory(prefix="draft", dir=listing.parent) as folder,
        ):
            scratch = Path(folder)
            builds, inputs, found = self._preprocess(scratch, pinned)
            result = self._stack.enter_context(
                self._cache.result(
                    digest(self._key, inputs, found.stamps()),
                    lambda draft: self._compile(builds, scratch, draft),
                )
            )
            found.save(scratch / listing.name)
            (scratch / listing.name).replace(listing)
        return _load(result, inputs)

    def _frontend(self, macros: Sequence[str]) -> AbstractContextManager[Frontend]:
        source, host_only = self._source, self._product.host_only
        defines = [*(f"-D{name}={value}" for name, value in source.defines), *macros]
        return frontend(self._compiler, source.target, DEFAULT_FLAGS, defines, host_only=host_only)

    def _preprocess(
        self, scratch: Path, pinned: Files | None
    ) -> tuple[CoreBuilds, Files, Dependencies]:
        source = self._source

        def read(path: Path, folders: Iterable[Path]) -> CoreBuilds:
            flags = [f"-I{folder}" for folder in folders]
            return CoreBuilds(self._stack, self._frontend, path, flags, scratch)

        if pinned and read_files(pinned) != pinned:
            root = scratch / "root"
            restore(pinned, root)
            builds = read(moved(source.path, root), [moved(d, root) for d in source.include_dirs])
            found = Dependencies(list(pinned), builds.system_files())
            builds.remove_prefix(str(root))
            return builds, pinned, found
        while True:
            started = time.time_ns()
            builds = read(source.path, source.include_dirs)
            files = [str(source.path), *builds.users_files()[1:]]
            found = Dependencies.find(files, builds.system_files(), source.include_dirs)
            inputs = read_files(found.by_content)
            if not found.changed_since(started):  # or the preprocessor may have read older text
                return builds, inputs, found

    def _exports(self, unit: Unit, declared: Declarations) -> str:
        product = self._product
        if product.program_object:
            return self._source.target.declaration()
        if product.struct:
            name = declared.with_namespaces(product.struct)
            return exports.struct_description(name, declared.members)
        if product.instance:
            return exports.entry_table([f"&::{product.instance}"])
        plain = exports.plain_kernels(declared.kernels)
        return exports.entry_table([exports.address_of(kernel, unit) for kernel in plain])

    def _compile(self, builds: CoreBuilds, scratch: Path, draft: Path) -> None:
        product, values = self._product, dict(self._source.constants)
        output = draft / "output"
        compiled = output if product.program_object else scratch / "unit.o"
        builds.rewrite(self._source.target, runs_kernels=not product.struct)
        declared = builds.declarations(values, product.struct)
        constants = {unit: found.constants for unit, found in declared.items()}
        overrides = override_constants(constants, values)
        if product.struct:
            builds.leave_out_cube()
        kernels, warnings = declared[builds.unit].kernels, builds.warnings
        warnings += builds.compile(lambda unit: self._exports(unit, declared[unit]), [], compiled)
        if not product.program_object:
            # Its own functions come first, even one named like the C library's `select`.
            shared = ["-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs", *installation.link_flags()]
            shared += ["-fuse-ld=gold"] if shutil.which("ld.gold") else []  # it takes half the time
            self._compiler.run([compiled, *shared, "-o", output])
        facts = {"kernels": [asdict(kernel) for kernel in kernels], "warnings": warnings}
        (draft / "facts.json").write_text(json.dumps(facts | {"overrides": overrides}))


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
    overrides = tuple(Override(*override) for override in facts["overrides"])
    return Built(result / "output", kernels, facts["warnings"], inputs, overrides)
