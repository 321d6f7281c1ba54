"""`ascsim python`"""

import runpy
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import ascsim
from ascsim._cli.options import (
    ChipOption,
    Explain,
    FatalKinds,
    HtmlFile,
    IgnoredKinds,
    JsonFile,
    LaunchTimeout,
    TraceFile,
    check_different,
)
from ascsim._cli.run_outputs import RunOutputs
from ascsim._support.files import check_replaceable


def python(
    script: Annotated[str, typer.Argument(help="A Python file, or a module if -m is given.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(help="The arguments of the script.")
    ] = None,
    chip: ChipOption = "910B1",
    module: Annotated[bool, typer.Option("-m", help="Run a module, as python -m does.")] = False,
    json: JsonFile = None,
    html: HtmlFile = None,
    explain: Explain = False,
    trace: TraceFile = None,
    timing: Annotated[bool, typer.Option(help="Estimate the time of each launch.")] = True,
    checks: Annotated[bool, typer.Option(help="Check for races and other mistakes.")] = True,
    ignore: IgnoredKinds = None,
    fatal: FatalKinds = None,
    timeout: LaunchTimeout = None,
) -> None:
    """Run an unchanged Python script that uses Triton and PyTorch's "npu" device."""
    from ascsim._unchanged_programs import stand_in_for_device

    if not module and not Path(script).exists():
        raise ValueError(f"there is no script {script}")
    check_different(
        {"the script": script, "--json": json, "--html": html, "--trace": trace}.items()
    )
    # The script may change the working directory.
    json, html = json and json.absolute(), html and html.absolute()
    RunOutputs(profile=False, html=html, msprof=None).check()
    if json:
        check_replaceable(json, overwrite=True)
    session = ascsim.Session(
        chip,
        timing=timing,
        checks=checks,
        ignore=ignore or (),
        fatal=fatal or (),
        timeout_s=timeout,
    )
    try:
        stand_in_for_device(session.chip)
    except ImportError as error:
        raise ValueError(str(error)) from None
    with ExitStack() as stack:
        if trace:
            stack.enter_context(ascsim.trace(trace, overwrite=True))
        stack.enter_context(session)
        status = _run_script(script, arguments or [], is_module=module)
    _summarise(session, explain=explain)
    if json and session.reports:
        session.report.save(json, overwrite=True)
    if html and session.reports:
        session.report.save_html(html)
    raise typer.Exit(status or int(any(report.errors for report in session.reports)))


def _run_script(script: str, arguments: list[str], *, is_module: bool) -> int:
    """Its exit status, which is 2 if a kernel did not build."""
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path.cwd() if is_module else Path(script).resolve().parent))
    try:
        if is_module:
            runpy.run_module(script, run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(str(Path(script).absolute()), run_name="__main__")
    except SystemExit as ending:
        if isinstance(ending.code, int | None):
            return ending.code or 0
        print(ending.code, file=sys.stderr)
        return 1
    except Exception as error:
        _print_traceback(error)
        return 2 if isinstance(error, ascsim.CompileError) else 1
    return 0


def _print_traceback(error: Exception) -> None:
    """Without the frames that started the script, or those between it and a kernel's error."""
    described = traceback.TracebackException.from_exception(error)
    hidden = ["<frozen runpy>", runpy.__file__, __file__]
    if isinstance(error, ascsim.CompileError | ascsim.KernelError):
        hidden += [
            str(Path(sys.modules[name].__file__ or "").parent) for name in ("ascsim", "triton")
        ]
    described.stack[:] = [one for one in described.stack if not one.filename.startswith((*hidden,))]
    print(*described.format(), sep="", end="", file=sys.stderr)


def _summarise(session: "ascsim.Session", *, explain: bool) -> None:
    from ascsim._unchanged_programs import distinct_findings, launch_table

    sys.stdout.flush()
    reports = session.reports
    lines = distinct_findings(reports, "warning")
    lines += [f"ascsim: {line}" for line in launch_table(reports) or ["no kernel was launched"]]
    if explain:
        timed = sorted((one for one in reports if one.task_us), key=lambda one: one.task_us or 0)
        slowest = {report.kernel: report for report in timed}
        lines += [f"\n{report.explain()}" for report in reversed(slowest.values())]
    print(*lines, sep="\n", file=sys.stderr)
