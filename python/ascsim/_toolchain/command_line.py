"""Reads the device compiler's command line."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .target import ARCHITECTURES, Target, architecture_of

_MODES = {
    **dict.fromkeys(("-c", "-dc"), "object"),
    **dict.fromkeys(("-shared", "--shared"), "shared"),
    **dict.fromkeys(("-lib", "--cce-build-static-lib"), "static"),
    "-E": "text",
}
_LANGUAGES = {"asc": "asc", "cce": "asc", "c++": "c++", "c": "c", "none": ""}
_SUFFIXES = {
    **dict.fromkeys((".asc", ".ASC", ".cce"), "asc"),
    **dict.fromkeys((".cpp", ".CPP", ".cc", ".cxx", ".C"), "c++"),
    ".c": "c",
}
_SEARCH_OPTIONS = ("-I", "-isystem", "-iquote", "-idirafter", "-include")
_LINK_OPTIONS = ("-L", "-l", "-Xlinker")
_FOR_LINKER = re.compile(r"(-Wl,|-fuse-ld|-static-lib).*|-rdynamic|-s", re.DOTALL)
_SHORT_WITH_VALUE = (*_SEARCH_OPTIONS, *_LINK_OPTIONS, "-o", "-x", "-D", "-U", "-MF", "-MT", "-MQ")
_LONG_WITH_VALUE = ("--npu-arch", "--npu-soc", "--launch-headers", "-mllvm")

# They tune the device's code generator. -Werror goes too, as the host's compiler warns differently.
# -fno-optimize-sibling-calls would give every function the attribute that stands for __aicore__.
_WITHOUT_EFFECT = re.compile(
    r"--(cce|asc)-.*|--run-mode|--sanitizer|-mllvm|-forward-options-to-host-compiler|-Werror.*"
    r"|-f(PIC|pic|PIE|pie|no-optimize-sibling-calls)"
)
# ascsim's library stands for all of these. sim/cmake/toolkit.cmake has a target for each.
TOOLKIT_LIBRARIES = (
    *("acl_rt", "ascendalog", "ascendc_runtime", "ascendcl", "ascend_dump", "c_sec"),
    *("error_manager", "graph_base", "mmpa", "platform", "profapi", "register", "runtime"),
    *("nnopbase", "opapi", "tiling_api", "torch_npu", "unified_dlog"),
)


@dataclass(frozen=True)
class Input:
    path: Path
    language: str  # "asc", "c++" or "c"


@dataclass
class CommandLine:
    mode: str = "program"  # or a value of _MODES
    output: Path | None = None
    arch: int | None = None
    chip: str = ""
    auto_sync: bool = True
    vf_fusion: bool = True
    launch_headers: Path | None = None
    operands: list[Input | str] = field(default_factory=list)  # sources and link words, in order
    macros: list[str] = field(default_factory=list)
    search: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)  # options that change the generated code
    depend: list[tuple[str, str]] = field(default_factory=list)  # -M options and their values

    @property
    def sources(self) -> list[Input]:
        return [operand for operand in self.operands if isinstance(operand, Input)]

    @property
    def target(self) -> Target:
        soc_arch = architecture_of(self.chip) if self.chip else None
        arch = self.arch or soc_arch
        if arch is None:
            raise ValueError("give --npu-arch=dav-2201 (A2, A3) or --npu-arch=dav-3510 (950)")
        return Target(arch, self.auto_sync, self.chip if arch == soc_arch else "", self.vf_fusion)


def _expanded(arguments: Sequence[str]) -> Iterator[str]:
    for argument in arguments:
        if argument.startswith("@"):
            yield from shlex.split(Path(argument[1:]).read_text(errors="surrogateescape"))
        else:
            yield argument


def _options(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value, which may be empty. A file is the value of the option ""."""
    words = _expanded(arguments)
    for word in words:
        short = next((name for name in _SHORT_WITH_VALUE if word.startswith(name)), None)
        if word in _MODES:
            yield word, ""
        elif word in _SHORT_WITH_VALUE or word in _LONG_WITH_VALUE:
            if (value := next(words, None)) is None:
                raise ValueError(f"{word} needs a value")
            yield word, value
        elif short:
            yield short, word.removeprefix(short)
        elif word.startswith(("--npu-", "--cce-", "--run-mode", "--launch-headers")):
            yield word.partition("=")[::2]
        else:
            yield (word, "") if word.startswith("-") else ("", word)


def _one_of(option: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise ValueError(f"{option} is '{value}', but must be one of: {', '.join(choices)}")
    return value


def _is_on(option: str, value: str) -> bool:
    return _one_of(option, value or "on", ["on", "off", "true", "false"]) in ("on", "true")


def _read_device_option(line: CommandLine, option: str, value: str) -> bool:
    if option == "--npu-arch":
        line.arch = ARCHITECTURES[_one_of(option, value, list(ARCHITECTURES))]
    elif option == "--cce-aicore-arch":  # the older spelling
        old = {"dav-c220": 2201, "dav-c220-vec": 2201, "dav-c310": 3510, "dav-c310-vec": 3510}
        line.arch = old[_one_of(option, value, list(old))]
    elif option in ("--npu-soc", "--cce-soc-version"):
        line.chip = value
    elif option == "--cce-auto-sync":
        line.auto_sync = _is_on(option, value)
    elif option == "--cce-simd-vf-fusion":
        line.vf_fusion = _is_on(option, value)
    elif option == "--enable-simt":
        raise ValueError("--enable-simt: ascsim does not model SIMT code")
    else:
        return bool(_WITHOUT_EFFECT.fullmatch(option))
    return True


def parse(arguments: Sequence[str]) -> CommandLine:
    """Bad usage is a ValueError."""
    line, language = CommandLine(), ""
    for option, value in _options(arguments):
        if not option:
            is_binary = re.search(r"\.(o|a|so[.\d]*)$", value)
            kind = "" if is_binary else language or _SUFFIXES.get(Path(value).suffix, "")
            line.operands.append(Input(Path(value), kind) if kind else value)
        elif option in _MODES:
            line.mode = "object" if line.mode == "object" else _MODES[option]
        elif option == "-o":
            line.output = Path(value)
        elif option == "-x":
            language = _LANGUAGES[_one_of(option, value, list(_LANGUAGES))]
        elif option == "--launch-headers":
            line.launch_headers = Path(value)
        elif option in ("-D", "-U"):
            line.macros.append(option + value)
        elif option in _SEARCH_OPTIONS:
            line.search += [option, value]
        elif option in ("-MD", "-MMD", "-MP", "-MF", "-MT", "-MQ"):
            line.depend.append((option, value))
        elif option in _LINK_OPTIONS:
            if not (option == "-l" and value in TOOLKIT_LIBRARIES):
                line.operands += [option, value]
        elif _FOR_LINKER.fullmatch(option):
            line.operands.append(option)
        elif _read_device_option(line, option, value):
            continue
        elif option.startswith(("-W", "-pedantic", "-fdiagnostics")) or option == "-w":
            line.warnings.append(option)
        elif option.startswith(("-O", "-g", "-f", "-m", "-std=")) or option == "-pthread":
            line.code.append(option)
        elif option not in ("-pipe", "-pie", "-v"):
            raise ValueError(f"unknown option '{option}'; ascsim-cc --help lists them")
    return line
