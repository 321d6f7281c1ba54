"""Reads a kernel's template arguments from a tiling key (sim/ascendc/register/template_key.h)."""

from typing import NamedTuple

from ascsim import _core


class TemplateParameter(NamedTuple):
    name: str
    kind: str
    bits: int
    values: list[int]  # none where any is allowed


class Instance(NamedTuple):
    arguments: str  # such as "<float, 8>"
    tiling_struct: str | None  # from ASCENDC_TPL_TILING_STRUCT_SEL


class KernelTemplate(NamedTuple):
    parameters: list[TemplateParameter]
    selections: list[list[TemplateParameter]]  # the instances that a device's build has

    def _decode(self, key: int) -> dict[str, int] | None:
        chosen = {}
        for parameter in self.parameters:
            key, value = divmod(key, 1 << parameter.bits)
            if parameter.kind == "unsigned":
                if value >= len(parameter.values):
                    return None
                value = parameter.values[value]
            chosen[parameter.name] = value
        return None if key else chosen

    def instance(self, key: int) -> Instance:
        """Raises ValueError for one that is not selected."""
        chosen = self._decode(key)
        if chosen is None:
            raise ValueError(f"the tiling key {key} does not fit ASCENDC_TPL_ARGS_DECL")
        spelled = {
            one.name: _core.element_type(value)[1] if one.kind == "type" else str(value)
            for one, value in zip(self.parameters, chosen.values(), strict=True)
        }
        for selection in self.selections:
            if all(not one.values or chosen.get(one.name) in one.values for one in selection):
                struct = next((one.name for one in selection if one.kind == "struct"), None)
                return Instance(f"<{', '.join(spelled.values())}>", struct)
        listed = ", ".join(f"{name}={value}" for name, value in spelled.items())
        raise ValueError(
            f"the tiling key {key} means {listed}, which ASCENDC_TPL_SEL does not list"
        )

    def first_key(self) -> int:
        """Of the first instance that is selected."""
        selected = {one.name: one.values for each in self.selections[:1] for one in each}
        key = 0
        for one in reversed(self.parameters):
            value = next(iter(selected.get(one.name) or one.values), 0)
            key = key << one.bits | (one.values.index(value) if one.kind == "unsigned" else value)
        return key
