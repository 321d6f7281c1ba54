"""Finds the sources in an operator's folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from ascsim._launch.source import MissingSourceError

# The subfolders that hold the code for one architecture.
ARCH_FOLDERS = {"dav-2201": ("arch22", "arch32"), "dav-3510": ("arch35",)}
_ANY_ARCH_FOLDER = re.compile(r"arch\d\d")
_REGISTRATION = re.compile(r"^\s*(?:OP_ADD|IMPL_OP\w*)\s*\(\s*(\w+)", re.MULTILINE)


def snake_case(name: str) -> str:
    """As the device's build names an operator's files: BEVPoolV3 gives bev_pool_v3."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def same_name(first: str, second: str) -> bool:
    """Whether two names differ at most in letter case and underscores."""
    return first.replace("_", "").lower() == second.replace("_", "").lower()


def _types_registered_in(file: Path) -> list[str]:
    return _REGISTRATION.findall(file.read_text(errors="replace"))


@dataclass(frozen=True)
class OperatorFolder:
    path: Path  # absolute
    arch: str

    def __post_init__(self) -> None:
        for part in ("op_host", "op_kernel"):
            if not (self.path / part).is_dir():
                raise MissingSourceError(
                    f"{self.path}: error: an operator's folder holds op_host and op_kernel, but "
                    f"there is no {part}"
                )

    @property
    def include_dirs(self) -> list[Path]:
        """The parent is there for names such as "common/op_host/common.h"."""
        return [self.path / "op_kernel", self.path / "op_host", self.path, self.path.parent]

    def _sources(self, part: str, suffixes: tuple[str, ...]) -> list[Path]:
        """A file in this architecture's subfolder replaces the file of its name outside it."""
        root, own = self.path / part, ARCH_FOLDERS[self.arch]
        files: dict[tuple[str, ...], Path] = {}
        for file in sorted(path for path in root.rglob("*") if path.suffix in suffixes):
            parts = file.relative_to(root).parts
            common = tuple(name for name in parts if name not in own)
            foreign = any(_ANY_ARCH_FOLDER.fullmatch(name) for name in common)
            if not foreign and (common != parts or common not in files):
                files[common] = file
        return list(files.values())

    def host_sources(self, name: str) -> list[Path]:
        """Leaves out hand-written aclnn wrappers, and files that only other operators need."""
        registered = {
            file: _types_registered_in(file)
            for file in self._sources("op_host", (".cpp", ".cc", ".cxx"))
            if "op_api" not in file.relative_to(self.path).parts
            and not file.name.startswith("aclnn_")
        }
        if not registered:
            raise MissingSourceError(f"{self.path / 'op_host'}: error: it holds no C++ source")
        own = [f for f, types in registered.items() if any(same_name(t, name) for t in types)]
        return [file for file, types in registered.items() if not (own and types) or file in own]

    def kernel_file(self, stem: str) -> Path:
        files = self._sources("op_kernel", (".cpp", ".asc", ".cc"))
        matches = [file for file in files if same_name(file.stem, stem)]
        if not matches:
            raise MissingSourceError(
                f"{self.path / 'op_kernel'}: error: there is no {stem}.cpp; a kernel's file is "
                "named after its operator"
            )
        return min(matches, key=lambda file: file.stem != stem)
