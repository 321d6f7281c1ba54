"""Runs @triton.jit kernels on the simulator. It needs `pip install 'ascsim[triton]'`."""

from functools import partial as _partial

from ascsim._chip import Chip as _Chip
from ascsim._chip import ChipLike as _ChipLike
from ascsim._launch.worker_setup import worker_setups as _worker_setups
from ascsim._triton.installation import check_installation as _check_installation

__all__ = ["activate"]


def activate(chip: _ChipLike | None = None) -> None:
    """Makes `kernel[grid](...)` run on the simulator, with NumPy arrays or CPU tensors.

    Call this before any @triton.autotune is applied. Inside a Session, a launch runs on the
    session's device. Otherwise it gets a new device, of the `chip` that was last given here (by
    default, 910B1). If the vendor's packages cannot be used, it raises an ImportError that says
    what to do.
    """
    _check_installation()
    from ascsim._triton import activation, driver

    if chip is not None:
        driver.default_chip = _Chip(chip)
    activation.take_over_triton()
    _worker_setups["triton"] = _partial(activate, driver.default_chip)
