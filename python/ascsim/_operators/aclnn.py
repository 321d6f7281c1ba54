"""Generates the aclnn calls of operators: a header for each, and the library libcust_opapi.so."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from ascsim._chip import Chip
from ascsim._launch.source import stored_source
from ascsim._operators.folder import snake_case
from ascsim._operators.host_library import shared_library
from ascsim._operators.project import Project
from ascsim._operators.prototype import Prototype, TensorDefinition
from ascsim._support.files import write_atomically
from ascsim._toolchain.target import ARCHITECTURES, Target

_MARK = "// Made by ascsim build-op.\n"
_HEADER = """\
{mark}#pragma once
#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {{
#endif

{declarations}
#ifdef __cplusplus
}}
#endif
"""
_ATTRIBUTE_TYPES = {
    "Bool": "bool",
    "Float": "double",
    "Int": "int64_t",
    "String": "const char*",
    "ListBool": "const aclBoolArray*",
    "ListFloat": "const aclFloatArray*",
    "ListInt": "const aclIntArray*",
}
_HOST_ARRAYS = {0: "ListFloat", 12: "ListBool"}  # by ge::DataType; any other is a list of integers


class _Slot(NamedTuple):
    """An input, an attribute or an output, as an argument of the call."""

    type: str | None  # None where the call has no parameter for it
    name: str


def _tensor_type(tensor: TensorDefinition, *, host_arrays: bool) -> str:
    if tensor.presence == "dynamic":
        return "const aclTensorList*"
    if tensor.is_scalar:
        return "const aclScalar*"
    if tensor.read_by_host and host_arrays:
        return _ATTRIBUTE_TYPES[_HOST_ARRAYS.get(next(iter(tensor.types), -1), "ListInt")]
    return "const aclTensor*"


def _slots(prototype: Prototype, version: int, *, host_arrays: bool) -> list[_Slot]:
    """Names get a suffix, so that they are neither keywords nor the same as another."""
    absent = _Slot(None, "{}")
    slots = [
        _Slot(_tensor_type(tensor, host_arrays=host_arrays), f"{tensor.name}_in")
        if tensor.version <= version
        else absent
        for tensor in prototype.inputs
    ]
    slots += [
        _Slot(_ATTRIBUTE_TYPES[attribute.type], f"{attribute.name}_attr")
        if attribute.version <= version and attribute.type in _ATTRIBUTE_TYPES
        else absent
        for attribute in prototype.attributes
    ]
    for tensor in prototype.outputs:
        if (same := prototype.input_named(tensor.name)) is not None:
            slots.append(_Slot(None, slots[same].name))
        else:
            slots.append(_Slot(_tensor_type(tensor, host_arrays=False), f"{tensor.name}_out"))
    return slots


def _functions(prototype: Prototype) -> list[tuple[str, str]]:
    """Each function's signature, and the expression that it returns."""
    versions = [one.version for one in prototype.inputs] + [a.version for a in prototype.attributes]
    forms = {"": True} | (
        {"Tensor": False} if any(t.read_by_host for t in prototype.inputs) else {}
    )
    functions = []
    for version in range(max(versions, default=0) + 1):
        call = f"aclnn{prototype.name}" + (f"V{version}" if version else "")
        for form, host_arrays in forms.items():
            slots = _slots(prototype, version, host_arrays=host_arrays)
            parameters = "".join(f"{slot.type} {slot.name}, " for slot in slots if slot.type)
            signature = f"{call}{form}GetWorkspaceSize({parameters}uint64_t* workspaceSize"
            arguments = f"k{prototype.name}, {{{', '.join(slot.name for slot in slots)}}}"
            body = f"prepare_operator({arguments}, workspaceSize, executor)"
            functions.append((f"{signature}, aclOpExecutor** executor)", body))
        signature = f"{call}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor"
        body = "run_operator(__func__, __builtin_return_address(0), workspace, workspaceSize"
        functions.append((f"{signature}, aclrtStream stream)", f"{body}, executor, stream)"))
    return functions


def _library_source(projects: Sequence[Project]) -> str:
    chip = projects[0].chip
    target = Target(ARCHITECTURES[chip.arch], chip=chip.name if chip.name in Chip.names() else "")
    python = "".join(f"\\{byte:03o}" for byte in os.fsencode(sys.executable))
    text = '#include "aclnn/generated_call.h"\n#include "sim/abi/host.h"\n' + target.declaration()
    for prototype in (project.prototype for project in projects):
        name = prototype.name
        text += f'static const ascsim::abi::PackagedOperator k{name}{{"{name}", "{python}"}};\n'
        for signature, body in _functions(prototype):
            text += f'extern "C" ACL_FUNC_VISIBILITY aclnnStatus {signature} {{\n'
            text += f"  return ascsim::abi::{body};\n}}\n"
    return text


def write_package(folder: Path, projects: Sequence[Project]) -> Path:
    """Writes op_api/include and op_api/lib under the folder, and returns the library."""
    names = [project.prototype.name for project in projects]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"the operator {twice[0]} is given twice")
    library = folder / "op_api" / "lib" / "libcust_opapi.so"
    own = library.with_name("ascsim")
    files: dict[Path, bytes] = {}
    for name, project in zip(names, projects, strict=True):
        declared = "".join(f"aclnnStatus {one};\n" for one, _ in _functions(project.prototype))
        header = folder / "op_api" / "include" / f"aclnn_{snake_case(name)}.h"
        if header.exists() and not header.read_bytes().startswith(_MARK.encode()):
            raise FileExistsError(f"{header} was not made by ascsim; choose another folder")
        files[header] = _HEADER.format(mark=_MARK, declarations=declared).encode()
        with project.host_library() as host:
            files[own / f"{name}.so"] = host.read_bytes()
        facts = {"settings": asdict(project.settings), "host_code": project.host_identity}
        files[own / f"{name}.json"] = json.dumps(facts).encode()
    if library.exists() and not own.is_dir():
        raise FileExistsError(f"{library} was not made by ascsim; choose another folder")
    with shared_library([stored_source(_library_source(projects), "aclnn.cpp")], []) as built:
        files[library] = built.read_bytes()
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content, overwrite=True)
    return library
