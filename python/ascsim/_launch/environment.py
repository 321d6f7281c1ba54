"""The variables with which a stand-alone program is started (sim/host/environment.cpp)."""

import os
from pathlib import Path

from ascsim._support.basics import StrPath

_PREFIX = "ASCSIM_"


def program_environment(
    chip: StrPath | None, *, inherit: bool = True, **settings: StrPath | float | None
) -> dict[str, str]:
    """This process's variables, with ASCSIM_JSON for `json=`, and so on.

    A setting beats its variable: "" is the program's default, and None leaves the variable in
    force. With `inherit=False`, no variable of ascsim's is in force.
    """
    settings["chip"] = Path(chip).absolute() if chip and Path(chip).is_file() else chip
    kept = {n: v for n, v in os.environ.items() if inherit or not n.startswith(_PREFIX)}
    given = {
        _PREFIX + name.upper(): str(int(value) if isinstance(value, bool) else value)
        for name, value in settings.items()
        if value is not None
    }
    return kept | given
