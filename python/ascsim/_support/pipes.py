"""The pipes of a vector core, and how each is named and drawn."""

from typing import NamedTuple


class PipeStyle(NamedTuple):
    profiler_name: str  # in the profiler's column titles, as in aiv_vec_time(us)
    colour: str
    row: int  # its place in a timeline, where data flows from top to bottom


# The keys and their order are those of Report.pipe_us, which the C++ library fills.
PIPE_STYLES = {
    "scalar": PipeStyle("scalar", "#7f7f7f", row=0),
    "vector": PipeStyle("vec", "#e69f00", row=2),
    "mte2": PipeStyle("mte2", "#0072b2", row=1),
    "mte3": PipeStyle("mte3", "#009e73", row=3),
}
PIPES = tuple(PIPE_STYLES)
