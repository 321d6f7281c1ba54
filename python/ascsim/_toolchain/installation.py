"""Where ascsim's own headers, library and other files are."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def prefix() -> Path:
    """The folder that holds include/, lib/ and share/."""
    if __package__ != "ascsim._toolchain":  # the copy in libexec/ascsim of a C++ installation
        return Path(__file__).resolve().parents[3]
    core = find_spec("ascsim._core")
    if core is None or core.origin is None:
        raise ImportError("ascsim is not built; install it with pip")
    return Path(core.origin).parent


def include_root() -> Path:
    return prefix() / "include" / "ascsim"


def include_flags(root: Path) -> list[str]:
    """As system folders, so that the user's headers of the same names come first."""
    return ["-isystem", str(root / "sim" / "ascendc"), "-isystem", str(root)]


def prelude(root: Path) -> Path:
    return root / "sim" / "ascendc" / "prelude.h"


def link_flags() -> list[str]:
    library = str(prefix() / "lib")
    return [f"-L{library}", "-Xlinker", "-rpath", "-Xlinker", library, "-lascsim"]


def _content_digest(files: list[Path]) -> str:
    content = hashlib.sha256()
    for file in sorted(files):
        content.update(file.read_bytes())
    return content.hexdigest()


@cache
def headers_identity() -> tuple[str, str]:
    """Changes whenever the headers that kernels may include do."""
    root = include_root() / "sim"
    folders = [root / "ascendc", root / "isa", root / "abi"]
    return str(root), _content_digest([file for one in folders for file in one.rglob("*.h")])


@cache
def toolchain_identity() -> str:
    return _content_digest(list(Path(__file__).parent.rglob("*.py")))
