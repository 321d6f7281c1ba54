"""What a report keeps about where its time went, as plain values."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._support.pipes import PIPES

# The fields of a row of Profile.calls. Times are in core cycles.
CALL_FIELDS = (
    *("file", "line", "call", "pipe", "issue", "count", "busy", "critical", "conflict"),
    *("bytes", "l2_hit_bytes", "stalls"),
)


@dataclass(frozen=True, repr=False)
class Profile:
    """From python/bindings/profile.cpp. Empty for launches not timed, or with profile=False."""

    calls: list[tuple[Any, ...]] = field(default_factory=list)
    stall_names: list[str] = field(default_factory=list)
    launch_us: float = 0
    core_start_us: float = 0
    launch_starts_us: list[float] = field(default_factory=list)
    # For each pipe of each core: its number of spans, and their resolution in us (0 if exact).
    tracks: list[tuple[int, float]] = field(default_factory=list)
    spans: bytes = b""

    def require(self) -> "Profile":
        if not self.calls:
            raise ValueError(
                "this report has no profile: that needs a launch that ran to its end, "
                "without timing=False or profile=False"
            )
        return self

    @property
    def core_count(self) -> int:
        """The number of cores that were used."""
        return len(self.tracks) // len(PIPES)

    def track(self, core: int, pipe: str) -> tuple[NDArray[np.float32], float]:
        """Rows of start, length and busy time, in us; and the resolution."""
        index = core * len(PIPES) + PIPES.index(pipe)
        first = sum(count for count, _ in self.tracks[:index])
        count, resolution = self.tracks[index]
        spans = np.frombuffer(self.spans, np.float32).reshape(-1, 3)
        return spans[first : first + count], resolution
