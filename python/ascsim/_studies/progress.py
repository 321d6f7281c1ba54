"""A line that counts a study's points, for a terminal or a notebook."""

import sys
import time

_SECONDS_BETWEEN_UPDATES = 0.2


class Progress:
    def __init__(self, total: int, shown: bool | None) -> None:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._shown = watched if shown is None else shown
        self._total, self._done, self._failed, self._resumed = total, 0, 0, 0
        self._started = self._updated = time.monotonic()
        self._width = 0
        self._show()

    def count(self, *, failed: bool, resumed: bool) -> None:
        self._done += 1
        self._failed += failed
        self._resumed += resumed
        if time.monotonic() - self._updated > _SECONDS_BETWEEN_UPDATES:
            self._show()

    def close(self) -> None:
        self._show(end="\n")

    def _show(self, end: str = "") -> None:
        if not self._shown:
            return
        self._updated = time.monotonic()
        seconds = self._updated - self._started
        parts = [f"{self._done}/{self._total} points"]
        parts += [f"{self._resumed} from the checkpoint"] * (self._resumed > 0)
        parts += [f"{self._failed} failed"] * (self._failed > 0)
        parts.append(f"{seconds:.0f} s")
        if (ran := self._done - self._resumed) and not end:
            parts.append(f"about {seconds / ran * (self._total - self._done):.0f} s left")
        text = ", ".join(parts)
        self._width = max(self._width, len(text))
        print(f"\r{text:{self._width}}", end=end, file=sys.stderr, flush=True)
