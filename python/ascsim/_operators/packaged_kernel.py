"""Compiles a kernel for a generated aclnn library, and prints its path.

sim/host/aclnn/package.cpp runs it.
usage: python -m ascsim._operators.packaged_kernel OPERATOR.json KEY [TYPE | none]...
"""

import json
import sys
from pathlib import Path

from ascsim._operators.kernel import kernel_variant
from ascsim._operators.project import BuildSettings, Project
from ascsim._toolchain.build import build
from ascsim._toolchain.errors import CompileError, message_of
from ascsim._toolchain.product import Product, Use


def _project(file: Path) -> Project:
    again = "run `ascsim build-op` again"
    try:
        facts = json.loads(file.read_bytes())
        settings, host_code = BuildSettings(**facts["settings"]), facts["host_code"]
    except (KeyError, TypeError, ValueError):
        raise ValueError(f"{file} is damaged, or from another release; {again}") from None
    project = Project(settings)
    if project.host_identity != host_code:
        raise ValueError(f"the host code in {settings.folder} has changed; {again}")
    return project


def main(file: str, key: str, *types: str) -> None:
    project = _project(Path(file))
    combination = project.prototype.combination([None if t == "none" else int(t) for t in types])
    source = kernel_variant(project, combination, int(key)).source
    with build(source, Product(Use.HOST_CODE)) as built:
        print(built.file)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (CompileError, OSError, TypeError, ValueError) as error:
        sys.exit(message_of(error))
