"""Builds a source once for each kind of core that it may use, into one object file."""

import re
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from .ast.ask import ask_clang
from .cache import digest
from .clang import Compilation
from .declarations import Declarations, body_of
from .errors import CompileError
from .frontend import Frontend
from .gcc_declarations import from_tokens
from .ir import core_kinds
from .language import host_pass
from .product import Use
from .rewriter import rewrite
from .sources import code_in, read_files
from .target import Target
from .tokens import KERNEL_MARK, Unit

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


class CoreBuilds:
    """The preprocessed units of one source.

    There is only that for vector cores without clang, or unless the result `runs_kernels`.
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
        self._source, self._folders = source, (scratch, scratch / "cube")
        self.front = stack.enter_context(open_frontend([]))
        self.unit, self.warnings = host_pass.preprocess(self.front, source, flags, scratch)
        self._cube: tuple[Frontend, Unit] | None = None
        self._cube_error: CompileError | None = None
        # The preprocessor has dropped the cube's part, so the files themselves are searched.
        files = self.front.users_files(self.unit)
        if self.front.macros:
            files.append(str(self.front.macros))
        text = "".join(map(code_in, read_files(files).values()))
        self._declares_cube = re.search(_CUBE_TYPE, text) is not None
        self._calls_cube = re.search(_CUBE_CALL, text) is not None
        may_use_cube = self._declares_cube or self._calls_cube or re.search(_CUBE_MACRO, text)
        has_kernels = KERNEL_MARK in self.unit.words
        if runs_kernels and has_kernels and may_use_cube and self.front.compiler.is_clang:
            self._folders[1].mkdir(exist_ok=True)
            front = stack.enter_context(open_frontend(["-DASCSIM_CUBE_CORE=1"]))
            try:
                self._cube = front, front.preprocess(source, flags, self._folders[1])[0]
            except CompileError as error:
                self._cube_error = error

    def _readings(self) -> list[tuple[Frontend, Unit]]:
        return [(self.front, self.unit), *([self._cube] if self._cube else [])]

    def units(self) -> list[Unit]:
        return [unit for _, unit in self._readings()]

    def users_files(self) -> list[str]:
        """The source, then the user's headers that either build reads."""
        files = (file for front, unit in self._readings() for file in front.users_files(unit))
        return list(dict.fromkeys(files))

    def system_files(self) -> list[str]:
        return sorted({file for unit in self.units() for file in unit.system_files()})

    def remove_prefix(self, root: str) -> None:
        """As if the files under `root` had been read from under `/`."""
        self.unit, self.warnings = self.unit.without_prefix(root), self.warnings.replace(root, "")
        if self._cube:
            self._cube = self._cube[0], self._cube[1].without_prefix(root)

    def rewrite(self, target: Target) -> None:
        for unit in self.units():
            if self._cube or self._cube_error:
                _add_prologues(unit)
            rewrite(unit, target)

    def declarations(
        self, constants: Collection[str] = (), struct: str = ""
    ) -> dict[Unit, Declarations]:
        """Of each rewritten unit.

        They include the local constants that have one of these names, and the members of `struct`.
        """

        def of(reading: tuple[Frontend, Unit], folder: Path) -> Declarations:
            answer = ask_clang(*reading, folder, constants, struct)
            return answer or from_tokens(reading[1], with_constants=bool(constants))

        with ThreadPoolExecutor() as pool:
            found = pool.map(of, self._readings(), self._folders)
            return dict(zip(self.units(), found, strict=True))

    def compile(
        self, suffix_of: Callable[[Unit], str], flags: Sequence[str], use: Use, output: Path
    ) -> str:
        """`suffix_of` gives the C++ to add to a rewritten unit. Returns the warnings."""
        texts, folders = [unit.edited(suffix_of(unit)) for unit in self.units()], self._folders
        if not self._cube and not self._cube_error:
            return self.front.compile(texts[0], flags, use, output, folders[0])
        jobs = [
            front.with_clang(text, flags, folder)
            for (front, _), text, folder in zip(self._readings(), texts, folders, strict=False)
        ]
        with ThreadPoolExecutor() as pool:
            readings = [pool.submit(job.read) for job in jobs]
            vector_code, warnings = readings[0].result()
            cube_code, messages = None, [warnings]
            try:
                if self._cube_error:
                    raise self._cube_error
                cube_code, warnings = readings[1].result()
                messages.append(warnings)
            except CompileError as error:
                messages.append(self._excuse(error, vector_code))
            codes = list(filter(None, core_kinds.join(vector_code, cube_code, digest(texts)[:16])))
            objects = [folder / "core.o" for folder in folders] if codes[1:] else [output]
            uses = use, Use.PROGRAM  # the vector build calls what the cube build exports
            messages += pool.map(Compilation.finish, jobs, codes, uses, objects)
        if codes[1:]:
            self.front.compiler.run(["-r", "-nostdlib", *objects, "-o", output])
        return _without_repeats(messages)

    def _excuse(self, error: CompileError, vector_code: str) -> str:
        """A vector kernel may share a header with cube kernels, and a device never builds those."""
        if self._declares_cube or (self._calls_cube and not core_kinds.needs_no_cube(vector_code)):
            raise CompileError(f"{error}\n{self._source}: note: in the build for cube cores")
        first = next((line for line in str(error).splitlines() if "error: " in line), "")
        return _VECTOR_ONLY.format(path=self._source, error=first.replace("error: ", ""))


def _add_prologues(unit: Unit) -> None:
    for mark in (at for at, word in enumerate(unit.words) if word == KERNEL_MARK):
        if (body := body_of(unit, mark)) is not None:
            unit.insert_after(body, _PROLOGUE)


def _without_repeats(messages: Sequence[str]) -> str:
    """Both builds warn of the code that they share."""
    diagnostics = re.split(r"^(?=\S.*: warning: )", "".join(messages), flags=re.MULTILINE)
    first_lines = {text.partition("\n")[0]: text for text in diagnostics}
    return "".join(first_lines.values())
