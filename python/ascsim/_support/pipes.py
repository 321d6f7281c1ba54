"""The pipes of each kind of core, and how they are named and drawn."""

from collections.abc import Mapping

# The keys of Report.pipe_us, in the order in which the C++ library fills them.
PIPES = ("scalar", "vector", "mte2", "mte3")
# The keys of Report.cube_pipe_us, each with the name that tells it from a vector core's pipes.
CUBE_PIPES = {
    "scalar": "cube_scalar",
    "mte2": "cube_mte2",
    "mte1": "mte1",
    "mac": "mac",
    "fixpipe": "fixpipe",
}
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


def named_cube_times(cube_pipe_us: Mapping[str, float]) -> dict[str, float]:
    """By the pipes' distinct names. It is empty if no cube core ran."""
    if not any(cube_pipe_us.values()):
        return {}
    return {name: cube_pipe_us[pipe] for pipe, name in CUBE_PIPES.items() if pipe in cube_pipe_us}
