"""Builds one specialisation of a kernel for one chip. Each step finds its result in the cache."""

import json
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path

from triton.compiler import ASTSource

from ascsim._chip import Chip
from ascsim._launch.compiled import Compiled
from ascsim._launch.source import describe_source, stored_source
from ascsim._toolchain.cache import Cache, digest
from ascsim._triton.driver import vendor_name
from ascsim._triton.front_end import compiler_input, compiler_output
from ascsim._triton.translation import Translation
from ascsim._triton.vendor_compiler import CompilerOutput


@cache
def _translator_identity() -> str:
    return digest([file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))])


def _translation(output: CompilerOutput, arch: str, names: list[str]) -> Translation:
    inputs = output.last_ir, arch, names, output.dropped_masks

    def build(draft: Path) -> None:
        from ascsim._triton.translator import translate  # A cached kernel needs no parser.

        (draft / "translation.json").write_text(json.dumps(asdict(translate(*inputs))))

    with Cache().result(digest(_translator_identity(), inputs), build) as folder:
        return Translation(**json.loads((folder / "translation.json").read_text()))


class KernelBuild:
    def __init__(self, source: ASTSource, options: dict[str, object], chip: Chip, looped: bool):
        self._chip = chip
        given = compiler_input(source, options, chip.arch, vendor_name(chip), looped)
        output = compiler_output(given, source)
        names = [name for name in source.signature if name not in source.constants]
        self.translation = _translation(output, chip.arch, names)
        self.notes = output.notes
        self.stages = {
            "ttir": given.ttir,
            "ttadapter": output.linalg,
            "hivm": output.last_ir,
            "ascendc": self.translation.readable_source,
        }

    @cached_property
    def compiled(self) -> Compiled:
        path = stored_source(self.translation.source, "triton_kernel.asc")
        return Compiled(describe_source(path, self._chip, None, None, auto_sync=False), self._chip)
