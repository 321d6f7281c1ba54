"""NumPy arrays in the layouts that the device keeps them in."""

import numpy as np


def packed(bits):
    """Eight to a byte, with the first in the lowest bit."""
    return np.packbits(bits, bitorder="little")


def as_nz(matrix):
    """The NZ format: columns of fractals, each 16 elements wide."""
    return matrix.reshape(len(matrix), -1, 16).swapaxes(0, 1)
