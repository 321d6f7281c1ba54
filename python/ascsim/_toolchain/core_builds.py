"""Builds a source once for each kind of core that it may use, and links the results."""

import re
import shutil
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import NamedTuple

from . import installation
from .ast.ask import ask_clang
from .cache import digest
from .clang import Compilation
from .cpp.declarations import Declarations, body_of
from .cpp.from_tokens import from_tokens
from .cpp.tokens import KERNEL_MARK, Unit
from .errors import CompileError
from .frontend import Frontend
from .ir import core_kinds
from .language import host_pass
from .product import Use
from .rewriting.rewriter import rewrite
from .sources import code_in, read_files
from .target import Target

# Takes further -D options.
OpenFrontend = Callable[[Sequence[str]], AbstractContextManager[Frontend]]

_CUBE_TYPE = r"\b(__cube__|__mix__\s*\(\s*[^0\s]|(KERNEL_TYPE|ASCENDC_TPL)_(MIX_)?AIC)"
_CUBE_CALL = (
    r"\b(Mmad|mad\s*\(|Fixpipe|LoadData|Matmul\s*<|MatmulImpl|REGIST_MATMUL_OBJ"
    r"|(T|Que)Position::(A|B|C|CO)[12]\b|__c(a|b|c|buf)__)"
)
_CUBE_MACRO = r"\b__DAV_\w*CUBE__"  # it may guard a header that the other build never reads
_PROLOGUE = " if (::ascsim_enter_kernel(0, 0)) return ::ascsim_kernel_on_cube();"
_VECTOR_ONLY = (
    "{path}: warning: the code for cube cores does not build, so the kernels run on vector cores "
    "alone: {error}\n"
)


class _Reading(NamedTuple):
    """The source as the build for one kind of core sees it."""

    front: Frontend
    unit: Unit
    folder: Path  # for the build's files


