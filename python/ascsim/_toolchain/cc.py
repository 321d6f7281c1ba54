"""ascsim-cc: takes the device compiler's command line and builds for the simulator."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from . import installation
from .command_line import CommandLine, Input, parse
from .core_builds import CoreBuilds
from .errors import CompileError, message_of, naming_full_disk
from .executable import lacks_main
from .frontend import Frontend, frontend
from .host_compiler import HostCompiler, find_compiler
from .outputs import check_outputs
from .product import Use
from .rewriting import launch_stubs
from .text_files import write_text

_USAGE = """\
usage: ascsim-cc FILE... --npu-arch=dav-2201|dav-3510 [-o OUTPUT] [OPTION...]

Builds Ascend C for the ascsim simulator, from the device compiler's command line.

  --npu-arch=ARCH        dav-2201 for A2 and A3, dav-3510 for the 950
  --npu-soc=CHIP         the chip to simulate, unless ASCSIM_CHIP names another
  --cce-auto-sync=off    do not add flags and barriers automatically
  --cce-simd-vf-fusion=false
                         on a 950, do not fuse memory-based calls into one loop
  -x asc                 read the files that follow as Ascend C, whatever their suffix
  -c, -dc                make object files
  -shared, -lib          make a shared or a static library
  -E                     write the C++ that ascsim passes to the host's compiler
  -g                     make the kernel easy to step through in gdb
  --launch-headers=DIR   write aclrtlaunch_<kernel>.h for each kernel
  -D -U -I -L -l -O -W -f -std= -include -isystem -MD   as for any C++ compiler

