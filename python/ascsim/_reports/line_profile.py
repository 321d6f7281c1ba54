"""What a report keeps about where its time went, as plain values."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascsim._support.pipes import PIPE_COLOURS, PIPES, kind_and_pipe

# The fields of a row of Profile.calls. Times are in core cycles.
CALL_FIELDS = (
    *("file", "line", "call", "pipe", "issue", "count", "busy", "critical", "conflict"),
    *("bytes", "l2_hit_bytes", "stalls"),
)


class TimelineTrack(NamedTuple):
    """When one pipe of one core was busy."""

    kind: str  # of the core, such as "vector"
    core: int  # counted among the cores of that kind
    pipe: str
    spans: NDArray[np.float32]  # rows of start, length and busy time, in us
    resolution_us: float  # 0 if it is exact
    calls: NDArray[np.int32]  # each span's row of Profile.calls, or -1; only core 0 has them


@dataclass(frozen=True, repr=False)
class Profile:
    """From sim/report/details_json.cpp. Empty for launches not timed, or with profile=False."""

    calls: list[tuple[Any, ...]] = field(default_factory=list)
    stall_names: list[str] = field(default_factory=list)
    launch_us: float = 0
    core_start_us: float = 0
    launch_starts_us: list[float] = field(default_factory=list)
    launch_kernels: list[str] = field(default_factory=list)
    # For each pipe of each core: its number of spans, and their resolution in us (0 if exact).
    tracks: list[tuple[int, float]] = field(default_factory=list)
    # In the order of the tracks, for each kind of core: its name, its cores and their pipes.
    track_owners: list[tuple[str, list[int], list[str]]] = field(default_factory=list)
    spans: bytes = b""
    span_calls: bytes = b""

    def require(self) -> "Profile":
        if not self.calls:
            raise ValueError(
                "this report has no profile: that needs a launch that ran to its end, "
                "without timing=False or profile=False"
            )
        return self

    def named_calls(self) -> Iterator[dict[str, Any]]:
        """Each row of `calls`, by the names of its fields."""
        return (dict(zip(CALL_FIELDS, row, strict=True)) for row in self.calls)

    def core_kinds(self) -> list[tuple[str, list[int], list[str]]]:
        """An older file has no `track_owners`, and only vector cores."""
        vector_cores = list(range(len(self.tracks) // len(PIPES)))
        return self.track_owners or [("vector", vector_cores, list(PIPES))]

    def cores_of(self, pipe: str) -> int:
        """How many cores were used that have this pipe, which is named as in `calls`."""
        wanted = kind_and_pipe(pipe)[0]
        return sum(len(cores) for kind, cores, _ in self.core_kinds() if kind == wanted) or 1

    def without_timeline(self) -> "Profile":
        """The timeline is most of a profile's size."""
        return replace(self, tracks=[(0, 0.0)] * len(self.tracks), spans=b"", span_calls=b"")

    def timeline(self) -> Iterator[TimelineTrack]:
        spans = np.frombuffer(self.spans, np.float32).reshape(-1, 3)
        calls = np.frombuffer(self.span_calls, np.int32)
        owners = (
            (kind, core, pipe)
            for kind, cores, pipes in self.core_kinds()
            for core in cores
            for pipe in pipes
        )
        for (kind, core, pipe), (count, resolution) in zip(owners, self.tracks, strict=True):
            known = count if core == 0 else 0
            yield TimelineTrack(kind, core, pipe, spans[:count], resolution, calls[:known])
            spans, calls = spans[count:], calls[known:]

    def tracks_by_core(self) -> dict[tuple[str, int], list[TimelineTrack]]:
        """By kind and number. Each core's tracks are in the order in which they are drawn."""
        cores: dict[tuple[str, int], list[TimelineTrack]] = {}
        for track in self.timeline():
            cores.setdefault((track.kind, track.core), []).append(track)
        for tracks in cores.values():
            tracks.sort(key=lambda track: list(PIPE_COLOURS).index(track.pipe))
        return cores

    def sample_cores(self) -> list[tuple[str, int]]:
        """The first, a middle and the last core of each kind."""
        return [
            (kind, cores[at])
            for kind, cores, _ in self.core_kinds()
            for at in sorted({0, (len(cores) - 1) // 2, len(cores) - 1})
        ]
