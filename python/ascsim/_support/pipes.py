"""The pipes of a vector core, and how each is named and drawn."""

from typing import NamedTuple


class PipeStyle(NamedTuple):
    profiler_name: str  # in the profiler's column titles, as in aiv_vec_time(us)


# The keys and their order are those of Report.pipe_us, which the C++ library fills.
PIPE_STYLES = {
    "scalar": PipeStyle("scalar"),
    "vector": PipeStyle("vec"),
    "mte2": PipeStyle("mte2"),
    "mte3": PipeStyle("mte3"),
}
PIPES = tuple(PIPE_STYLES)

# The pipes of every kind of core, in the order of a timeline: data flows from top to bottom.
PIPE_COLOURS = {
    "scalar": "#7f7f7f",
    "mte2": "#0072b2",
    "mte1": "#56b4e9",
    "mac": "#d55e00",
    "vector": "#e69f00",
    "fixpipe": "#cc79a7",
    "mte3": "#009e73",
}


def kind_and_pipe(name: str) -> tuple[str, str]:
    """A profile writes the cube core's MTE2 as "cube_mte2", and its MAC as "mac"."""
    return "vector" if name in PIPES else "cube", name.removeprefix("cube_")


def core_name(kind: str, number: int) -> str:
    return f"core {number}" if kind == "vector" else f"{kind} core {number}"
