"""Reads from an object file the calls that would stop a launch.

Each such call leaves a symbol (sim/ascendc/base/refusal.h). The compiler has dropped those in code
that nothing can reach, and the line tables say where the others came from.
"""

import re
import subprocess
from pathlib import Path

from ascsim._check.blocker import Blocker
from ascsim._toolchain import installation
from ascsim._toolchain.errors import CompileError

_MARK = "ascsim-blocker"
_ELF_TYPE, _RELOCATABLE = 16, 1  # in such a file, addresses count from the start of each section
# A row of `nm --format=sysv`: the name, the value, four more columns and the section.
_SYMBOL = re.compile(rf'^"?{_MARK} \d+ (.*?)"? *\|(\w+)\|(?:[^|\n]*\|){{4}}(.*)$', re.MULTILINE)
_FRAME = re.compile(r"^(.+):(\d+)(?: \(discriminator \d+\))?$", re.MULTILINE)


def reached_in(file: Path, source: Path) -> list[Blocker]:
    """`file` is an object file or a library."""
    content = file.read_bytes()
    if _MARK.encode() not in content:
        return []
    ours = (str(installation.include_root()), "??")
    blockers = []
    for message, address, section in _SYMBOL.findall(_run("nm", "--format=sysv", file)):
        within = ["-j", section] if content[_ELF_TYPE] == _RELOCATABLE else []
        frames = _FRAME.findall(_run("addr2line", "-i", *within, "-e", file, address))
        place, line = next((one for one in frames if not one[0].startswith(ours)), (source, 0))
        blockers.append(Blocker(str(place), int(line), message))
    return blockers


def _run(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise CompileError(f"ascsim needs {command[0]}, of binutils, to list blockers") from error
    return done.stdout.decode(errors="surrogateescape")
