"""Tensors on PyTorch's "npu" device, which are CPU tensors whose storage carries a mark.

The mark keeps what programs rely on: `.npu()` and `.cpu()` copy only when the tensor moves, and
`.device` tells the two apart. PyTorch's own operators run on the host.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._device import DeviceContext, _device_constructors

_MARK = "_ascsim_on_npu"
_NPU = "npu"
_ASSIGNMENTS = (torch.Tensor.copy_, torch.Tensor.__setitem__)


def names_npu(device: object) -> bool:
    return isinstance(device, str | torch.device) and str(device).partition(":")[0] == _NPU


def _storages(values: object) -> Iterator[torch.UntypedStorage]:
    if isinstance(values, torch.Tensor):
        with suppress(RuntimeError, NotImplementedError):  # Some kinds of tensor have no storage.
            yield values.untyped_storage()
    elif isinstance(values, list | tuple):
        for value in values:
            if isinstance(value, torch.Tensor | list | tuple):
                yield from _storages(value)


def is_on_npu(values: object) -> bool:
    with torch._C.DisableTorchFunction():
        return any(hasattr(storage, _MARK) for storage in _storages(values))


def _overlap_on_npu(target: object, source: object) -> bool:
    """A device reads the whole source first, while the CPU's result would be undefined."""
    is_tensor = isinstance(source, torch.Tensor)
    return is_tensor and is_on_npu(source) and [*_storages(target)] == [*_storages(source)]


def _destination(function: Callable[..., Any], args: Sequence[Any], device: object) -> bool | None:
    """Whether the call asks for a result on the NPU. None if the result follows the inputs."""
    if function is torch.Tensor.cpu:
        return False
    if function in (torch.Tensor.to, torch.Tensor.type_as) and len(args) > 1:
        if isinstance(args[1], torch.Tensor):
            return is_on_npu(args[1])
        device = device if isinstance(args[1], torch.dtype) else args[1]
    if device is not None:
        return names_npu(device) or isinstance(device, int)
    return None


class NpuAsCpu(TorchFunctionMode):  # type: ignore[misc]
    """Runs each call of PyTorch on the CPU, and marks the results that belong on the NPU."""

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = dict(kwargs or {})
        if function is torch.device:
            return function(*args, **kwargs)
        if getattr(function, "__self__", None) is torch.Tensor.device and is_on_npu(args):
            return torch.device(_NPU, 0)
        if kwargs.get("device") is None and function in _device_constructors():
            kwargs["device"] = _default_device()
        to_npu = _destination(function, args, kwargs.get("device"))
        if to_npu and kwargs.get("device") is not None:
            kwargs["device"] = "cpu"
        elif to_npu and not isinstance(args[1], torch.Tensor):
            args = [args[0], "cpu", *args[2:]]
        elif function in _ASSIGNMENTS and _overlap_on_npu(args[0], args[-1]):
            args = [*args[:-1], args[-1].clone()]
        kwargs.pop("pin_memory", None)
        result = args[0] if function is torch.Tensor.pin_memory else function(*args, **kwargs)
        if not isinstance(result, torch.Tensor | list | tuple):
            return result
        inputs = list(_storages([*args, *kwargs.values()]))
        if to_npu is None:
            to_npu = any(hasattr(storage, _MARK) for storage in inputs)
        elif isinstance(result, torch.Tensor) and to_npu != is_on_npu(result):
            is_shared = any(storage in inputs for storage in _storages(result))
            result = (
                result.clone() if is_shared or not result.untyped_storage().resizable() else result
            )
        for storage in _storages(result) if to_npu else ():
            if storage not in inputs:
                setattr(storage, _MARK, True)
        return result


def _default_device() -> torch.device | None:
    """That of set_default_device or `with torch.device(...)`, whose mode runs after this one."""
    modes = torch.overrides._get_current_function_mode_stack()
    return next((mode.device for mode in modes if isinstance(mode, DeviceContext)), None)
