"""Turns a bound call into one launch: the tiling, the kernel and its arguments."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._launch.arguments import Workspace, workspace
from ascsim._launch.compiled import Compiled
from ascsim._launch.structs import StructType
from ascsim._operators.call import BoundCall, native_call
from ascsim._operators.kernel import KernelVariant, kernel_variant, parameter_names
from ascsim._operators.project import Project
from ascsim._operators.prototype import Combination
from ascsim._operators.tiling import Tiling, with_fields
from ascsim._operators.values import Group
from ascsim._support.basics import block_count, tiling_key_from
from ascsim._toolchain.product import Use

SHAPE_WORDS = 9  # that a kernel writes for a computed shape: the rank, and up to eight extents
_TILING_ALIGNMENT = 8  # bytes; a device's build pads the tiling struct to it

KernelArgument = NDArray[Any] | Group | Workspace | None


@dataclass(frozen=True)
class Overrides:
    """What a study sets in place of the tiling function."""

    fields: Mapping[str, object] | None = None
    blocks: int | None = None
    key: int | None = None


@dataclass(frozen=True)
class Plan:
    compiled: Compiled
    kernel: str
    tiling: Tiling
    arguments: list[tuple[str, KernelArgument]]
    initial_values: list[tuple[NDArray[Any], float]]  # with which outputs are filled first


class Kernels:
    """An operator's kernels, each compiled when it is first needed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._built: dict[tuple[Combination, int], tuple[KernelVariant, Compiled]] = {}

    def get(self, combination: Combination, key: int) -> tuple[KernelVariant, Compiled]:
        if (combination, key) not in self._built:
            variant = kernel_variant(self.project, combination, key)
            compiled = Compiled(variant.source, self.project.chip, use=Use.HOST_CODE)
            self._built[combination, key] = variant, compiled
        return self._built[combination, key]


def _struct(compiled: Compiled, name: str | None) -> StructType:
    if name is None:
        raise ValueError("the operator registers no tiling struct, so its tiling has no fields")
    return compiled.struct(name)


def _initial_values(project: Project, call: BoundCall) -> list[tuple[NDArray[Any], float]]:
    filled = []
    codes = call.combination.types[len(call.inputs) :]
    for tensor, group, code in zip(project.prototype.outputs, call.outputs, codes, strict=True):
        if values := tensor.initial_values:
            value = dict(zip(tensor.types, values, strict=False)).get(code, values[0])
            filled += [(array, value) for array in group]
    return filled


def make_plan(kernels: Kernels, call: BoundCall, overrides: Overrides) -> Plan:
    """The tiling function sees the chip of the DeviceCall that is open."""
    project, groups = kernels.project, [*call.inputs, *call.outputs]
    prototype = project.prototype
    result = native_call(project, groups, call.attributes, call.combination).tiling()
    if overrides.blocks is None and not 1 <= result["blocks"] <= 65535:
        raise ValueError(
            f"the tiling function of {prototype.name} asks for {result['blocks']} blocks; "
            "SetBlockDim takes 1 to 65535"
        )
    blocks = result["blocks"] if overrides.blocks is None else block_count(overrides.blocks)
    key = result["key"] if overrides.key is None else tiling_key_from(overrides.key)
    variant, compiled = kernels.get(call.combination, key)

    asked = re.search(r"Data = ([^;\]]*)", result["signature"])
    struct = partial(_struct, compiled, asked[1] if asked else variant.tiling_struct)
    data = result["data"]
    if overrides.fields is not None:
        if not isinstance(overrides.fields, Mapping):
            raise TypeError("tiling= takes a dict of fields, such as {'tile': 512}")
        data = with_fields(struct(), data, overrides.fields)
    tiling = Tiling(data, struct, key=key, blocks=blocks, workspace_bytes=result["workspace_bytes"])

    values: list[KernelArgument] = [
        group if tensor.presence == "dynamic" else next(iter(group), None)
        for tensor, group in zip(prototype.tensors, groups, strict=True)
    ]
    if computed := sum(tensor.shape_is_computed for tensor in prototype.outputs):
        values.append(np.zeros((computed, SHAPE_WORDS), np.uint64))
    values.append(workspace(result["workspace_bytes"] - result["system_bytes"]))
    values.append(np.frombuffer(data + bytes(-len(data) % _TILING_ALIGNMENT), np.uint8))
    arguments = list(zip(parameter_names(project), values, strict=True))
    initial = _initial_values(project, call) if result["initializes_outputs"] else []
    return Plan(compiled, variant.kernel, tiling, arguments, initial)
