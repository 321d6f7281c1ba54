"""Runs clang-tidy on every C++ source of a build, and on the project's headers that they include.

clang-tidy spends most of its time on the standard library, so each folder is checked as one unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = f"^{ROOT}/(sim|models|ops|python|tests)/"


def sources_of(file: Path, build: Path) -> list[Path]:
    """The project's own sources in a compiled file, which may be one of CMake's unity files."""
    included = re.findall(r'#include "(.*)"', file.read_text()) if "Unity" in file.parts else [file]
    return [path for path in map(Path, included) if not path.is_relative_to(build)]


def units(build: Path) -> dict[tuple[Path, tuple[str, ...]], list[Path]]:
    """The sources of each folder, by the flags that bear on their meaning."""
    grouped = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = [word for word in words if word.startswith(("-I", "-D", "-std="))]
        flags += [f"-isystem{words[i + 1]}" for i, word in enumerate(words) if word == "-isystem"]
        for source in sources_of(Path(entry["file"]), build):
            grouped[source.parent, tuple(flags)].append(source)
    return grouped


def tidy(unit: Path, flags: tuple[str, ...]) -> bool:
    options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--header-filter={HEADERS}"]
    result = subprocess.run(
        ["clang-tidy", *options, unit, "--", *flags], capture_output=True, text=True
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def check_folder(unit: Path, sources: list[Path], flags: tuple[str, ...]) -> bool:
    unit.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in sorted(sources)))
    return tidy(unit, flags)


def check_op(unit: Path, source: Path, arch: str) -> bool:
    """Ascend C is checked as the C++ that it is rewritten into."""
    translate = [sys.executable, "-B", "-m", "_toolchain.translate", "clang++", ROOT, arch]
    forwarding = f"-isystem{unit.parent.parent / 'forwarding'}"  # the vendor's names for headers
    subprocess.run(
        [*translate, source, unit, forwarding], cwd=ROOT / "python" / "ascsim", check=True
    )
    return tidy(unit, ("-std=c++17", "-w"))


def main(build: Path, folders: list[str]) -> int:
    scratch = build / "tidy"
    scratch.mkdir(exist_ok=True)
    jobs = [
        (folder, partial(check_folder, scratch / f"{folder.name}_{number}.cpp", sources, flags))
        for number, ((folder, flags), sources) in enumerate(units(build).items())
    ]
    jobs += [
        (op.parent, partial(check_op, scratch / f"{op.parent.name}_{arch}.cpp", op, arch))
        for op in sorted(ROOT.glob("ops/*/main.asc"))
        for arch in ("2201", "3510")
    ]
    chosen = {Path(folder).resolve() for folder in folders}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [pool.submit(job) for folder, job in jobs if not chosen or folder in chosen]
    return 0 if runs and all(run.result() for run in runs) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
