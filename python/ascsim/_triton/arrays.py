"""NumPy arrays as Triton's arguments, and the memory that a pointer argument may reach."""

import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from triton.runtime.jit import type_canonicalisation_dict

from ascsim._launch.host_memory import BorrowedBytes, live_allocations
from ascsim._support.dtypes import address_of

_LOWEST_ADDRESS = 1 << 20


class ArrayAsTensor(np.ndarray[Any, Any]):
    """It has the methods of a tensor that Triton's binder and autotuner call."""

    def data_ptr(self) -> int:
        return address_of(self)

    def zero_(self) -> None:
        self[...] = 0

    def clone(self) -> NDArray[Any]:
        return self.copy()

    def copy_(self, source: NDArray[Any]) -> None:
        self[...] = source


@cache
def _is_known_to_triton(dtype: np.dtype[Any]) -> bool:
    return str(dtype) in type_canonicalisation_dict


def for_triton(value: object) -> object:
    """Triton takes anything with a dtype for a pointer, so NumPy's scalars become Python's."""
    if isinstance(value, np.ndarray):
        if not _is_known_to_triton(value.dtype):
            raise TypeError(f"Triton has no pointer to {value.dtype}; convert it with astype()")
        return value.view(ArrayAsTensor)
    return value.item() if isinstance(value, np.generic) else value


def _array_storage(array: NDArray[Any], what: str) -> NDArray[Any]:
    if not array.flags.aligned:
        raise ValueError(f"{what} is not aligned to the size of its elements; pass a copy")
    owner = array
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    if owner.flags.forc:
        whole = owner.reshape(-1, order="A").view(np.uint8)
    else:
        reaches = [(n - 1) * step for n, step in zip(owner.shape, owner.strides, strict=True)]
        start = address_of(owner) + sum(reach for reach in reaches if reach < 0)
        size = sum(map(abs, reaches)) + owner.itemsize
        whole = np.asarray(BorrowedBytes(owner, start, size))
    if not array.flags.writeable:
        whole.flags.writeable = False
    return whole


def storage_of(value: Any, what: str) -> tuple[NDArray[Any], int]:
    """The bytes of the whole allocation, since kernels follow strides, and the value's offset."""
    while hasattr(value, "base") and type(value).__name__ == "TensorWrapper":  # triton.reinterpret
        value = value.base
    if isinstance(value, np.ndarray):
        whole = _array_storage(value, what)
        return whole, address_of(value) - address_of(whole)
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(value, torch.Tensor):
        raise TypeError(f"{what} must be an array or a tensor, not {type(value).__name__}")
    with torch._C.DisableTorchFunction():
        if value.device.type != "cpu":
            raise ValueError(f"{what} must be on the CPU or the NPU, not on {value.device}")
        storage = value.untyped_storage()
        whole = np.asarray(BorrowedBytes(storage, storage.data_ptr(), storage.nbytes()))
        return whole, value.storage_offset() * value.element_size()


def _possible_addresses(value: Any) -> NDArray[np.uint64]:
    if isinstance(value, int):
        return np.array([value % 2**64], np.uint64)
    if not str(getattr(value, "dtype", "")).endswith("int64"):
        return np.empty(0, np.uint64)
    whole, offset = storage_of(value, "a table of addresses")
    words = whole[offset % 8 :]
    return np.unique(words[: len(words) // 8 * 8].view(np.uint64))


def storages_addressed_by(arguments: Mapping[str, object]) -> list[tuple[str, NDArray[Any]]]:
    """The live arrays and tensors whose addresses the arguments hold, as data_ptr() gave them."""
    numbers = {name: _possible_addresses(value) for name, value in arguments.items()}
    numbers = {name: found[found >= _LOWEST_ADDRESS] for name, found in numbers.items()}
    storages: dict[int, tuple[str, NDArray[Any]]] = {}
    for owner, start, size in live_allocations():
        for name, addresses in numbers.items():
            is_inside = (addresses >= start) & (addresses < start + size)
            if is_inside.any():
                numbers[name] = addresses[~is_inside]
                storages[start] = f"*{name}", np.asarray(BorrowedBytes(owner, start, size))
        if not any(map(len, numbers.values())):
            break
    return list(storages.values())
