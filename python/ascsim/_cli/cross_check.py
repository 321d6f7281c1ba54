"""`ascsim export`, `ascsim compare` and `ascsim calibrate`"""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

import ascsim
from ascsim._cli.build_op import folder_and_name
from ascsim._cli.options import AutoSync, ChipOption, Defines, IncludeDirs, parse_defines
from ascsim._support.files import check_picture, check_replaceable, save_figure

Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace the output file if it exists.")
]


def export(
    folder: Annotated[Path, typer.Argument(help="The folder to create.")],
    what: Annotated[
        str,
        typer.Argument(
            help="The name of a ready-made op, a source file, or the folder of an operator."
        ),
    ],
    arguments: Annotated[
        list[str] | None, typer.Argument(help="The arguments of the op or the kernel.")
    ] = None,
    chip: ChipOption = "910B1",
    kernel: Annotated[
        str | None, typer.Option(help="The kernel to launch, if the source has several.")
    ] = None,
    blocks: Annotated[int | None, typer.Option(help="The number of blocks to launch.")] = None,
    tiling_key: Annotated[int, typer.Option(help="The value that TILING_KEY_IS tests.")] = 0,
    defines: Defines = None,
    include_dirs: IncludeDirs = None,
    constants: Annotated[
        list[str] | None,
        typer.Option(
            "--constant", metavar="NAME=VALUE", help="Change the value of a constexpr variable."
        ),
    ] = None,
    auto_sync: AutoSync = True,
) -> None:
    """Write a folder that runs an op or a kernel on a real board.

    An argument is a number, a list, null, a file (FILE.npy or FILE.bin), a generated array
    (zeros:float32:64x128, random:float16:4096 or random:int32:100:BELOW), workspace:BYTES, or a
    struct such as 'Tiling(rows=8)'. An op or an operator also takes NAME=VALUE. If a folder has
    several operators, choose one with FOLDER:NAME.
    """
    from ascsim._board.export import OPS
    from ascsim._cli.values import parse_value

    program, operator = None, None
    place, name = folder_and_name(what)
    keywords: dict[str, object] = {"chip": chip} | ({} if blocks is None else {"blocks": blocks})
    values: list[object] = []
    if constants and (what in OPS or place.is_dir()):
        raise ValueError("--constant is for a source file")
    if not all("=" in constant for constant in constants or []):
        raise ValueError("--constant takes NAME=VALUE")
    if what in OPS:
        if kernel or tiling_key or defines or include_dirs:
            raise ValueError("--kernel, --tiling-key, -D and -I are for a source file, not an op")
        keywords["auto_sync"] = auto_sync
    elif place.is_dir():
        if kernel:
            raise ValueError("--kernel is for a source file; FOLDER:NAME chooses an operator")
        operator = ascsim.load_op(
            place,
            chip,
            name=name,
            defines=parse_defines(defines),
            include_dirs=include_dirs or [],
            auto_sync=auto_sync,
        )
        keywords |= {"tiling_key": tiling_key} if tiling_key else {}
    elif not Path(what).is_file():
        raise ValueError(f"'{what}' is neither a source file nor one of {', '.join(OPS)}")
    else:
        program = ascsim.compile(
            what,
            chip,
            defines=parse_defines(defines),
            include_dirs=include_dirs or [],
            auto_sync=auto_sync,
            constants=parse_defines(constants),
        )
        if kernel is None and len(program.kernels) != 1:
            raise ValueError(f"give --kernel; {what} has: {', '.join(program.kernels) or 'none'}")
        values.append(kernel or program.kernels[0])
        keywords["tiling_key"] = tiling_key
    try:
        for seed, word in enumerate(arguments or []):
            if word.startswith("--"):
                raise ValueError(f"there is no option {word}")
            if named := re.fullmatch(r"(\w+)=(.*)", word):
                if program is not None:
                    raise ValueError(f"{word}: a kernel's arguments go by position, without names")
                keywords[named[1]] = parse_value(named[2], seed, program)
            else:
                values.append(parse_value(word, seed, program))
        ascsim.export(folder, program or operator or what, *values, **keywords)
    except TypeError as error:
        raise ValueError(error) from None
    _print_next_steps(folder, "compare")


def _print_next_steps(folder: Path, command: str) -> None:
    name = shlex.quote(str(folder))
    print(f"Wrote {folder}. On the board: {name}/run.sh DEVICE_ID. Then: ascsim {command} {name}")


def compare(
    simulated: Annotated[Path, typer.Argument(help="An exported folder, or a --json report.")],
    profile: Annotated[
        Path | None, typer.Argument(help="A file or a folder from the vendor's profiler.")
    ] = None,
    kernel: Annotated[
        str | None, typer.Option(help="Use only the profile's rows whose name contains this text.")
    ] = None,
    chip: Annotated[
        str | None, typer.Option(help="Simulate this chip instead of the board's chip.")
    ] = None,
    max_error: Annotated[
        float, typer.Option(help="The allowed error of the task time, in percent.")
    ] = 15,
    max_pipe_error: Annotated[
        float | None, typer.Option(help="The allowed error of each pipe's time, in percent.")
    ] = None,
    ulp: Annotated[
        float | None,
        typer.Option(
            help="The allowed difference between floats, in units in the last place. The default"
            " is 4, or 2 for 16-bit types."
        ),
    ] = None,
    rtol: Annotated[
        float, typer.Option(help="Also accept a difference of up to atol + rtol * abs(simulated).")
    ] = 0,
    atol: Annotated[float, typer.Option(help="The absolute tolerance; see --rtol.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the times in a PNG, SVG or PDF file.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare a board's values and times with the simulator's.

    The exit status is 1 if they disagree.
    """
    if plot:
        check_picture(plot, overwrite=overwrite)
    comparison = ascsim.compare(
        simulated,
        profile,
        kernel=kernel,
        chip=chip,
        max_error=max_error,
        max_pipe_error=max_pipe_error,
        ulp=ulp,
        rtol=rtol,
        atol=atol,
    )
    print(comparison)
    if plot:
        from matplotlib.figure import Figure

        from ascsim._board.comparison import plot_size

        figure = Figure(plot_size(comparison), layout="constrained")
        comparison.plot(ax=figure.subplots())
        save_figure(figure, plot, overwrite=overwrite, dpi=120)
    raise typer.Exit(0 if comparison.passed else 1)


def calibrate(
    folder: Annotated[
        Path,
        typer.Argument(
            help="The folder to create. After a board has run its run.sh, give the same folder "
            "again."
        ),
    ],
    profile: Annotated[
        Path | None, typer.Argument(help="Use this profile instead of the one in the folder.")
    ] = None,
    chip: Annotated[
        str | None,
        typer.Option(help="The chip to write the benchmarks for, or to start the fit from."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The chip file to write. The default is FOLDER/calibrated.toml."
        ),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Fit a chip file to your own board.

    The first call writes a folder of micro-benchmarks. Run them on the board, and then call this
    command again to fit the chip file.
    """
    if not folder.is_dir() or not any(folder.iterdir()):
        if profile or output:
            raise ValueError(f"{folder} holds no suite yet; `ascsim calibrate {folder}` writes it")
        ascsim.export_calibration(folder, chip or "910B1")
        _print_next_steps(folder, "calibrate")
        return
    file = output or folder / "calibrated.toml"
    check_replaceable(file, overwrite=overwrite, option="--overwrite")
    calibration = ascsim.calibrate(folder, profile, chip=chip)
    calibration.chip.save(file, overwrite=overwrite)
    print(f"{calibration}\n\nWrote {file}. Give that path wherever a chip is wanted.")
