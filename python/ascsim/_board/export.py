"""`ascsim.export`"""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ascsim import ops
from ascsim._board.build_files import write_run_settings
from ascsim._board.folder import new_folder
from ascsim._board.launches import kernel_bundle, op_bundle
from ascsim._board.operators import operator_bundle
from ascsim._launch.options import DEFAULTS
from ascsim._launch.program import Program
from ascsim._operators.operator import Operator
from ascsim._support.basics import StrPath

OPS = ("index_select", "sort", "topk", "exp_sub", "softmax", "matmul")
_LAUNCH_KEYWORDS = ("blocks", "chip", "tiling_key")
_REPEATS = 10


def export(
    folder: StrPath,
    what: Program | Operator | Callable[..., object] | str,
    /,
    *arguments: Any,
    **keywords: Any,
) -> Path:
    """Writes a new folder that runs a launch on a real board, with CANN and nothing of ascsim.

        export("out", program, "add", x, y, z, len(x), blocks=48)  # also tiling_key= and chip=
        export("out", ascsim.ops.topk, x, 10, chip="910B3")        # or the op's name
        export("out", operator, x, bias, scale=2.0)                # from load_op

    The arguments are those of `Program.launch`, or of the call. Arrays are left unchanged.
    """
    if isinstance(what, Program):
        if not arguments:
            raise TypeError("the kernel's name must follow the program")
        if unknown := sorted(keywords.keys() - _LAUNCH_KEYWORDS):
            raise TypeError(
                f"unexpected keyword argument '{unknown[0]}'; "
                f"the export of a kernel takes {', '.join(_LAUNCH_KEYWORDS)}"
            )
        bundle = kernel_bundle(what._compiled, *arguments, **keywords)
    elif isinstance(what, Operator):
        bundle = operator_bundle(what, *arguments, **keywords)
    else:
        name = what if isinstance(what, str) else getattr(what, "__name__", "")
        if name not in OPS or what not in (name, getattr(ops, name)):
            raise ValueError(
                f"export takes a Program, an Operator or one of {', '.join(OPS)}, not {what!r}"
            )
        if unused := sorted(keywords.keys() & DEFAULTS.keys()):
            raise TypeError(f"an export does not take '{unused[0]}', which is for a simulation")
        bundle = op_bundle(getattr(ops, name), *arguments, **keywords)
    with new_folder(folder, bundle) as draft:
        launches = draft.simulate(bundle.chip, draft.path / "simulated")
        write_run_settings(draft.path, bundle.chip, max(len(launches), 1), _REPEATS)
    if errors := [error for launch in launches for error in launch.errors]:
        text = "\n".join(errors).replace(f"{draft.path}/", "")
        warnings.warn(f"the exported kernel has errors:\n{text}", stacklevel=2)
    return Path(folder)
