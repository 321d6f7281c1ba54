"""The `ascsim` command. Each subcommand is a module, which imports heavy things only when run."""

import sys
from typing import Annotated

import typer

import ascsim
from ascsim._cli import (
    build_op,
    check,
    chips,
    cmake_dir,
    copy_op,
    cross_check,
    demo,
    diff,
    gdb_script,
    msprof,
    python,
    run,
    sweep,
    validate,
)
from ascsim._toolchain.errors import CompileError, message_of

USAGE_STATUS = 2

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command("run", cls=run.Command)(run.run)
app.command("python", context_settings={"allow_interspersed_args": False})(python.python)
app.command("check")(check.check)
app.command("sweep", cls=run.Command)(sweep.sweep)
app.command("build-op")(build_op.build_op)
app.command("copy-op")(copy_op.copy_op)
app.command("export", context_settings={"ignore_unknown_options": True})(cross_check.export)
app.command("compare")(cross_check.compare)
app.command("diff")(diff.diff)
app.command("calibrate")(cross_check.calibrate)
app.command("msprof", context_settings={"allow_interspersed_args": False})(msprof.msprof)
app.command("demo")(demo.demo)
app.command("chips")(chips.chips)
app.command("validate")(validate.validate)
app.command("cmake-dir")(cmake_dir.cmake_dir)
app.command("gdb-script")(gdb_script.gdb_script)


def _print_version(asked: bool) -> None:
    if asked:
        print("ascsim", ascsim.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Run Ascend C kernels on a simulated NPU, and report their results, times and mistakes."""


def main() -> None:
    """Bad input and a failed build end with their message and status 2, from any subcommand."""
    try:
        app(prog_name="ascsim")
    except (CompileError, ValueError, OSError, MemoryError) as error:
        prefix = "" if isinstance(error, CompileError) else "ascsim: "
        print(f"{prefix}{message_of(error)}", file=sys.stderr)
        sys.exit(USAGE_STATUS)
