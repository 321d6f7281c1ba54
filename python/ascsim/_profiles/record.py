"""One launch as a profiler measured it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ProfileRecord:
    """One task in a profile. A figure that the file lacks is None, or is absent from `pipe_us`."""

    __module__ = "ascsim"

    name: str
    task_us: float | None
    pipe_us: dict[str, float] = field(default_factory=dict)  # with the keys of Report.pipe_us
    core_us: float | None = None  # mean over the vector cores
    # These two are given only for a task that ran on cube cores.
    cube_pipe_us: dict[str, float] = field(default_factory=dict)  # as Report.cube_pipe_us
    cube_core_us: float | None = None
    blocks: int | None = None
    clock_mhz: float | None = None
    op_type: str | None = None
    vector_only: bool | None = None  # whether it ran on vector cores alone
    simulated: bool = False  # whether ascsim wrote it, as a prediction
