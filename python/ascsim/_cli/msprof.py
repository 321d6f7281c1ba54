"""`ascsim msprof`"""

import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

import typer


def msprof(
    command: Annotated[
        list[str], typer.Argument(metavar="PROGRAM [ARGUMENT]...", help="Built by ascsim-cc.")
    ],
    output: Annotated[Path, typer.Option(metavar="DIR", help="Gets a new OPPROF_* folder.")],
    launch_count: Annotated[
        int, typer.Option(min=1, help="Profile only this many launches, from the first.")
    ] = 1,
) -> None:
    """Stand in for `msprof op`: run a program, and write its predicted times as a profile."""
    from ascsim._launch.environment import program_environment
    from ascsim._profiles.launches import launches_of
    from ascsim._profiles.write import write_launches

    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        environment = program_environment(None, json=report, l2="cleared", timing=True)
        if status := subprocess.run(command, env=environment, check=False).returncode:
            raise typer.Exit(status if status > 0 else 128 - status)
        if not report.exists():
            raise ValueError(f"{command[0]} launched no kernel on the simulator")
        write_launches(launches_of(report)[1][:launch_count], output)
