"""What the cases share. A family yields calls with NumPy's results, and the compiler's scratch."""

import numpy as np
from triton_routines.rig import TYPES

RNG = np.random.default_rng(17)
FAMILIES = {}
FLOATS = ("half", "float")
ARITHMETIC = ("int16_t", "int32_t", *FLOATS)
SIZES = ("int8_t", "bfloat16_t", "float", "int64_t")
SHAPES = ((1,), (37,), (700,), (5, 37), (3, 300), (300, 16), (3, 4, 21), (5, 9, 8))
BITWISE = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}


def family(function):
    FAMILIES[function.__name__] = function
    return function


def numbers(type, shape=(), low=-9, high=9):
    if type == "bool":
        return RNG.integers(0, 2, shape).astype(bool)
    if "int" in type and (low, high) == (None, None):
        limits = np.iinfo(TYPES[type])
        return RNG.integers(limits.min, limits.max, shape, TYPES[type])
    return np.asarray(RNG.uniform(low or -9, high or 9, shape)).astype(TYPES[type])[()]


def any_numbers(type, shape=()):
    return numbers(type, shape, None, None)


def slow_if(condition, shape):
    """A small tile is touched about as often on either path."""
    return (
        condition
        if np.prod(shape) >= 100 and shape[-1] > 32 and (condition or shape[-1] > 64)
        else None
    )
