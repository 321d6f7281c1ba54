"""What an exported folder holds, before it is written."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ascsim._chip import Chip
from ascsim._launch.compiled import Compiled
from ascsim._toolchain.rewriting.constants import with_overrides
from ascsim._toolchain.sources import Source, included_names

Rule = Literal["computed", "moved", "sort-indices"]
# Arrays of any other type are compared as bytes.
COMPARED_TYPES = re.compile(r"bool|bfloat16|u?int(8|16|32|64)|float(16|32|64)")


@dataclass(frozen=True)
class Buffer:
    """One allocation in GM. Without `data` it starts as zeros."""

    name: str
    size: int
    data: memoryview | None = None
    is_output: bool = False


@dataclass(frozen=True)
class Output:
    """An array to compare, inside a buffer."""

    name: str
    buffer: str
    offset: int
    dtype: str
    shape: Sequence[int]
    # "moved": no arithmetic touched it. "sort-indices": positions in the rows of `keys`.
    rule: Rule = "computed"
    keys: "Output | None" = None


@dataclass(frozen=True)
class Bundle:
    source: Source
    files: dict[Path, bytes]  # the source and its own headers
    chip: Chip
    launch_code: str  # C++ statements, with cross_check_stream and cross_check_gm[] in scope
    buffers: list[Buffer]
    outputs: list[Output] = field(default_factory=list)
    tiling_key: int = 0


def files_of(compiled: Compiled) -> dict[Path, bytes]:
    """As they were compiled, and with the headers that only another compiler's #if reaches.

    A constant that was overridden has its new value written into its file.
    """
    source = compiled.source
    inputs = compiled.built.inputs.items()
    files = {Path(os.path.normpath(path)): text for path, text in inputs if text is not None}
    unread = list(files)
    while unread:
        file = unread.pop()
        for name in included_names(files[file]):
            if Path(name).is_absolute() and Path(os.path.normpath(name)) in files:
                raise ValueError(
                    f"{file} includes {name}, which a board will lack; make it relative"
                )
            places = [Path(os.path.normpath(f / name)) for f in (file.parent, *source.include_dirs)]
            header = next((place for place in places if place in files or place.is_file()), None)
            if header is not None and header not in files and not Path(name).is_absolute():
                files[header] = header.read_bytes()
                unread.append(header)
    overrides = defaultdict(list)
    for override in compiled.built.overrides:
        overrides[Path(os.path.normpath(override.file))].append(override)
    for file, own in overrides.items():
        if file not in files:
            raise ValueError(f"the constant {own[0].name} is in {file}, which is not exported")
        files[file] = with_overrides(files[file], own)
    return files
