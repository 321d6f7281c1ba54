"""What can be told from a source's text, where the compiler has no answer."""

import re
from collections.abc import Iterable
from pathlib import Path

from ascsim._check.blocker import Blocker
from ascsim._toolchain import installation
from ascsim._toolchain.out_of_scope import NOT_MODELLED
from ascsim._toolchain.sources import Files, code_in, included_names


def source_and_headers(source: Path, include_dirs: Iterable[Path]) -> dict[str, bytes]:
    """The source, and the user's headers that it names under any #if."""
    found: dict[str, bytes] = {}
    pending, seen = [source], set()
    while pending:
        file = pending.pop()
        if file.resolve() in seen:
            continue
        seen.add(file.resolve())
        found[str(file)] = content = file.read_bytes()
        for name in included_names(content):
            candidates = (folder / name for folder in (file.parent, *include_dirs))
            pending += [path for path in candidates if path.is_file()][:1]
    return found


def unmodelled_calls(files: Files) -> list[Blocker]:
    """The calls that would stop a launch if it reached them, which the text does not tell."""
    header = installation.include_root() / "sim" / "ascendc" / "not_modelled_calls.h"
    names = "|".join(re.findall(r"\bX\((\w+)[,)]", header.read_text()))
    # A call starts a statement, whereas a user's own function of the name follows a type.
    call = re.compile(rf"(?:[;{{}})]|\belse)\s*(?:AscendC::)?({names})\s*[<(]")
    code = {file: code_in(content) for file, content in files.items()}
    return [
        Blocker(
            file,
            text.count("\n", 0, match.start(1)) + 1,
            f"{NOT_MODELLED} {match[1]}; this stops a launch that reaches it",
        )
        for file, text in code.items()
        for match in call.finditer(text)
    ]
