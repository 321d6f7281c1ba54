"""Runs @triton.jit kernels on the simulator. It needs `pip install 'ascsim[triton]'`."""

from functools import partial as _partial

from ascsim._chip import Chip as _Chip
from ascsim._chip import ChipLike as _ChipLike
from ascsim._launch.worker_setup import worker_setups as _worker_setups
from ascsim._triton.installation import check_installation as _check_installation

__all__ = ["activate"]


def activate(chip: _ChipLike | None = None) -> None:
    """From now on, `kernel[grid](...)` runs on the simulator, on NumPy arrays or CPU tensors.

    A launch goes to the open Session. Outside one, it has a device of its own: the `chip` that was
    last given here, or else a 910B1. Call this before any @triton.autotune is applied.
    Raises an ImportError that says what to do, if the vendor's packages cannot be used.
    """
    _check_installation()
    from ascsim._triton import activation, driver

    if chip is not None:
        driver.default_chip = _Chip(chip)
    activation.take_over_triton()
    _worker_setups["triton"] = _partial(activate, driver.default_chip)
