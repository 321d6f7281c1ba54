"""Stands in for the `torch_npu` package, so that programs that ask for the "npu" device run."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType, SimpleNamespace
from typing import Any

import torch

from ascsim import _core
from ascsim._reports.open_session import open_session
from ascsim._triton.driver import current_chip, vendor_name
from ascsim._triton.npu_tensors import NpuAsCpu, is_on_npu, names_npu

# A launch has ended when it returns, and the host's allocator holds the tensors.
_WITHOUT_EFFECT = (
    *("init", "synchronize", "set_device", "set_stream", "set_compile_mode", "set_option"),
    *("empty_cache", "reset_peak_memory_stats", "reset_max_memory_allocated"),
)


def _do_nothing(*args: object, **kwargs: object) -> None:
    pass


def _no_context(*args: object) -> AbstractContextManager[None]:
    return nullcontext()


class Stream:
    """All streams are one, so launches run in the order of their calls."""

    npu_stream = 0
    __init__ = synchronize = wait_stream = wait_event = _do_nothing


class Event:
    """It marks a place among the launches of the open Session."""

    synchronize = wait = _do_nothing

    def __init__(self, *args: object, **kwargs: object) -> None:
        self._session: _core.Session | None = None
        self._launches = 0

    def record(self, stream: object = None) -> None:
        if session := open_session():
            self._session, self._launches = session.native, session.native.launch_count()

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: "Event") -> float:
        """The predicted milliseconds of the launches between the two."""
        if self._session is None or end._session is not self._session:
            raise RuntimeError("both events must be recorded inside one ascsim.Session")
        reports = map(self._session.report, range(self._launches, end._launches))
        return float(sum(report["json"].get("task_us") or 0 for report in reports)) / 1e3


def _properties(device: object = None) -> SimpleNamespace:
    chip = current_chip()
    return SimpleNamespace(
        name=vendor_name(chip),
        cube_core_num=chip.cube_core_count,
        vector_core_num=chip.core_count,
        multi_processor_count=chip.core_count,
        L2_cache_size=int(chip["l2.bytes"]),
    )


def _module(name: str, **members: object) -> ModuleType:
    def missing(member: str) -> None:
        raise AttributeError(
            f"ascsim's stand-in for {name} has no '{member}'; it runs Triton and Ascend C "
            "kernels, but none of the vendor's own operators, graphs or profilers"
        )

    module = module_from_spec(ModuleSpec(name, None, is_package=True))
    vars(module).update(members, __getattr__=missing)
    return module


def _device_module() -> ModuleType:
    constants = {
        **dict.fromkeys(("is_available", "is_initialized", "is_bf16_supported"), True),
        **dict.fromkeys(("_is_in_bad_fork", "is_current_stream_capturing"), False),
        **dict.fromkeys(("current_stream", "default_stream"), Stream()),
        "current_device": 0,
        "device_count": 1,
    }

    def giving(value: object) -> Callable[..., object]:
        return lambda *args, **kwargs: value

    return _module(
        "torch.npu",
        **{name: giving(value) for name, value in constants.items()},
        **dict.fromkeys(_WITHOUT_EFFECT, _do_nothing),
        **dict.fromkeys(("device", "stream"), _no_context),
        **dict.fromkeys(("manual_seed", "manual_seed_all"), torch.default_generator.manual_seed),
        get_device_properties=_properties,
        get_device_name=lambda device=None: _properties().name,
        Stream=Stream,
        Event=Event,
        config=SimpleNamespace(),
    )


class _AnyGenerator(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, torch._C.Generator)


class _HostGenerator(metaclass=_AnyGenerator):
    def __new__(cls, device: Any = "cpu") -> Any:
        return torch._C.Generator("cpu" if names_npu(device) else device)


def _to_npu(self: Any, device: object = None, *args: object, **kwargs: object) -> Any:
    return self.to("npu")


@cache
def install() -> None:
    """For the calling thread, and for the rest of the process's life."""
    if "torch_npu" in sys.modules:
        raise ImportError("the real torch_npu is in use; run ascsim in an environment without it")
    device = _device_module()
    torch.utils.rename_privateuse1_backend("npu")
    torch._register_device_module("npu", device)
    sys.modules["torch_npu"] = _module("torch_npu", npu=device)
    sys.modules["torch_npu.npu"] = device
    for owner, name, value in [
        (torch.Tensor, "npu", _to_npu),
        (torch.Tensor, "is_npu", property(is_on_npu)),
        (torch.nn.Module, "npu", _to_npu),
        (torch, "Generator", _HostGenerator),
    ]:
        setattr(owner, name, value)
    NpuAsCpu().__enter__()