class CoreBuilds:
    """The preprocessed units of one source: that for vector cores, and perhaps that for cube cores.

    The second needs clang, and is left out unless the result `runs_kernels`.
    """

    def __init__(
        self,
        stack: ExitStack,
        open_frontend: OpenFrontend,
        source: Path,
        flags: Sequence[str],
        scratch: Path,
        *,
        runs_kernels: bool = True,
    ) -> None:
        front = stack.enter_context(open_frontend([]))
        unit, self.warnings = host_pass.preprocess(front, source, flags, scratch)
        self._source, self._readings = source, [_Reading(front, unit, scratch)]
        self._cube_error: CompileError | None = None
        # The preprocessor has dropped the cube's part, so the files themselves are searched.
        files = [*front.users_files(unit), *([str(front.macros)] if front.macros else [])]
        text = "".join(map(code_in, read_files(files).values()))
        self._declares_cube = re.search(_CUBE_TYPE, text) is not None
        self._calls_cube = re.search(_CUBE_CALL, text) is not None
        may_use_cube = self._declares_cube or self._calls_cube or re.search(_CUBE_MACRO, text)
        has_kernels = runs_kernels and KERNEL_MARK in unit.words
        self._builds_cube = bool(may_use_cube) and has_kernels and front.compiler.is_clang
        if self._builds_cube:
            folder = scratch / "cube"
            folder.mkdir(exist_ok=True)
            front = stack.enter_context(open_frontend(["-DASCSIM_CUBE_CORE=1"]))
            try:
                unit, _ = front.preprocess(source, flags, folder)
                self._readings.append(_Reading(front, unit, folder))
            except CompileError as error:
                self._cube_error = error

    @property
    def unit(self) -> Unit:
        """That for vector cores, which also holds the host code."""
        return self._readings[0].unit

    def units(self) -> list[Unit]:
        return [reading.unit for reading in self._readings]

    def users_files(self) -> list[str]:
        """The source, then the user's headers that either build reads."""
        files = (file for front, unit, _ in self._readings for file in front.users_files(unit))
        return list(dict.fromkeys(files))

    def system_files(self) -> list[str]:
        return sorted({file for unit in self.units() for file in unit.system_files()})

    def remove_prefix(self, root: str) -> None:
        """As if the files under `root` had been read from under `/`."""
        self.warnings = self.warnings.replace(root, "")
        self._readings = [
            one._replace(unit=one.unit.without_prefix(root)) for one in self._readings
        ]

    def rewrite(self, target: Target) -> None:
        for unit in self.units():
            if self._builds_cube:
                _add_prologues(unit)
            rewrite(unit, target)

    def declarations(
        self, constants: Collection[str] = (), struct: str = ""
    ) -> dict[Unit, Declarations]:
        """Of each rewritten unit.

        They include the local constants that have one of these names, and the members of `struct`.
        """

        def of(reading: _Reading) -> Declarations:
            answer = ask_clang(*reading, constants, struct)
            return answer or from_tokens(reading.unit, with_constants=bool(constants))

        with ThreadPoolExecutor() as pool:
            return dict(zip(self.units(), pool.map(of, self._readings), strict=True))

    def compile(
        self, suffix_of: Callable[[Unit], str], flags: Sequence[str], use: Use, output: Path
    ) -> str:
        """Makes an object file for Use.PROGRAM, and otherwise a library. Returns the warnings.

        `suffix_of` gives the C++ to add to a rewritten unit.
        """
        texts = [unit.edited(suffix_of(unit)) for unit in self.units()]
        front, _, folder = self._readings[0]
        if self._builds_cube:
            objects, warnings = self._compile_both(texts, flags, use)
        else:
            objects = [output if use is Use.PROGRAM else folder / "core.o"]
            warnings = front.compile(texts[0], flags, use, objects[0], folder)
        if objects != [output]:
            linking = ["-r", "-nostdlib"] if use is Use.PROGRAM else _library_flags()
            front.compiler.run([*objects, *linking, "-o", output], is_last=True)
        return warnings

    def _compile_both(
        self, texts: Sequence[str], flags: Sequence[str], use: Use
    ) -> tuple[list[Path], str]:
        """Returns the objects, of which there is one if no kernel needs the cube, and warnings."""
        jobs = [
            front.with_clang(text, flags, folder)
            for (front, _, folder), text in zip(self._readings, texts, strict=True)
        ]
        with ThreadPoolExecutor() as pool:
            results = [pool.submit(job.read) for job in jobs]
            vector_code, warnings = results[0].result()
            cube_code, messages = None, [warnings]
            try:
                if self._cube_error:
                    raise self._cube_error
                cube_code, warnings = results[1].result()
                messages.append(warnings)
            except CompileError as error:
                messages.append(self._excuse(error, vector_code))
            codes = list(filter(None, core_kinds.join(vector_code, cube_code, digest(texts)[:16])))
            objects = [reading.folder / "core.o" for reading in self._readings[: len(codes)]]
            uses = use, Use.PROGRAM  # the vector build calls what the cube build exports
            messages += pool.map(Compilation.finish, jobs, codes, uses, objects)
        return objects, _without_repeats(messages)

    def _excuse(self, error: CompileError, vector_code: str) -> str:
        """A vector kernel may share a header with cube kernels, and a device never builds those."""
        if self._declares_cube or (self._calls_cube and not core_kinds.needs_no_cube(vector_code)):
            raise CompileError(f"{error}\n{self._source}: note: in the build for cube cores")
        first = next((line for line in str(error).splitlines() if "error: " in line), "")
        return _VECTOR_ONLY.format(path=self._source, error=first.replace("error: ", ""))


def _library_flags() -> list[str]:
    # Its own functions come first, even one named like the C library's `select`.
    flags = ["-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs", *installation.link_flags()]
    return flags + (["-fuse-ld=gold"] if shutil.which("ld.gold") else [])  # it takes half the time


def _add_prologues(unit: Unit) -> None:
    for mark in (at for at, word in enumerate(unit.words) if word == KERNEL_MARK):
        if (body := body_of(unit, mark)) is not None:
            unit.insert_after(body, _PROLOGUE)


def _without_repeats(messages: Sequence[str]) -> str:
    """Both builds warn of the code that they share."""
    diagnostics = re.split(r"^(?=\S.*: warning: )", "".join(messages), flags=re.MULTILINE)
    first_lines = {text.partition("\n")[0]: text for text in diagnostics}
    return "".join(first_lines.values())
