"""What device code is compiled for."""

import re
from dataclasses import dataclass

_AICORE_VERSIONS = {2201: 220, 3510: 310}
ARCHITECTURES = {f"dav-{arch}": arch for arch in _AICORE_VERSIONS}
DEFAULT_CHIPS = {"dav-2201": "A2", "dav-3510": "950"}


def canonical_name(soc: str) -> str:
    """In lower case and without "Ascend", as models/config/chip.cpp compares the names of chips."""
    return re.sub(r"^ascend[ _-]*", "", soc.lower())


def _family(chip: str) -> str:
    """The start of a name that its variants share: 910b of 910B4, 910_93 of 910_9391, or 950."""
    name = canonical_name(chip)
    match = re.match(r"\d+(_\d\d|[a-z](?=\d))?", name)
    return match[0] if match else name


def architecture_of(soc: str) -> int:
    """From a name such as Ascend910B1, as the built-in chip files give it.

    Any name in a known family will do. The program checks the whole name when it starts.
    """
    from ascsim._core import Chip  # only now, since most compilations name no chip

    name = re.sub(r"^910_95", "950", canonical_name(soc))  # the family's earlier name
    chips = [*Chip.names(), *Chip.aliases()]
    exact = [chip for chip in chips if canonical_name(chip) == name]
    related = [chip for chip in Chip.names() if name.startswith(_family(chip))]
    if not (exact or related) or not re.fullmatch(r"[\w-]+", name):
        raise ValueError(
            f"ascsim does not model the chip '{soc}'; `ascsim chips` lists those it does"
        )
    return Chip((exact or related)[0]).arch()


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
