"""Builds a source into a library or a program, through the cache."""

import gc
import json
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from . import installation
from .cache import Cache, digest, intact_result
from .core_builds import CoreBuilds
from .cpp.declarations import Declarations, KernelDefinition, Parameter
from .cpp.tokens import Unit
from .dependencies import SEARCH_VARIABLES, Dependencies
from .errors import naming_full_disk
from .frontend import DEFAULT_FLAGS, Frontend, frontend
from .host_compiler import HostCompiler, find_compiler
from .product import Product, Use
from .rewriting import exports
from .rewriting.constants import Override, override_constants, require_constants
from .sources import Files, Source, moved, read_files, restore


@dataclass(frozen=True)
class Built:
    file: Path
    kernels: tuple[KernelDefinition, ...]  # they are not listed for Use.HOST_CODE
    warnings: str
    inputs: Files
    overrides: tuple[Override, ...] = ()  # of the source's constants


@contextmanager
def build(source: Source, product: Product, inputs: Files | None = None) -> Iterator[Built]:
    """The result's file may be evicted after the context ends.

    With the `inputs` of an earlier build, it builds from those, whatever the disk now holds.
    """
    with ExitStack() as stack:
        compiler = find_compiler()
        if product.use is not Use.PROGRAM:  # only a library's last run is known: it links
            compiler = stack.enter_context(compiler.kept_warm())
        yield _Job(source, product, compiler, stack).run(inputs)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A build's many objects would outlive several collections, and so set off a full one.

    That takes a tenth of a second or more in a process that has imported pandas or PyTorch.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Job:
    def __init__(
        self, source: Source, product: Product, compiler: HostCompiler, stack: ExitStack
    ) -> None:
        self._source, self._product, self._compiler, self._stack = source, product, compiler, stack
        self._runs_kernels = product.use is not Use.STRUCT
        self._flags = [] if self._runs_kernels else ["-w"]  # the kernels' build gave the warnings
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
            _without_garbage_collection(),
            naming_full_disk(self._cache.folder),
            tempfile.TemporaryDirectory(prefix="draft", dir=listing.parent) as folder,
        ):
            scratch = Path(folder)
            builds, inputs, found = self._preprocess(scratch, pinned)
            result = self._stack.enter_context(
                self._cache.result(
                    digest(self._key, inputs, found.stamps()),
                    lambda draft: self._compile(builds, draft),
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
            flags = [*self._flags, *(f"-I{folder}" for folder in folders)]
            return CoreBuilds(
                self._stack, self._frontend, path, flags, scratch, runs_kernels=self._runs_kernels
            )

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
        use, name = self._product.use, self._product.name
        if use is Use.PROGRAM:
            return self._source.target.declaration()
        if use is Use.HOST_CODE:
            return ""
        if use is Use.STRUCT:
            return exports.struct_description(declared.with_namespaces(name), declared.members)
        if name:
            return exports.entry_table([f"&::{name}"])
        plain = exports.plain_kernels(declared.kernels)
        return exports.entry_table([exports.address_of(kernel, unit) for kernel in plain])

    def _declarations(self, builds: CoreBuilds) -> dict[Unit, Declarations]:
        use, constants = self._product.use, dict(self._source.constants)
        if use is Use.HOST_CODE and not constants:
            return dict.fromkeys(builds.units(), Declarations((), (), (), ()))
        return builds.declarations(constants, self._product.name if use is Use.STRUCT else "")

    def _compile(self, builds: CoreBuilds, draft: Path) -> None:
        use, values = self._product.use, dict(self._source.constants)
        builds.rewrite(self._source.target)
        declared = self._declarations(builds)
        constants = {unit: found.constants for unit, found in declared.items()}
        if self._runs_kernels:  # otherwise the unit for cube cores is missing, with its constants
            require_constants(constants, values)
        overrides = override_constants(constants, values)

        warnings = builds.compile(
            lambda unit: self._exports(unit, declared[unit]), self._flags, use, draft / "output"
        )
        kernels = [asdict(kernel) for kernel in declared[builds.unit].kernels]
        facts = {"kernels": kernels, "warnings": builds.warnings + warnings, "overrides": overrides}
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
    overrides = tuple(Override(*override) for override in facts["overrides"])
    return Built(result / "output", kernels, facts["warnings"], inputs, overrides)
