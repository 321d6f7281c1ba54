"""What device code is compiled for."""

import re
from dataclasses import dataclass

_AICORE_VERSIONS = {2201: 220, 3510: 310}
ARCHITECTURES = {f"dav-{arch}": arch for arch in _AICORE_VERSIONS}
DEFAULT_CHIPS = {"dav-2201": "A2", "dav-3510": "950"}


def canonical_name(soc: str) -> str:
    """In lower case and without "Ascend", as models/config/chip.cpp compares the names of chips."""
    return re.sub(r"^ascend[ _-]*", "", soc.lower())


def architecture_of(soc: str) -> int:
    """From a name such as Ascend910B1. The program checks the whole name when it starts."""
    name = canonical_name(soc)
    if re.fullmatch(r"(950|910_95)[\w-]*", name):
        return 3510
    if re.fullmatch(r"(910b|910_93)[\w-]*|a[23]", name):
        return 2201
    raise ValueError(f"ascsim does not model the chip '{soc}'; `ascsim chips` lists those it does")


@dataclass(frozen=True)
class Target:
    arch: int  # the value of __NPU_ARCH__
    auto_sync: bool = True
    chip: str = ""  # that a stand-alone program simulates by default
    vf_fusion: bool = True

    def macros(self) -> list[str]:
        return [
            "-D__ASCSIM__=1",
            f"-D__NPU_ARCH__={self.arch}",
            f"-D__CCE_AICORE__={_AICORE_VERSIONS[self.arch]}",
        ]

    def kernel_name(self, name: str) -> str:
        """The C++ value that a launch takes."""
        quoted = name.replace("\\", "\\\\").replace('"', '\\"')
        switches = f"{self.auto_sync}, {self.vf_fusion}".lower()
        return f'::ascsim::KernelName{{"{quoted}", {self.arch}, {switches}}}'

    def declaration(self) -> str:
        """C++ that tells a stand-alone program's runtime, ahead of the program's own statics."""
        chip = self.chip or DEFAULT_CHIPS[f"dav-{self.arch}"]
        return (
            "__attribute__((constructor(101))) static void ascsim_declare_target() {\n"
            f'  ::ascsim::abi::declare_target(::ascsim::Arch::dav_{self.arch}, "{chip}");\n'
            "}\n"
        )
