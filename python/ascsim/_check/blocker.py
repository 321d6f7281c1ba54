"""One thing that stops a source from building, or a launch that reaches it."""

import re
from typing import NamedTuple

_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$", re.MULTILINE)
_USERS_FRAME = r"^(?!{ours})([^\s:][^:\n]*):(\d+):(?:\d+:)?\s+(?:note: in inst|required from)"


class Blocker(NamedTuple):
    file: str
    line: int  # 0 if it is not known
    message: str

    def diagnostic(self, severity: str) -> str:
        """As a compiler would word it."""
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {severity}: {self.message}"


def from_diagnostics(text: str, source: str, ours: str) -> list[Blocker]:
    """The errors in a compiler's output.

    One in ascsim's headers, which are under `ours`, is moved to the user's line that led there.
    """
    errors = list(_ERROR.finditer(text))
    if not errors:
        return [Blocker(source, 0, text.strip())]
    frames = list(re.finditer(_USERS_FRAME.format(ours=re.escape(ours)), text, re.MULTILINE))
    blockers = []
    for error in errors:
        place = error
        if error[1].startswith(ours):
            # clang names the callers after the error, and g++ before it.
            after = [one for one in frames if one.start() > error.start() and "note" in one[0]]
            before = [one for one in frames if one.start() < error.start() and "note" not in one[0]]
            place = next(iter(after or before[::-1]), error)
        blockers.append(Blocker(place[1], int(place[2]), error[3]))
    return blockers
