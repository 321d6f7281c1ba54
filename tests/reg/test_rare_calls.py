"""The register calls under their older names, and the chains of carries."""

import numpy as np
import pytest
from layouts import packed
from reg.registers import VectorFunctions, random_bits, unpacked
from vector.rig import assert_starts_with, sample

snippet = VectorFunctions()

X, Y, Z = (sample("int32_t", 64, seed).astype("f4") for seed in range(3))
BITS, U, W = (random_bits(seed) for seed in range(3))
ON = BITS[::4]
VALUES = [
    ("R::FusedMulDstAdd(z, x, y, all)", Z * X + Y),
    ("R::ReduceSumWithDataBlock(z, x, all)", X.reshape(8, 8).sum(1)),
    ("R::ReduceMinWithDataBlock(z, x, all)", X.reshape(8, 8).min(1)),
    ("R::PrefixSum((RegTensor<int32_t>&)z, m)", np.int32(ON.cumsum() - ON)),
    (
        "RegTensor<int32_t> i; R::Arange(i, 0); R::Muls(i, i, -32, all); R::Adds(i, i, 224, all);"
        "R::DataCopyGatherB(z, a, (RegTensor<uint32_t>&)i, all)",
        X.reshape(8, 8)[::-1],
    ),
    (
        "R::FusedMulsCast<half, T, T, RegLayout::ZERO>((RegTensor<half>&)z, x, 0.5f, all)",
        np.stack([X / 2, np.zeros(64)], 1).astype("f2"),
    ),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [pytest.param(snippet.on_registers(call, "float"), out, id=call) for call, out in VALUES],
)
def test_values(run, text, expected):
    assert_starts_with(run(text, a=X, b=Y, c=Z, d=packed(BITS)).c, expected)


MASKS = [
    ("R::MaskNot(n, u, m)", ~U & BITS),
    ("R::MaskOr(n, u, w, m)", (U | W) & BITS),
    ("R::MaskXor(n, u, w, m)", (U ^ W) & BITS),
    ("R::MaskInterleave<uint8_t>(n, m, u, w)", np.stack([U, W], 1).ravel()[:256]),
    ("R::MaskPack(n, w)", np.r_[W[::2], np.zeros(128, bool)]),
    ("R::MaskUnPack(n, w)", np.stack([W[:128], np.zeros(128, bool)], 1).ravel()),
]
WITH_MASKS = "MaskReg n, u, w; R::LoadAlign(u, a); R::LoadAlign(w, b); {}; R::StoreAlign(c, n)"


@pytest.mark.parametrize(
    ("text", "bits"),
    [pytest.param(snippet(WITH_MASKS.format(call)), bits, id=call) for call, bits in MASKS],
)
def test_masks(run, text, bits):
    assert_starts_with(run(text, a=packed(U), b=packed(W), d=packed(BITS)).c, packed(bits))


def wide_arithmetic(low, high):
    """The low words of 64-bit numbers start `a` and `b`, and their high words follow."""
    return snippet(
        f"MaskReg carry, last; R::LoadAlign(x, a); R::LoadAlign(y, b);"
        f"R::{low}(carry, z, x, y, all); R::StoreAlign(c, z, all);"
        f"R::LoadAlign(x, a + 64); R::LoadAlign(y, b + 64);"
        f"R::{high}(last, z, x, y, carry, all); R::StoreAlign(c + 64, z, all);"
        f"R::StoreAlign(c + 128, last)",
        "uint32_t",
    )


# A subtraction's carry is 1 where it does not borrow.
CHAINS = [
    (wide_arithmetic("Add", "AddC"), lambda a, b: (a + b, a + b < a)),
    (wide_arithmetic("AddCarryOut", "AddCarryOuts"), lambda a, b: (a + b, a + b < a)),
    (wide_arithmetic("Sub", "SubC"), lambda a, b: (a - b, a >= b)),
    (wide_arithmetic("SubCarryOut", "SubCarryOuts"), lambda a, b: (a - b, a >= b)),
]


def words_of(numbers):
    return numbers.view("u4").reshape(-1, 2).T.ravel()


@pytest.mark.parametrize(("text", "formula"), CHAINS, ids=range(len(CHAINS)))
def test_a_chain_of_carries_computes_in_64_bits(run, text, formula):
    a, b = np.random.default_rng(0).integers(0, 2**64, (2, 64), np.uint64)
    a[:3], b[:3] = [2**64 - 1, 7, 0], [1, 7, 1]
    expected, carry = formula(a, b)
    out = run(text, a=words_of(a), b=words_of(b))
    np.testing.assert_array_equal(out.c[:512].view("u4"), words_of(expected))
    np.testing.assert_array_equal(unpacked(out.c[512:544])[::4], carry)
