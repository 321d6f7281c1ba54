"""An operator's prototype, as its OpDef declares it for one chip."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ascsim import _core
from ascsim._chip import Chip

_PLAIN_FORMAT = 2  # ge::FORMAT_ND
_FAMILIES = {"dav-2201": ("ascend910b", "ascend910_93"), "dav-3510": ("ascend950", "ascend910_95")}

# An attribute's type, the bytes of its elements and, for a list of lists, each row's length.
AttributeValue = tuple[str, bytes, list[int]]


@dataclass(frozen=True)
class TensorDefinition:
    """An input or an output. sim/ascendc/register/operator_registry.h explains the fields."""

    name: str
    presence: str  # "required", "optional" or "dynamic"
    types: list[int]  # values of ge::DataType
    any_of_types: bool
    formats: list[int]
    type_follows: str
    shape_follows: str
    initial_values: list[float]
    read_by_host: bool
    is_scalar: bool
    shape_is_computed: bool
    version: int

    def types_in(self, row: int) -> list[int]:
        """The types that it may have in the prototype's nth combination."""
        return self.types if self.any_of_types or row >= len(self.types) else [self.types[row]]

    def format_in(self, row: int) -> int:
        return self.formats[min(row, len(self.formats) - 1)] if self.formats else _PLAIN_FORMAT


@dataclass(frozen=True)
class AttributeDefinition:
    name: str
    type: str
    required: bool
    default: AttributeValue | None
    version: int


@dataclass(frozen=True)
class Combination:
    """The type and the format of each input, and then of each output."""

    types: tuple[int, ...]
    formats: tuple[int, ...]


def type_name(code: int) -> str:
    return _core.element_type(code)[0]


@dataclass(frozen=True)
class Prototype:
    name: str
    inputs: list[TensorDefinition]
    outputs: list[TensorDefinition]
    attributes: list[AttributeDefinition]
    settings: dict[str, str]  # from ExtendCfgInfo
    launches_when_empty: bool

    @property
    def tensors(self) -> list[TensorDefinition]:
        return [*self.inputs, *self.outputs]

    def input_named(self, name: str) -> int | None:
        return next((at for at, one in enumerate(self.inputs) if one.name == name), None)

    def _matches(self, given: Sequence[int | None]) -> Iterator[Combination]:
        rows = max((len(one.types) for one in self.tensors if not one.any_of_types), default=1)
        for row in range(max(rows, 1)):
            types: list[int] = []
            for tensor, code in zip(self.tensors, given, strict=True):
                followed = self.input_named(tensor.type_follows)
                follows = followed is not None and followed < len(types)
                allowed = [types[followed or 0]] if follows else tensor.types_in(row)
                if (code is None and not allowed) or (allowed and code not in (None, *allowed)):
                    break
                types.append(allowed[0] if code is None else code)
            else:
                formats = tuple(tensor.format_in(row) for tensor in self.tensors)
                yield Combination(tuple(types), formats)

    def combination(
        self, given: Sequence[int | None], preferred: Sequence[int | None] | None = None
    ) -> Combination:
        """The first that has the given types, where None is any. `preferred` is tried first."""
        for types in (preferred or given, given):
            for match in self._matches(types):
                return match
        pairs = [(t, code) for t, code in zip(self.tensors, given, strict=True) if code is not None]
        asked = ", ".join(f"{tensor.name}={type_name(code)}" for tensor, code in pairs)
        declared = "".join(
            f"\n  {tensor.name}: "
            + (", ".join(map(type_name, tensor.types)) or f"as {tensor.type_follows or 'given'}")
            for tensor, _ in pairs
        )
        raise TypeError(f"{self.name} does not take {asked}. Its prototype declares:{declared}")


def _configuration(name: str, configurations: Mapping[str, Any], chip: Chip) -> dict[str, Any]:
    """The one for the chip's own family, or else for the other family of its architecture."""
    families = sorted(_FAMILIES[chip.arch], key=lambda f: f[6:] not in chip.name.lower())
    for family in families:
        if family in configurations:
            return dict(configurations[family])
    if configurations:
        warnings.warn(
            f"{name} has AddConfig only for {', '.join(configurations)}, so a device's build "
            f"would leave it out on the {chip.name}",
            stacklevel=5,
        )
    return {"inputs": [], "outputs": [], "settings": {}}


def prototype_from(name: str, definition: Mapping[str, Any], chip: Chip) -> Prototype:
    """`definition` is an entry of what `_core.load_operators` returns."""
    configuration = _configuration(name, definition["configurations"], chip)

    def tensors(kind: str) -> list[TensorDefinition]:
        own = {one["name"]: one for one in configuration[kind]}
        return [TensorDefinition(**own.get(one["name"], one)) for one in definition[kind]]

    return Prototype(
        name,
        tensors("inputs"),
        tensors("outputs"),
        [AttributeDefinition(**one) for one in definition["attributes"]],
        configuration["settings"],
        definition["launches_when_empty"],
    )
