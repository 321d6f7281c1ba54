"""What device code is compiled for."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .installation import prefix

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


def _architecture_in(file: Path) -> int:
    """The architecture that a built-in chip file gives, or inherits."""
    content = tomllib.loads(file.read_text())
    if "arch" in content:
        return ARCHITECTURES[content["arch"]]
    parent = canonical_name(content["inherits"])
    files = _chips_folder().rglob("*.toml")
    return _architecture_in(next(one for one in files if canonical_name(one.stem) == parent))


def _chips_folder() -> Path:
    return prefix() / "share" / "ascsim" / "chips"


def architecture_of(soc: str) -> int:
    """From a name such as Ascend910B1, as the built-in chip files give it.

    Any name in a known family will do. The program checks the whole name when it starts.
    """
    name = re.sub(r"^910_95", "950", canonical_name(soc))  # the family's earlier name
    files = sorted(_chips_folder().glob("*.toml"), key=lambda one: canonical_name(one.stem) != name)
    for file in files if re.fullmatch(r"[\w-]+", name) else []:
        aliases = tomllib.loads(file.read_text()).get("aliases", [])
        if name.startswith(_family(file.stem)) or name in map(canonical_name, aliases):
            return _architecture_in(file)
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
