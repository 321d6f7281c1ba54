"""Describes a registered operator's call as a bundle. The board gets the tiling as it is here."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ascsim._board.bundle import Bundle
from ascsim._board.launches import kernel_bundle
from ascsim._launch.compiled import Compiled
from ascsim._launch.session import DeviceCall
from ascsim._operators.operator import Operator
from ascsim._reports.open_session import inside


def operator_bundle(operator: Operator, /, *inputs: object, **keywords: Any) -> Bundle:
    named, own, options = operator._split_keywords(keywords)
    if options:
        raise TypeError(f"an export does not take '{min(options)}', which is for a simulation")
    chip = operator._device(own)
    with inside(None), DeviceCall(chip, {}):
        _, plan = operator._plan(inputs, named, own)
    if plan is None:
        raise ValueError("with these arguments the operator launches nothing")
    if lists := [name for name, value in plan.arguments if isinstance(value, list)]:
        raise ValueError(f"an export cannot hold '{lists[0]}', which is a dynamic list of tensors")
    filled = {id(array): array.copy() for array, _ in plan.initial_values}
    for array, initial in plan.initial_values:
        filled[id(array)][...] = initial
    values = [filled.get(id(value), value) for _, value in plan.arguments]
    tiling = plan.tiling
    with_entries = Compiled(plan.compiled.source, plan.compiled.chip, plan.compiled.built.inputs)
    bundle = kernel_bundle(
        with_entries, plan.kernel, *values, blocks=tiling.blocks, tiling_key=tiling.key, chip=chip
    )
    # The generated entry lies in the cache, and joins the operator's own files.
    generated = bundle.source.path
    entry = Path(operator._project.settings.folder, generated.name)
    files = {entry if path == generated else path: text for path, text in bundle.files.items()}
    return replace(bundle, source=replace(bundle.source, path=entry), files=files)
