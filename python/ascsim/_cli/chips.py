"""`ascsim chips`"""

from typing import Annotated

import typer

import ascsim


def chips(
    chip: Annotated[
        str | None,
        typer.Argument(help="Print the file of this chip, with the source of each number."),
    ] = None,
) -> None:
    """List the chips, or print one as TOML."""
    if chip is not None:
        typer.echo(ascsim.Chip(chip).to_toml().encode(), nl=False)  # TOML is UTF-8 in any locale
        return
    rows: list[tuple[str, ...]] = [
        ("chip", "architecture", "cores", "MHz", "UB KiB", "GM GB/s", "aliases")
    ]
    for one in map(ascsim.Chip, ascsim.Chip.names()):
        numbers = one.core_count, one.clock_mhz, one.ub_bytes / 1024, one["gm.bandwidth_gb_s"]
        aliases = [alias for alias, name in ascsim.Chip.aliases().items() if name == one.name]
        rows.append((one.name, one.arch, *(f"{n:g}" for n in numbers), ", ".join(aliases)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, "<<>>>><", widths, strict=True)
        print("  ".join(f"{cell:{align}{width}}" for cell, align, width in cells).rstrip())
