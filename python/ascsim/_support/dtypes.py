"""NumPy's types for a kernel's, and arrays from what users pass as tensors."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DTYPES: dict[str, np.dtype[Any]] = {
    **{f"{u}int{n}_t": np.dtype(f"{u}int{n}") for u in ("", "u") for n in (8, 16, 32, 64)},
    "bool": np.dtype(np.bool_),
    "half": np.dtype(np.float16),
    "float": np.dtype(np.float32),
    "double": np.dtype(np.float64),
}


def bfloat16() -> np.dtype[Any]:
    return numpy_dtype("bfloat16")


def numpy_dtype(name: str) -> np.dtype[Any]:
    """For a name of NumPy's or of ml_dtypes. Raises TypeError for any other."""
    if name.startswith(("bfloat", "float8")):
        # It takes most of a second to import.
        import ml_dtypes  # noqa: F401 - it teaches NumPy these names

    return np.dtype(name)


def dtype_named(name: str) -> np.dtype[Any]:
    """For a type as a kernel spells it. One that NumPy lacks is seen as bytes."""
    return bfloat16() if name == "bfloat16_t" else _DTYPES.get(name, _DTYPES["uint8_t"])


def view_as_array(value: object) -> NDArray[Any] | None:
    """A NumPy array or CPU torch tensor as an array on the same memory; None for anything else."""
    if isinstance(value, np.ndarray):
        return value
    torch = sys.modules.get("torch")  # whoever has a tensor has imported it
    if torch is None or not isinstance(value, torch.Tensor):
        return None
    # A tensor on ascsim's stand-in for the "npu" device is on the CPU as well.
    if value.device.type != "cpu" and not getattr(value, "is_cpu", False):
        raise ValueError(f"a tensor must be on the CPU, not on {value.device}")
    tensor = value.detach()
    if tensor.dtype == torch.bfloat16:
        return np.asarray(tensor.view(torch.int16).numpy()).view(bfloat16())
    return np.asarray(tensor.numpy())


def address_of(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])
