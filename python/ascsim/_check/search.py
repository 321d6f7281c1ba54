"""Builds a source in the ways that bring out its blockers."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from ascsim._check.blocker import Blocker, from_diagnostics
from ascsim._check.reached import reached_in
from ascsim._check.source_text import source_and_headers, unmodelled_calls
from ascsim._toolchain import installation
from ascsim._toolchain.build import Built, build
from ascsim._toolchain.errors import CompileError
from ascsim._toolchain.out_of_scope import missing_headers
from ascsim._toolchain.product import Product, Use
from ascsim._toolchain.sources import Files, Source, code_in

_OBJECT = Product(Use.PROGRAM)  # not linked, since other files may complete the program
_MOST_LEVELS_UP = 8  # that the name of a missing header may climb with ../


def blockers_of(source: Source) -> list[Blocker]:
    """All that stops the source from building, or would stop a launch, in the order of lines."""
    try:
        return blockers_at_launch(source)
    except CompileError as error:
        guessed = unmodelled_calls(source_and_headers(source.path, source.include_dirs))
        return _in_order(_with_guesses(_all_errors(source, error), guessed))


def blockers_at_launch(
    source: Source, product: Product = _OBJECT, inputs: Files | None = None
) -> list[Blocker]:
    """Takes the arguments of `build`, and raises CompileError as that does."""
    with build(source, product, inputs) as built:
        found = reached_in(built.file, source.path)
    if _has_uncompiled_kernel(built):
        found = _with_guesses(found, unmodelled_calls(built.inputs))
    return _in_order(found)


def _with_guesses(found: list[Blocker], guessed: list[Blocker]) -> list[Blocker]:
    """A guess from the text counts only on a line where the build found nothing."""
    known = {(os.path.normpath(one.file), one.line) for one in found}
    return found + [one for one in guessed if (os.path.normpath(one.file), one.line) not in known]


def _has_uncompiled_kernel(built: Built) -> bool:
    """A template kernel yields no code until a launch gives its arguments."""
    return any(kernel.is_template for kernel in built.kernels) and not any(
        "<<<" in code_in(content) for content in built.inputs.values()
    )


def _all_errors(source: Source, error: CompileError) -> list[Blocker]:
    """A missing header ends a build at once, so each in turn gets an empty stand-in."""
    found = errors_of(source, error)
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, *["_"] * _MOST_LEVELS_UP)
        folder.mkdir(parents=True)
        patched = replace(source, include_dirs=(*source.include_dirs, folder))
        while _add_stand_in(str(error), folder, Path(root)):
            try:
                return found + blockers_at_launch(patched)
            except CompileError as next_error:
                error = next_error
                found += errors_of(source, error)
    return found


def _add_stand_in(diagnostics: str, folder: Path, root: Path) -> bool:
    """Returns whether there was a header to stand in for."""
    for name in missing_headers(diagnostics):
        file = Path(os.path.normpath(folder / name))
        if file.is_relative_to(root) and not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
            return True
    return False


def errors_of(source: Source, error: CompileError) -> list[Blocker]:
    return from_diagnostics(str(error), str(source.path), str(installation.include_root()))


def _in_order(blockers: list[Blocker]) -> list[Blocker]:
    return sorted({one._replace(file=os.path.normpath(one.file)) for one in blockers})