The program reads ASCSIM_CHIP and ASCSIM_JSON when it runs."""

_USAGE_STATUS = 2


def _code_flags(line: CommandLine) -> list[str]:
    """Simulated time does not depend on them, so more than -O1 would only slow the build."""
    levels = [flag for flag in line.code if flag.startswith("-O")]
    debug = any(re.fullmatch(r"-g(gdb)?[23]?|-gdwarf.*", flag) for flag in line.code)
    unoptimised = levels[-1] in ("-O0", "-Og") if levels else debug
    others = [flag for flag in line.code if not flag.startswith(("-O", "-g"))]
    return ["-std=c++17", "-O0" if unoptimised else "-O1", "-g" if debug else "-g1", *others]


def _for_make(name: str) -> str:
    return re.sub(r"([ #])", r"\\\1", name).replace("$", "$$")


def _write_dependencies(line: CommandLine, output: Path, files: list[str]) -> None:
    options = dict(line.depend)
    if "-MD" not in options and "-MMD" not in options:
        return
    targets = [_for_make(v) if o == "-MQ" else v for o, v in line.depend if o in ("-MT", "-MQ")]
    names = [_for_make(file) for file in files]
    rules = [f"{' '.join(targets) or _for_make(str(output))}: {' '.join(names)}"]
    rules += [f"{name}:" for name in names[1:] if "-MP" in options]
    write_text(Path(options.get("-MF") or output.with_suffix(".d")), "\n".join(rules) + "\n")


def _compile_kernel(line: CommandLine, source: Path, output: Path, compiler: HostCompiler) -> str:
    target = line.target
    warnings = compiler.known_warnings(line.warnings)

    def open_frontend(macros: Sequence[str]) -> AbstractContextManager[Frontend]:
        return frontend(compiler, target, _code_flags(line), [*line.macros, *macros])

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ascsim-")))
        flags, runs_kernels = [*line.search, *warnings], line.mode != "text"
        builds = CoreBuilds(stack, open_frontend, source, flags, scratch, runs_kernels=runs_kernels)
        builds.rewrite(target)
        suffixes = dict.fromkeys(builds.units(), target.declaration())
        if line.launch_headers:
            kernels = builds.declarations()[builds.unit].kernels
            stubs = launch_stubs.write(builds.unit, kernels, target, line.launch_headers)
            suffixes[builds.unit] += stubs
        messages = builds.warnings
        if line.mode == "text":
            write_text(output, builds.unit.edited(suffixes[builds.unit]))
        else:
            messages += builds.compile(suffixes.__getitem__, warnings, Use.PROGRAM, output)
        # The prelude stands for ascsim's headers, so that an upgrade rebuilds the object.
        prelude = installation.prelude(installation.include_root())
        _write_dependencies(line, line.output or output, [*builds.users_files(), str(prelude)])
    return messages


def _compile_host(line: CommandLine, source: Input, output: Path) -> str:
    compiler = find_compiler()
    flags = [
        *["-std=c++17"] * (source.language == "c++"),
        *("-fPIC", "-g1", "-D__ASCSIM__=1", *line.code, *line.macros, *line.search),
        *compiler.known_warnings(line.warnings),
        *installation.include_flags(installation.include_root()),
        *(word for option in line.depend for word in option if word),
        "-E" if line.mode == "text" else "-c",
    ]
    return compiler.run([*flags, "-x", source.language, source.path, "-o", output])


def _compile(line: CommandLine, source: Input, output: Path) -> str:
    if not source.path.is_file():
        raise ValueError(f"there is no source file {source.path}")
    if source.language == "asc":
        messages = _compile_kernel(line, source.path, output, find_compiler())
    else:
        messages = _compile_host(line, source, output)
    sys.stderr.write(messages)
    return str(output)


def _link(line: CommandLine, words: list[str], output: Path) -> None:
    if line.mode == "static":
        output.unlink(missing_ok=True)
        archiver = ["ar", "rcs", str(output), *(word for word in words if word.endswith(".o"))]
        if subprocess.run(archiver, check=False).returncode != 0:
            raise CompileError(f"ascsim-cc: error: ar could not make {output}")
        return
    flags = [*["-shared"] * (line.mode == "shared"), *line.code, *installation.link_flags()]
    try:
        sys.stderr.write(find_compiler().run([*words, *flags, "-pthread", "-o", output]))
    except CompileError as error:
        if not lacks_main(error):
            raise
        raise ValueError(
            "there is no main(); add the host program's file, or give -c or -shared"
        ) from None


def run(line: CommandLine) -> None:
    sources, output = line.sources, line.output
    stops_early = line.mode in ("object", "text")
    if not (sources if stops_early else line.operands):
        raise ValueError("no input files")
    check_outputs(line)
    if stops_early and output and len(sources) > 1:
        raise ValueError("-o cannot name the outputs of several files with -c or -E")
    with (
        naming_full_disk(output.absolute().parent if output else Path.cwd()),
        tempfile.TemporaryDirectory(prefix="ascsim-") as folder,
    ):
        if not stops_early:
            words = [
                word if isinstance(word, str) else _compile(line, word, Path(folder, f"{at}.o"))
                for at, word in enumerate(line.operands)
            ]
            return _link(line, words, output or Path("a.out"))
        for source in sources:
            if output or line.mode == "object":
                _compile(line, source, output or Path(f"{source.path.stem}.o"))
            else:
                text = Path(_compile(line, source, Path(folder, "text")))
                sys.stdout.buffer.write(text.read_bytes())
    return None


def main() -> None:
    arguments = sys.argv[1:]
    try:
        if {"--help", "-help", "-h"} & set(arguments):
            print(_USAGE)
        elif "--version" in arguments or arguments == ["-v"]:
            print("ascsim-cc, with", find_compiler().run(["--version"]).partition(os.linesep)[0])
        else:
            run(parse(arguments))
    except (CompileError, ValueError, OSError) as error:
        prefix = "" if isinstance(error, CompileError) else "ascsim-cc: error: "
        print(f"{prefix}{message_of(error)}", file=sys.stderr)
        sys.exit(_USAGE_STATUS)


if __name__ == "__main__":
    main()
