"""The pipes of a cube core."""

from collections.abc import Mapping

# The keys of Report.cube_pipe_us, each with the name that tells it from a vector core's pipes.
CUBE_PIPES = {
    "scalar": "cube_scalar",
    "mte2": "cube_mte2",
    "mte1": "mte1",
    "mac": "mac",
    "fixpipe": "fixpipe",
}


def named_cube_times(cube_pipe_us: Mapping[str, float]) -> dict[str, float]:
    """By the pipes' distinct names. It is empty if no cube core ran."""
    if not any(cube_pipe_us.values()):
        return {}
    return {name: cube_pipe_us[pipe] for pipe, name in CUBE_PIPES.items() if pipe in cube_pipe_us}
