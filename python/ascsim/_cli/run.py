"""`ascsim run`"""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import ascsim
from ascsim._cli.options import (
    AutoSync,
    ChipOption,
    Defines,
    Explain,
    FatalKinds,
    HtmlFile,
    IgnoredKinds,
    IncludeDirs,
    JsonFile,
    LaunchTimeout,
    Sources,
    TraceFile,
    check_different,
    parse_defines,
)
from ascsim._cli.run_outputs import RunOutputs
from ascsim._launch.environment import program_environment

PROGRAM_ARGUMENTS = "ascsim.program_arguments"

Switch = bool | None  # None leaves it to the program's variable


class Command(TyperCommand):
    """Keeps what follows `--` apart from the sources."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        ctx.meta[PROGRAM_ARGUMENTS] = args[split + 1 :]
        return super().parse_args(ctx, args[:split])


def run(
    context: typer.Context,
    sources: Sources,
    chip: ChipOption = "910B1",
    defines: Defines = None,
    include_dirs: IncludeDirs = None,
    json: JsonFile = None,
    profile: Annotated[
        bool,
        typer.Option(
            "--profile", help="Add the profile by line and the source code to the --json file."
        ),
    ] = False,
    html: HtmlFile = None,
    explain: Explain = False,
    trace: TraceFile = None,
    waves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a VCD file for a waveform viewer.")
    ] = None,
    trace_cores: Annotated[
        str | None, typer.Option(metavar="CORES", help="Trace only these cores, for example 0,4-7.")
    ] = None,
    msprof: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the times in the format of the vendor's profiler."),
    ] = None,
    auto_sync: AutoSync = True,
    timing: Annotated[
        Switch, typer.Option(help="Estimate the time of each launch. This is on by default.")
    ] = None,
    checks: Annotated[
        Switch, typer.Option(help="Check for races and other mistakes. This is on by default.")
    ] = None,
    ignore: IgnoredKinds = None,
    fatal: FatalKinds = None,
    enable: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND", help="Turn on an optional check: non-finite, unwritten-output or all."
        ),
    ] = None,
    timeout: LaunchTimeout = None,
) -> None:
    """Build an Ascend C program and run it on the simulator.

    Write the program's own arguments after `--`.
    """
    from ascsim._launch.source import describe_source
    from ascsim._toolchain.executable import executable

    device = ascsim.Chip(chip)
    described = [
        describe_source(source, device, parse_defines(defines), include_dirs, auto_sync)
        for source in sources
    ]
    files = {"--json": json, "--trace": trace, "--waves": waves, "--html": html}
    check_different([*(("a source", source) for source in sources), *files.items()])
    if profile and not json:
        raise ValueError("--profile needs --json")
    outputs = RunOutputs(profile, html, msprof)
    outputs.check()
    if timeout is not None and not timeout > 0:
        raise ValueError(f"--timeout must be a positive number of seconds, not {timeout:g}")
    if trace_cores and not (trace or waves):
        raise ValueError("--trace-cores needs --trace or --waves")
    if msprof and timing is False:
        raise ValueError("--msprof needs timing")
    environment = program_environment(
        chip,
        json=json,
        profile=outputs.needs_profile or None,
        explain=explain or None,
        trace=trace,
        waves=waves,
        trace_cores=trace_cores or None,
        timing=True if msprof else timing,
        checks=checks,
        ignore=",".join(ignore or []) or None,
        fatal=",".join(fatal or []) or None,
        enable=",".join(enable or []) or None,
        timeout_s=timeout,
    )
    with executable(described) as program, tempfile.TemporaryDirectory() as scratch:
        if msprof:
            msprof.mkdir(parents=True, exist_ok=True)
        if outputs.needs_report:
            environment["ASCSIM_JSON"] = environment.get("ASCSIM_JSON") or f"{scratch}/report.json"
        status = _execute(program, [sources[0].stem, *context.meta[PROGRAM_ARGUMENTS]], environment)
        if outputs.needs_report:
            outputs.write(Path(environment["ASCSIM_JSON"]), program_failed=status != 0)
    raise typer.Exit(status)


def _execute(program: Path, arguments: list[str], environment: dict[str, str]) -> int:
    """The program's exit status; after a signal, as a shell gives it."""
    with subprocess.Popen(arguments, executable=program, env=environment) as process:
        handlers = {
            number: signal.signal(number, lambda received, _: process.send_signal(received))
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        }
        status = process.wait()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if status < 0 and -status not in (signal.SIGINT, signal.SIGPIPE):
        print(f"ascsim: the program ended: {signal.strsignal(-status)}", file=sys.stderr)
    return status if status >= 0 else 128 - status
