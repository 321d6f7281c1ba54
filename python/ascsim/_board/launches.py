"""Describes a kernel's launch, or an op's call, as a bundle."""

import ctypes
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascsim._board.bundle import COMPARED_TYPES, Buffer, Bundle, Output, files_of
from ascsim._chip import ChipLike
from ascsim._launch.arguments import Argument, Workspace
from ascsim._launch.compiled import Compiled
from ascsim._launch.reflection import CType
from ascsim._launch.session import allocations
from ascsim._support.basics import block_count, tiling_key_from
from ascsim._support.dtypes import address_of
from ascsim.ops._call import captured_call


def _type_name(ctype: CType) -> str:
    name = re.sub(r"ascsim::Float16<[^>]*\bbf16>", "bfloat16_t", ctype.name)
    return re.sub(r"ascsim::Float16<[^>]*>", "half", name)


def _literal(ctype: CType, data: bytes) -> str:
    if ctype.is_integer:
        number = int.from_bytes(data, "little", signed=ctype.number_code == "i")
        suffix = "" if abs(number) < 2**31 else "ULL"
        return f"static_cast<{_type_name(ctype)}>({number}{suffix})"
    escaped = "".join(f"\\x{byte:02x}" for byte in data)
    return f'cross_check_value<{_type_name(ctype)}>("{escaped}")'


def _bytes_of(array: NDArray[Any]) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _output(name: str, buffer: str, offset: int, array: NDArray[Any], **more: Any) -> Output:
    if not COMPARED_TYPES.fullmatch(array.dtype.name):
        array = array.reshape(-1).view(np.uint8)
    return Output(name, buffer, offset, array.dtype.name, array.shape, **more)


def _share_buffers(arrays: Mapping[str, NDArray[Any]]) -> tuple[list[Buffer], dict[str, Output]]:
    """Arrays that overlap on the host overlap on the device."""
    names = list(arrays)
    buffers, places = [], {}
    for allocation in allocations(arrays.values()):
        owner = names[min(allocation.members)]
        data = np.empty(allocation.end - allocation.start, np.uint8)
        for member in allocation.members:
            name = names[member]
            offset = address_of(arrays[name]) - allocation.start
            data[offset : offset + arrays[name].nbytes] = _bytes_of(arrays[name])
            places[name] = _output(name, owner, offset, arrays[name])
        writable = any(arrays[names[member]].flags.writeable for member in allocation.members)
        buffers.append(Buffer(owner, len(data), data.data, writable))
    return buffers, places


def kernel_bundle(
    compiled: Compiled,
    kernel: str,
    /,
    *values: object,
    blocks: int = 1,
    tiling_key: int = 0,
    chip: ChipLike | None = None,
) -> Bundle:
    arguments = compiled.convert(kernel, values)
    arrays = {a.name: a.value for a in arguments if isinstance(a.value, np.ndarray)}
    buffers, places = _share_buffers(arrays)
    scratch: dict[object, int] = {}

    def spelled(argument: Argument) -> str:
        value = argument.value
        if isinstance(value, bytes):
            return _literal(argument.type, value)
        if value is None:
            return f"static_cast<{_type_name(argument.type)}>(nullptr)"
        if place := places.get(argument.name):
            index, offset = [buffer.name for buffer in buffers].index(place.buffer), place.offset
        else:  # a workspace, or an empty array
            if id(value) not in scratch:
                scratch[id(value)] = len(buffers)
                buffers.append(
                    Buffer(argument.name, value.size if isinstance(value, Workspace) else 0)
                )
            index, offset = scratch[id(value)], 0
        address = f"cross_check_gm[{index}]" + (f" + {offset}" if offset else "")
        return f"reinterpret_cast<{_type_name(argument.type)}>({address})"

    name, bracket, instance = kernel.strip().partition("<")
    code = (
        f"{compiled.definition(name.strip().lstrip(':')).name}{bracket}{instance}"
        f"<<<{block_count(blocks)}, nullptr, cross_check_stream>>>(\n      "
        + ",\n      ".join(map(spelled, arguments))
        + ");\n  return nullptr;"
    )
    written = {buffer.name for buffer in buffers if buffer.is_output}
    return Bundle(
        compiled.source,
        files_of(compiled),
        compiled.device(chip),
        code,
        buffers,
        [places[name] for name in arrays if name in places and places[name].buffer in written],
        tiling_key_from(tiling_key),
    )


def op_bundle(op: Callable[..., object], /, *values: object, **keywords: object) -> Bundle:
    call, compiled, chip = captured_call(lambda: op(*values, **keywords))
    buffers: list[Buffer] = []
    arguments, statements = ["cross_check_stream"], []
    for name, array in {**call.inputs, **call.outputs}.items():
        arguments.append("nullptr" if array is None else f"cross_check_gm[{len(buffers)}]")
        if array is not None:
            is_output = name in call.outputs
            buffers.append(
                Buffer(name, array.nbytes, None if is_output else _bytes_of(array), is_output)
            )
    for name, value in call.integers.items():
        if isinstance(value, ctypes.c_int64):
            statements.append(f"int64_t {name}[1] = {{}};")
        elif isinstance(value, Sequence):
            statements.append(f"const int64_t {name}[] = {{{', '.join(map(str, value)) or 0}}};")
        else:
            statements.append(f"const int64_t {name} = {int(value)};")
        arguments.append(name)
    statements.append(f"return {call.function}({', '.join(arguments)});")

    outputs = []
    for name, array in call.outputs.items():
        rule: dict[str, Any] = {"rule": "moved"} if call.only_moves else {}
        if (source := call.sort_keys.get(name)) and (keys := call.inputs[source]) is not None:
            rule = {"rule": "sort-indices", "keys": _output(source, source, 0, keys)}
        outputs.append(_output(name, name, 0, array, **rule))
    code = "\n  ".join(statements)
    return Bundle(compiled.source, files_of(compiled), chip, code, buffers, outputs)
