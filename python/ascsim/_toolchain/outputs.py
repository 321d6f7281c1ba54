"""Keeps ascsim-cc from writing over a file that a compiler did not make."""

import re
from pathlib import Path

from .command_line import CommandLine, Input

_LINE_MARKER = re.compile(rb'# \d+ "')  # with which a preprocessor's output begins
_SOURCE_SUFFIX = re.compile(r"\.(asc|cce|inc|inl|[ch](c|h|pp|xx)?)", re.IGNORECASE)


def _content_at_stake(line: CommandLine, output: Path) -> bytes:
    """Its start; empty for a new file or /dev/null. An input of the line is refused."""
    if not output.parent.is_dir():
        raise ValueError(f"cannot write {output}: there is no folder {output.parent}")
    if not output.is_file():
        return b""
    for before, word in zip([None, *line.operands], line.operands, strict=False):
        file = word.path if isinstance(word, Input) else Path(word)
        if before not in ("-l", "-Xlinker") and file.is_file() and file.samefile(output):
            raise ValueError(f"the output would overwrite the input {file}")
    with output.open("rb") as stream:
        return stream.read(4096)


def check_outputs(line: CommandLine) -> None:
    """-o goes by content, so that it also knows a header, or a source that the line leaves out."""
    if line.output and (start := _content_at_stake(line, line.output)):
        is_binary = b"\0" in start or start.startswith(b"!<arch>")
        if not is_binary and not _LINE_MARKER.match(start):
            raise ValueError(
                f"-o would overwrite {line.output}, which is text that no compiler wrote; "
                "remove it, or name another file"
            )
    if name := dict(line.depend).get("-MF"):
        rules = Path(name)
        if _content_at_stake(line, rules) and _SOURCE_SUFFIX.fullmatch(rules.resolve().suffix):
            raise ValueError(f"-MF would overwrite the source or header {rules}")
