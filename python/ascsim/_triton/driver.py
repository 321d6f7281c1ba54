"""The device as Triton sees it: the open Session's chip, or else the one given to activate()."""

import os
from collections.abc import Callable
from functools import cache

from triton.backends.compiler import GPUTarget

from ascsim._chip import Chip
from ascsim._reports.open_session import open_session
from ascsim._toolchain.target import DEFAULT_CHIPS

default_chip = Chip()


def current_chip() -> Chip:
    session = open_session()
    return session.chip if session else default_chip


@cache
def _vendor_name(name: str, arch: str) -> str:
    """The vendor's compiler takes only its own names. It treats all chips of a family alike."""
    is_built_in = name in Chip.names() and Chip(name).arch == arch
    return f"Ascend{name if is_built_in else Chip(DEFAULT_CHIPS[arch]).name}"


def vendor_name(chip: Chip) -> str:
    return _vendor_name(chip.name, chip.arch)


def loops_over_programs() -> bool:
    """Triton-Ascend's own switch, with which a core runs its programs in one block."""
    return os.environ.get("TRITON_ALL_BLOCKS_PARALLEL", "").lower() in ("1", "true")


class SimulatedDriver:
    """What Triton and its users ask of `triton.runtime.driver.active`, and of its `utils`."""

    def __init__(self, benchmarker: Callable[..., object]) -> None:
        self.utils, self._benchmarker = self, benchmarker

    def get_benchmarker(self) -> Callable[..., object]:
        return self._benchmarker

    def get_current_target(self) -> GPUTarget:
        return GPUTarget("npu", self.get_arch(), 0)

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: object = None) -> int:
        return 0

    def get_arch(self) -> str:
        return vendor_name(current_chip())

    def get_aicore_num(self) -> int:
        return current_chip().cube_core_count

    def get_aivector_core_num(self) -> int:
        return current_chip().core_count

    def get_device_properties(self, device: object) -> dict[str, int]:
        cube, vector = self.get_aicore_num(), self.get_aivector_core_num()
        return {"max_shared_mem": 1, "num_aicore": cube, "num_vectorcore": vector}
