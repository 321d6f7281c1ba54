"""An operator's sources and its loaded host code."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ascsim import _core
from ascsim._chip import Chip
from ascsim._launch.source import folder_list, macro_pairs
from ascsim._operators.folder import OperatorFolder, same_name
from ascsim._operators.host_library import shared_library
from ascsim._operators.prototype import prototype_from
from ascsim._operators.templates import KernelTemplate, TemplateParameter
from ascsim._support.basics import StrPath


@dataclass(frozen=True)
class BuildSettings:
    """All that decides what an operator builds to, in types that JSON has."""

    folder: str  # absolute, as are the include folders
    name: str | None
    chip: str  # a chip file's text
    defines: dict[str, str]
    include_dirs: list[str]
    auto_sync: bool
    vf_fusion: bool


def settings_for(
    folder: StrPath,
    chip: Chip,
    name: str | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[StrPath] = (),
    *,
    auto_sync: bool = True,
    vf_fusion: bool = True,
) -> BuildSettings:
    if not isinstance(name, str | None):
        raise TypeError(f"name is an operator's type, such as 'AddCustom', not {name!r}")
    return BuildSettings(
        folder=str(Path(folder).resolve()),
        name=name,
        chip=chip.to_toml(),
        defines=dict(macro_pairs(defines)),
        include_dirs=[str(Path(one).absolute()) for one in folder_list(include_dirs)],
        auto_sync=bool(auto_sync),
        vf_fusion=bool(vf_fusion),
    )


def _chosen_type(types: list[str], settings: BuildSettings) -> str:
    folder = Path(settings.folder)
    matches = [one for one in types if same_name(one, settings.name or folder.name)]
    if len(matches) == 1 or (len(types) == 1 and settings.name is None):
        return (matches or types)[0]
    if not types:
        raise ValueError(f"{folder / 'op_host'} defines no operator; OP_ADD registers one")
    problem = "several operators" if settings.name is None else f"no operator '{settings.name}'"
    raise ValueError(f"{folder} has {problem}; name one of {', '.join(types)}")


class Project:
    def __init__(self, settings: BuildSettings) -> None:
        self.settings = settings
        self.chip = Chip.from_toml(settings.chip)
        self.folder = OperatorFolder(Path(settings.folder), self.chip.arch)
        with self.host_library() as library:
            self.library = os.fsencode(library)  # loaded for good, so it needs no file from now on
            self.host_identity = hashlib.sha256(library.read_bytes()).hexdigest()
            self._registry = _core.load_operators(self.library)
        definitions = self._registry["definitions"]
        name = _chosen_type([n for n in definitions if definitions[n]["has_prototype"]], settings)
        self.prototype = prototype_from(name, definitions[name], self.chip)

    @contextmanager
    def host_library(self) -> Iterator[Path]:
        settings = self.settings
        kernel_dir, host_dir, *others = self.folder.include_dirs
        folders = [*settings.include_dirs, host_dir, kernel_dir, *others]
        options = [f"-D{name}={value}" for name, value in settings.defines.items()]
        options += [f"-I{folder}" for folder in folders]
        sources = self.folder.host_sources(settings.name or self.folder.path.name)
        with shared_library(sources, options) as library:
            yield library

    def tiling_class(self, key: int) -> str | None:
        """The struct that REGISTER_TILING_DATA_CLASS gives for a tiling key."""
        classes, name = self._registry["tiling_classes"], self.prototype.name
        found = classes.get(f"{name}_{key}") or classes.get(name)
        return str(found[0]) if found else None

    def tiling_declarations(self) -> str:
        """The kernel's declarations of all tiling structs that the host code registers."""
        classes = self._registry["tiling_classes"].values()
        return "".join({name: text for _, parts in classes for name, text in parts}.values())

    def template(self) -> KernelTemplate | None:
        templates = self._registry["templates"]
        found = templates.get(self.prototype.name)
        if found is None and len(templates) == len(self._registry["definitions"]) == 1:
            (found,) = templates.values()  # The name in ASCENDC_TPL_ARGS_DECL may be another.
        if found is None:
            return None
        parameters, selections = found
        return KernelTemplate(
            [TemplateParameter(*one) for one in parameters],
            [[TemplateParameter(*one) for one in selection] for selection in selections],
        )
