"""`ascsim copy-op`"""

from pathlib import Path
from typing import Annotated

import typer


def copy_op(
    op: Annotated[str, typer.Argument(help="The name of a function of ascsim.ops.")],
    folder: Annotated[
        Path, typer.Argument(help="The destination. It may already contain other ops.")
    ],
) -> None:
    """Copy the source code of a ready-made op to a folder, where you can change it."""
    from ascsim.ops._sources import copy_sources

    print(f"Copied the sources to {copy_sources(op, folder)}.")
    print(f"After an edit, ascsim.ops.{op}(..., sources={str(folder)!r}) runs them.")
