"""Runs @triton.jit kernels on the simulator. It needs `pip install 'ascsim[triton]'`."""

from ascsim._chip import Chip, ChipLike
from ascsim._triton.installation import check_installation

__all__ = ["activate"]


def activate(chip: ChipLike | None = None) -> None:
    """From now on, `kernel[grid](...)` runs on the simulator, on NumPy arrays or CPU tensors.

    A launch goes to the open Session. Outside one, it has a device of its own: the `chip` that was
    last given here, or else a 910B1. Call this before any @triton.autotune is applied.
    Raises an ImportError that says what to do, if the vendor's packages cannot be used.
    """
    check_installation()
    from ascsim._triton import activation, driver

    if chip is not None:
        driver.default_chip = Chip(chip)
    activation.take_over_triton()
