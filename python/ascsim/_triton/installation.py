"""The packages of the `triton` extra: whether they are usable, and where their programs are."""

import sys
from importlib import metadata, util
from pathlib import Path

VERSIONS = {"triton-ascend": "3.2.0", "ascendnpu-ir": "1.2.0"}  # pyproject.toml pins the same
_NEWEST_PYTHON = (3, 11)
_INSTALL = "pip install 'ascsim[triton]'"
_REINSTALL = (
    "pip uninstall -y triton && "
    f"pip install --force-reinstall triton-ascend=={VERSIONS['triton-ascend']}"
)


def _version_of(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def check_installation() -> None:
    """Raises an ImportError that says what to do, unless the pinned packages can be used."""
    if sys.version_info[:2] > _NEWEST_PYTHON:
        raise ImportError(
            "Triton kernels need Python 3.11, since the vendor's compiler has no wheels for a "
            "later one. Make an environment with `python3.11 -m venv` or, if your system has no "
            f"Python 3.11, with `conda create -n ascsim python=3.11`. There run: {_INSTALL}"
        )
    if upstream := _version_of("triton"):
        raise ImportError(
            f"Upstream Triton {upstream} is installed, perhaps by PyTorch's build for CUDA. It and "
            f"Triton-Ascend overwrite each other's files. Run: {_REINSTALL} && {_INSTALL}"
        )
    for package, wanted in VERSIONS.items():
        if (found := _version_of(package)) != wanted:
            state = f"version {found} is installed" if found else "it is not installed"
            raise ImportError(
                f"Triton kernels need {package} {wanted}, but {state}. Run: {_INSTALL}"
            )
    if not adapter_program().is_file():
        raise ImportError(f"Some files of triton-ascend have been removed. Run: {_REINSTALL}")


def _folder_of(module: str) -> Path:
    spec = util.find_spec(module)
    return Path(spec.origin).parent if spec and spec.origin else Path(module)


def adapter_program() -> Path:
    """It lowers Triton's IR to that of the vendor's compiler."""
    return _folder_of("triton") / "backends" / "ascend" / "triton-adapter-opt"


def compiler_program(name: str) -> Path:
    return _folder_of("ascendnpuir") / "bin" / name
