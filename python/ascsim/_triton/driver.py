"""The device as Triton sees it: the open Session's chip, or else the one given to activate()."""

import os
from collections.abc import Callable
from functools import cache

from triton.backends.compiler import GPUTarget

from ascsim._chip import Chip
from ascsim._reports.open_session import open_session

# The vendor's compiler takes only its own names. It sizes its buffers alike for all of a family.
_STAND_INS = {"dav-2201": "910B1", "dav-3510": "950PR_9589"}
_VECTOR_CORES_PER_CUBE = 2

default_chip = Chip()


def current_chip() -> Chip:
    session = open_session()
    return session.chip if session else default_chip


@cache
def _built_in_architectures() -> dict[str, str]:
    return {name: "dav-3510" if name.startswith("950") else "dav-2201" for name in Chip.names()}


def vendor_name(chip: Chip) -> str:
    is_built_in = _built_in_architectures().get(chip.name) == chip.arch
    return f"Ascend{chip.name if is_built_in else _STAND_INS[chip.arch]}"


def core_counts(chip: Chip) -> tuple[int, int]:
    """Of cube cores, and of vector cores."""
    return max(chip.core_count // _VECTOR_CORES_PER_CUBE, 1), chip.core_count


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
        return core_counts(current_chip())[0]

    def get_aivector_core_num(self) -> int:
        return core_counts(current_chip())[1]

    def get_device_properties(self, device: object) -> dict[str, int]:
        cube, vector = core_counts(current_chip())
        return {"max_shared_mem": 1, "num_aicore": cube, "num_vectorcore": vector}
