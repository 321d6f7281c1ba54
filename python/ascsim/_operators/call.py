"""Binds a call's arguments to an operator's prototype, and infers and allocates its outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ascsim import _core
from ascsim._operators.project import Project
from ascsim._operators.prototype import AttributeValue, Combination, Prototype
from ascsim._operators.values import Group, attribute_from, code_of, dtype_of, group_from
from ascsim._support.dtypes import address_of

_UNDEFINED_TYPE = 28  # ge::DT_UNDEFINED


@dataclass(frozen=True)
class BoundCall:
    inputs: list[Group]
    outputs: list[Group]
    attributes: list[AttributeValue]
    combination: Combination


def _inputs(
    prototype: Prototype, values: Sequence[object], named: Mapping[str, object]
) -> list[Group]:
    names = [tensor.name for tensor in prototype.inputs]
    if len(values) > len(names):
        raise TypeError(
            f"{prototype.name} takes {len(names)} inputs ({', '.join(names)}), not {len(values)}; "
            "attributes go by name"
        )
    groups = []
    for at, tensor in enumerate(prototype.inputs):
        what = f"input '{tensor.name}' of {prototype.name}"
        if at < len(values) and tensor.name in named:
            raise TypeError(f"{what} is given twice")
        value = values[at] if at < len(values) else named.get(tensor.name)
        if value is None and tensor.presence != "optional":
            raise TypeError(f"{what} is required")
        groups.append(group_from(tensor, value, what))
    return groups


def _attributes(prototype: Prototype, named: Mapping[str, object]) -> list[AttributeValue]:
    values = []
    for attribute in prototype.attributes:
        what = f"attribute '{attribute.name}' of {prototype.name}"
        if named.get(attribute.name) is not None:
            values.append(attribute_from(attribute, named[attribute.name], what))
        elif attribute.default is not None:
            values.append(attribute.default)
        elif attribute.required:
            raise TypeError(f"{what} is required")
        else:
            values.append((attribute.type, b"", []))
    return values


def _given_outputs(prototype: Prototype, inputs: list[Group], given: object) -> list[Group | None]:
    """None stands for an output that is still to be made."""
    names = [tensor.name for tensor in prototype.outputs]
    if given is None:
        given = [None] * len(names)
    if not isinstance(given, list | tuple) or len(given) != len(names):
        raise TypeError(f"outputs= takes a list with an array or None for {', '.join(names)}")
    outputs: list[Group | None] = []
    for tensor, value in zip(prototype.outputs, given, strict=True):
        what = f"output '{tensor.name}' of {prototype.name}"
        if (same := prototype.input_named(tensor.name)) is not None:
            if value is not None:
                raise TypeError(f"{what} is also its input, so outputs= takes None for it")
            outputs.append(inputs[same])
        elif value is not None:
            outputs.append(group_from(tensor, value, what))
        elif tensor.presence == "dynamic":
            raise TypeError(f"{what} is dynamic, so give its list of arrays in outputs=")
        else:
            outputs.append(None)
    return outputs


def native_call(
    project: Project,
    groups: Sequence[Group | None],
    attributes: list[AttributeValue],
    combination: Combination,
) -> _core.OperatorCall:
    """`groups` holds the inputs and then the outputs."""
    tensors: list[list[tuple[tuple[int, ...], int, int, int]]] = [
        [((), code, layout, 0)]
        if group is None
        else [(array.shape, code, layout, address_of(array)) for array in group]
        for group, code, layout in zip(groups, combination.types, combination.formats, strict=True)
    ]
    count, name = len(project.prototype.inputs), project.prototype.name
    return _core.OperatorCall(project.library, name, tensors[:count], tensors[count:], attributes)


def _first_of_each(outputs: Sequence[Group | None]) -> list[int]:
    """Where each output starts, in a list of all output tensors."""
    counts = [1 if group is None else len(group) for group in outputs]
    return [0, *accumulate(counts)][:-1]


def bind(
    project: Project, values: Sequence[object], named: Mapping[str, object], given_outputs: object
) -> BoundCall:
    """Runs the operator's type and shape inference for the outputs that are not given."""
    prototype = project.prototype
    inputs, attributes = _inputs(prototype, values, named), _attributes(prototype, named)
    outputs = _given_outputs(prototype, inputs, given_outputs)
    groups = [*inputs, *outputs]
    types = [
        code_of(group or [], f"'{tensor.name}' of {prototype.name}")
        for tensor, group in zip(prototype.tensors, groups, strict=True)
    ]
    combination = prototype.combination(types)
    missing = {at: start for at, start in enumerate(_first_of_each(outputs)) if outputs[at] is None}
    if missing:
        inferred = native_call(project, groups, attributes, combination).infer_types()
        preferred = list(types)
        for at, start in missing.items():
            if inferred[start] != _UNDEFINED_TYPE:
                preferred[len(inputs) + at] = inferred[start]
        combination = prototype.combination(types, preferred)
        shapes = native_call(project, groups, attributes, combination).infer_shapes()
        for at, start in missing.items():
            code = combination.types[len(inputs) + at]
            outputs[at] = _new_output(prototype, at, shapes[start], code, inputs)
    return BoundCall(inputs, [group or [] for group in outputs], attributes, combination)


def _new_output(
    prototype: Prototype, at: int, shape: Sequence[int] | None, code: int, inputs: list[Group]
) -> Group:
    tensor = prototype.outputs[at]
    what = f"output '{tensor.name}' of {prototype.name}"
    followed = prototype.input_named(tensor.shape_follows)
    if shape is None and followed is not None and inputs[followed]:
        shape = inputs[followed][0].shape
    if shape is None and tensor.presence == "optional":
        return []
    if shape is None or min(shape, default=0) < 0:
        found = "no shape" if shape is None else f"the shape {tuple(shape)}"
        raise ValueError(f"shape inference gives {found} for {what}; give an array in outputs=")
    return [np.zeros(shape, dtype_of(code, what))]
