"""`ascsim msprof`"""

import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

import typer


def msprof(
    command: Annotated[
        list[str],
        typer.Argument(
            metavar="PROGRAM [ARGUMENT]...",
            help="A program that ascsim-cc has built, and its arguments.",
        ),
    ],
    output: Annotated[
        Path,
        typer.Option(metavar="DIR", help="The folder in which a new OPPROF_* folder is created."),
    ],
    launch_count: Annotated[
        int, typer.Option(min=1, help="Profile only the first launches, up to this number.")
    ] = 1,
) -> None:
    """Imitate `msprof op`: run a program, and write its predicted times as a profile."""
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
