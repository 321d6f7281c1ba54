"""Rounding, overflow and NaN, where the manual's tables differ by architecture, type or mode."""

import ml_dtypes
import numpy as np
import pytest
from reg.registers import PRELUDE
from vector.rig import A2, A5, CHIPS, NUMPY, Snippets, sample

snippet = Snippets(PRELUDE)
f16, nan, inf = np.float16, np.nan, np.inf
MAX = 65504


def with_bit(bit, value, code):
    ctrl = f"CtrlSpr<{bit}, {bit}>"
    return f"{{ auto old = Get{ctrl}(); Set{ctrl}({value}); {code}; Set{ctrl}(old); }}"


def saturated(code):
    return with_bit(48, 0, code)


def on_registers(ctype, call):
    return (
        f"using T = {ctype}; POINTERS; __VEC_SCOPE__ {{ MASKS; RegTensor<T> x; "
        f"R::LoadAlign(x, a); R::{call}; R::StoreAlign(c, x, all); }}"
    )


# Each computes a * b + d into c, or its ReLU. The call's other operands are put in place first.
MULTIPLY_ADDS = {
    "MulAddDst": "DataCopy(C(@), D(@), 512); MulAddDst(C(@), A(@), B(@), 512)",
    "FusedMulAdd": "DataCopy(C(@), B(@), 512); FusedMulAdd(C(@), A(@), D(@), 512)",
    "MulAddRelu": "DataCopy(C(@), B(@), 512); MulAddRelu(C(@), A(@), D(@), 512)",
    "Axpy": "DataCopy(C(@), D(@), 512); Axpy(C(@), A(@), B(@).GetValue(0), 512)",
}
ROUNDINGS = {
    (name, ctype): snippet(code.replace("@", ctype))
    for name, code in MULTIPLY_ADDS.items()
    for ctype in ("half", "float")
}


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(("name", "ctype"), ROUNDINGS)
def test_a2_rounds_the_product_and_the_950_does_not(run, name, ctype, chip):
    a, b = sample(ctype, 512), np.full(512, 1.7, NUMPY[ctype])
    d = -(a * b)  # what is left is the product's rounding error, which a double holds exactly
    expected = (a.astype(float) * b + d).astype(a.dtype) if chip == A5 else 0 * a
    assert expected.any() == (chip == A5)
    if name == "MulAddRelu":
        expected = np.maximum(expected, 0)
    result = run(ROUNDINGS[name, ctype], chip, a=a, b=b, d=d).c.view(a.dtype)
    np.testing.assert_array_equal(result[:512], expected)


MULTIPLY_ADD = MULTIPLY_ADDS["MulAddDst"].replace("@", "half")
OVERFLOWS = {"a": f16([MAX, MAX, nan]), "b": f16([MAX, MAX, 1]), "d": f16([-inf, -MAX, 3])}
HALF_SUM = "Add(C(half), A(half), A(half), 1)"
BFLOAT_MAX = ml_dtypes.finfo(ml_dtypes.bfloat16).max
BFLOATS = {"a": np.array([BFLOAT_MAX])}
TO_FP8 = "Cast(C(fp8_e5m2_t), A(float), RoundMode::CAST_RINT, 2)"
WITH_NAN = {"a": f16([nan] + [1] * 127 + [-1] * 128)}
FLOATS = {"a": np.float32([nan, 1e9, -0.0])}
COMPARE = "Compare(C(uint8_t), A(float), B(float), CMPMODE::NE, 64)"
NARROW = "Cast(C(int16_t), A(int32_t), RoundMode::CAST_NONE, 1)"
# What it shows, the code, the chips, the inputs, and the type and values that C starts with.
ROWS = [
    ("a product overflows", MULTIPLY_ADD, [A2], OVERFLOWS, "half", [nan, inf, nan]),
    ("a fused product does not", MULTIPLY_ADD, [A5], OVERFLOWS, "half", [-inf, inf, nan]),
    ("a product saturates", saturated(MULTIPLY_ADD), [A2], OVERFLOWS, "half", [-MAX, 0, 3]),
    ("half saturates", saturated(HALF_SUM), CHIPS, {"a": f16([MAX])}, "half", [MAX]),
    (
        "bit 48 needs bit 60",
        *(with_bit(60, 0, saturated(HALF_SUM)), [A5], {"a": f16([MAX])}, "half", [inf]),
    ),
    (
        "bit 59 wraps",
        *(with_bit(59, 1, NARROW), [A5], {"a": np.int32([65541])}, "int16_t", [5]),
    ),
    (
        "bit 59 needs bit 60",
        with_bit(60, 0, with_bit(59, 1, NARROW)),
        *([A5], {"a": np.int32([65541])}, "int16_t", [32767]),
    ),
    (
        "bfloat16 sums overflow",
        *(saturated(HALF_SUM.replace("half", "bfloat16_t")), [A5], BFLOATS, "bfloat16_t", [inf]),
    ),
    (
        "bfloat16 register sums overflow",
        saturated(on_registers("bfloat16_t", "Add(x, x, x, all)")),
        *([A5], BFLOATS, "bfloat16_t", [inf]),
    ),
    (
        "bfloat16 casts saturate",
        saturated("Cast(C(bfloat16_t), A(float), RoundMode::CAST_RINT, 1)"),
        *(CHIPS, {"a": np.float32([inf])}, "bfloat16_t", [BFLOAT_MAX]),
    ),
    ("fp8 drops NaN", saturated(TO_FP8), [A5], FLOATS, "fp8_e5m2_t", [0, 57344]),
    (
        "bit 50 keeps it",
        with_bit(50, 1, saturated(TO_FP8)),
        [A5],
        FLOATS,
        "fp8_e5m2_t",
        [nan, 57344],
    ),
    (
        "a block's maximum saturates once",
        saturated("ReduceDataBlock<ReduceType::MAX>(C(half), A(half), 128, 1, 1, 1, 8)"),
        *(CHIPS, WITH_NAN, "half", [0, 1]),
    ),
    (
        "a repeat's maximum saturates once",
        saturated("WholeReduceMax(C(half), A(half), 128, 2, 1, 1, 8, ReduceOrder(2))"),
        *(CHIPS, WITH_NAN, "half", [0, -1]),
    ),
    (
        "a register's maximum saturates once",
        saturated(on_registers("half", "Reduce<ReduceType::MAX>(x, x, all)")),
        *([A5], WITH_NAN, "half", [0]),
    ),
    ("NaN is not unequal", COMPARE, [A2], FLOATS, "uint8_t", [0b10]),
    ("NaN is unequal", COMPARE, [A5], FLOATS, "uint8_t", [0b11]),
]
CASES = [
    pytest.param(text, chip, *rest, id=f"{shows}-{chip}")
    for shows, code, chips, *rest in ROWS
    for text in [snippet(code)]
    for chip in chips
]


@pytest.mark.parametrize(("text", "chip", "tensors", "ctype", "expected"), CASES)
def test_special_value(run, text, chip, tensors, ctype, expected):
    result = run(text, chip, **tensors).c.view(NUMPY[ctype])[: len(expected)]
    np.testing.assert_array_equal(result.astype(float), np.array(expected).astype(float))
