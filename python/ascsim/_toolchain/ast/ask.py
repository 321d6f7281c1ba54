"""Asks clang what a rewritten unit declares, and gives the answer in terms of the unit's tokens."""

import json
import re
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ..cache import digest
from ..cpp.declarations import Constant, Declarations, KernelDefinition, Parameter, body_of
from ..cpp.tokens import KERNEL_MARK, Unit
from ..frontend import Frontend
from ..host_compiler import HostCompiler
from .walk import ASKED_TYPE

# The folder stands in for the package, so that the process imports nothing else of ascsim.
_START = (
    "import sys, types; package = sys.modules['own'] = types.ModuleType('own'); "
    "package.__path__ = sys.argv[1:]; import own.walk; own.walk.main()"
)
_DIRECTIVE_OR_NUMBER = re.compile(r"(\n#.*)|(?<![\w$])\d+")
_MOST_ANSWERS = 64

_Answer = dict[str, Any]  # as walk.py writes it
_answers: dict[str, _Answer] = {}  # the points of a sweep mostly ask the same question


@cache
def _library_of(compiler: HostCompiler) -> Path | None:
    resources = Path(compiler.output_of(["-print-resource-dir"]).strip())  # lib/clang/VERSION
    folder, version = resources.parent.parent, resources.name.partition(".")[0]
    patterns = (f"libclang-{version}.so*", f"libclang.so.{version}*", "libclang.so*")
    return next((file for one in patterns for file in folder.glob(one) if file.exists()), None)


def ask_clang(
    front: Frontend, unit: Unit, scratch: Path, constants: Collection[str], struct: str
) -> Declarations | None:
    """None if the compiler has no libclang. See CoreBuilds.declarations for the arguments."""
    names = sorted({name.rpartition("::")[2] for name in constants})
    text = unit.edited()
    if front.macros:  # its path changes with the macros, but it holds no token
        text = text.replace(str(front.macros), "")
    # A number may decide whether a variable is const, and which members a struct has. But in a
    # unit without errors, it does not decide which functions there are.
    if not names and not struct:
        text = _without_values(text)
    key = digest(front.compiler.identity, front.flags, front.precompiled, text, names, struct)
    answer = _answers.get(key) or _ask(front, unit, scratch, names, struct)
    if answer is None:
        return None
    if len(_answers) > _MOST_ANSWERS:
        _answers.clear()
    if not answer["has_errors"]:
        _answers[key] = answer
    return Declarations(
        _kernels(unit, answer["functions"]),
        list(_constants(unit, answer["constants"])),
        answer["types"],
        [name for name in dict.fromkeys(answer["members"]) if name.isidentifier()],
    )


def _without_values(text: str) -> str:
    """The same tokens, but every number is 0."""
    return _DIRECTIVE_OR_NUMBER.sub(lambda found: found[1] or "0", text)


def _ask(
    front: Frontend, unit: Unit, scratch: Path, names: Sequence[str], struct: str
) -> _Answer | None:
    library = _library_of(front.compiler) if front.compiler.is_clang else None
    if library is None:
        return None
    probe = f"using {ASKED_TYPE} = {struct}; int {ASKED_TYPE}_bytes = sizeof({ASKED_TYPE});\n"
    reading = front.reading(unit.edited(probe if struct else ""), ["-w"], scratch)
    places = unit.edited_places()
    query = {
        "library": str(library),
        "arguments": [*front.compiler.command[1:], *reading],
        "lists_members": bool(struct),
        "tokens": places.starts,
        "spans": places.spans,
        "wanted": [places.starts[at] for at, word in enumerate(unit.words) if word in names],
    }
    command = [sys.executable, "-I", "-S", "-c", _START, str(Path(__file__).parent)]
    done = subprocess.run(
        command, input=json.dumps(query).encode(), capture_output=True, check=False
    )
    return json.loads(done.stdout) if done.returncode == 0 else None


def _constants(unit: Unit, found: Iterable[tuple[str, int, int]]) -> Iterator[Constant]:
    """Those that have an initialiser."""
    for name, token, last in dict.fromkeys((name, token, last) for name, token, last in found):
        if unit.word(token + 1) in ("(", "{"):
            yield Constant(name, token, unit.partner(token + 1))
        elif unit.word(token + 1) == "=" and last > token:
            yield Constant(name, token, last)


def _kernels(unit: Unit, functions: Sequence[dict[str, Any]]) -> list[KernelDefinition]:
    """The functions whose definitions are marked __global__."""

    def parameter(name: str, first: int, last: int) -> Parameter:
        default = next(at for at in unit.top_level(first) if unit.words[at] == "=" or at > last)
        return Parameter(name, unit.spelling(first, min(last, default - 1)))

    kernels = []
    named_at = {function["at"]: function for function in functions}
    for mark in (at for at, word in enumerate(unit.words) if word == KERNEL_MARK):
        body = body_of(unit, mark)
        name = next((at for at in range(mark, body or 0) if at in named_at), None)
        if body is not None and name is not None:
            function = named_at[name]
            is_in_own_scope = function["in_namespaces"] and unit.word(name - 1) != "::"
            kernels.append(
                KernelDefinition(
                    function["name"],
                    tuple(parameter(*one) for one in function["parameters"]),
                    function["is_template"],
                    unit.partner(body) if is_in_own_scope else None,
                )
            )
    return kernels
