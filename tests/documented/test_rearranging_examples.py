"""The examples of the pages on memory-based comparisons, reductions, sorts and moves."""

import numpy as np
from documented.examples import Examples, assert_result, eighths, woven
from layouts import packed
from vector.rig import A2, A5, Snippets, sample

snippet = Snippets("""
uint64_t kAll[] = {UINT64_MAX, UINT64_MAX};
constexpr BinaryConfig kScalarFirst{0}, kScalarSecond{1};
using Any = BinaryDefaultType;
""")
example = Examples(snippet)
UNARY, BINARY = "{1, 1, 8, 8}", "{1, 1, 1, 8, 8, 8}"
MASKS = {"lanes": 128, "bits": "kAll"}
f16, f32, u16, u32 = np.float16, np.float32, np.uint16, np.uint32
random = np.random.default_rng(0)
x, y = eighths(f32, 192, 1), eighths(f32, 192, 2)
h = eighths(f16, 384)
XY = {"a": x, "b": y}

# ---- Compare and select.

RELATIONS = {"LT": "<", "GT": ">", "LE": "<=", "GE": ">=", "EQ": "==", "NE": "!="}
FORMULAS = [np.less, np.greater, np.less_equal, np.greater_equal, np.equal, np.not_equal]
for (mode, sign), holds in zip(RELATIONS.items(), FORMULAS, strict=True):
    start = f"Compare(C(uint8_t), A(float), B(float), CMPMODE::{mode}"
    for rest in ("192", f"64, 3, {BINARY}", f"kAll, 3, {BINARY}"):
        example(f"Compare {mode}", f"{start}, {rest})", packed(holds(x, y)), **XY)
    code = "auto to = buffers[2].Get<uint8_t>(32); "
    code += f"to = buffers[0].Get<float>(192) {sign} buffers[1].Get<float>(192)"
    example(f"operator{sign}", code, packed(holds(x, y)), **XY)
for rest in ("192", f"64, 3, {UNARY}", f"kAll, 3, {UNARY}"):
    end = f"CMPMODE::LT, {rest})"
    example("Compares", f"Compares(C(uint8_t), A(float), 0.5f, {end}", packed(x < 0.5), a=x)
    code = f"Compares(C(uint8_t), A(float), B(float)[0], {end}"
    example("Compares by an element", code, packed(x < y[0]), [A5], **XY)
    code = f"Compares<Any, Any, true, kScalarFirst>(C(uint8_t), A(float)[0], B(float), {end}"
    example("Compares of an element", code, packed(x[0] < y), [A5], **XY)
for mask in (64, "kAll"):
    code = f"Compare(A(float), B(float), CMPMODE::LT, {mask}, {BINARY}); GetCmpMask(C(uint8_t))"
    example("GetCmpMask", code, packed((x < y)[:64]), **XY)

bits = random.random(192) < 0.5
reused = np.tile(bits[:64], 3)
CHOICES = {"d": packed(bits), **XY}
for mode, other, expected in [
    ("VSEL_CMPMASK_SPR", "B(float)", np.where(reused, x, y)),
    ("VSEL_TENSOR_SCALAR_MODE", "9.0f", np.where(bits, x, f32(9))),
    ("VSEL_TENSOR_TENSOR_MODE", "B(float)", np.where(bits, x, y)),
]:
    start = f"Select(C(float), D(uint8_t), A(float), {other}, SELMODE::{mode}"
    for rest in ("192", f"64, 3, {BINARY}", f"kAll, 3, {BINARY}"):
        example(f"Select {mode}", f"{start}, {rest})", expected, **CHOICES)
for config, sources, expected in [
    ("kScalarSecond", "A(float), B(float)[0]", np.where(bits, x, y[0])),
    ("kScalarFirst", "A(float)[0], B(float)", np.where(bits, x[0], y)),
]:
    code = f"Select<Any, uint8_t, {config}>(C(float), D(uint8_t), {sources}, "
    example(
        "Select an element",
        f"{code}SELMODE::VSEL_TENSOR_SCALAR_MODE, 192)",
        expected,
        [A5],
        **CHOICES,
    )
for held, call, expected in [
    (
        "SetCmpMask(D(uint8_t))",
        "Select<float, SELMODE::VSEL_CMPMASK_SPR>(C(float), A(float), B(float)",
        np.where(reused, x, y),
    ),
    (
        "Duplicate(G(float), 9.0f, 8); SetCmpMask(G(float))",
        "Select(C(float), D(uint8_t), A(float)",
        np.where(bits, x, f32(9)),
    ),
    (
        "Duplicate(G(uint32_t), uint32_t(D(uint8_t).GetPhyAddr()), 8); SetCmpMask(G(int64_t))",
        "Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(C(float), A(float), B(float)",
        np.where(bits, x, y),
    ),
]:
    code = f"{held}; SetVectorMask<float>(64); {call}, 3, {BINARY}); ResetMask()"
    example("SetCmpMask", code, expected, **CHOICES)

kept = np.concatenate([x[start : start + 70][bits[:70]] for start in (0, 32)])
code = "uint64_t n; GatherMask(C(float), A(float), D(uint32_t), true, 70, {1, 2, 4, 0}, n)"
example("GatherMask by a tensor", code, kept, **CHOICES)
code = "uint64_t n; GatherMask(C(half), C(half), 2, false, 0, {1, 3, 8, 0}, n)"
example("GatherMask in place", code, np.concatenate([h[1::2], h[192:]]), c=h)

# ---- Reductions.

for kind, formula in {"SUM": np.sum, "MAX": np.max, "MIN": np.min}.items():
    for form, mask in MASKS.items():
        arguments = f"<ReduceType::{kind}, half>(C(half), A(half), {mask}, 3, 1, 1, 8"
        by_block = formula(h.reshape(-1, 16), axis=1)
        example(f"ReduceDataBlock {kind} {form}", f"ReduceDataBlock{arguments})", by_block, a=h)
        rows = h.reshape(3, 128)
        page, start = f"ReduceRepeat {kind} {form}", f"ReduceRepeat{arguments}"
        if kind == "SUM":
            example(page, f"{start})", rows.sum(axis=1), a=h)
            example(f"ReducePairElem {form}", f"ReducePairElem{arguments})", h[::2] + h[1::2], a=h)
            continue
        values = formula(rows, axis=1)
        places = (rows == values[:, None]).argmax(axis=1).astype(u16)
        for order, expected in {
            "VALUE_INDEX": woven(values.view(u16), places),
            "INDEX_VALUE": woven(places, values.view(u16)),
            "ONLY_VALUE": values,
            "ONLY_INDEX": places.astype(u32),
        }.items():
            example(f"{page} {order}", f"{start}, ReduceOrder::ORDER_{order})", expected, a=h)
long = eighths(f32, 63 * 64)
long[[2500, 3001]] = 9, -9
for rest in ("4032", "64, 63, 8", "kAll, 63, 8"):
    operands = f"<float>(C(float), A(float), G(float), {rest}"
    example("ReduceSum", f"ReduceSum{operands})", long.sum(), a=long)
    for name, at in {"ReduceMax": 2500, "ReduceMin": 3001}.items():
        example(name, f"{name}{operands}, true)", u32([long.view(u32)[at], at]), a=long)
code = "ReduceSum(B(float), A(float), G(float), 192); "
example(
    "GetReduceRepeatSumSpr", f"{code}C(float)(0) = GetReduceRepeatSumSpr<float>()", x.sum(), a=x
)
code = (
    "ReduceRepeat<ReduceType::MAX>(B(float), A(float), 64, 1, 1, 1, 8); float value, index; "
    "GetReduceRepeatMaxMinSpr<float>(value, index); C(float)(0) = value; C(float)(1) = index"
)
at = x[:64].argmax()
example("GetReduceRepeatMaxMinSpr", code, u32([x.view(u32)[at], at]), [A2], a=x)

# ---- Sorts.


def records(scores, width):
    """Each `width` scores in descending order, each followed by its place in `scores`."""
    order = np.argsort(-scores.reshape(-1, width)) + np.arange(0, len(scores), width)[:, None]
    return woven(scores[order].view(u32), order.astype(u32))


scores = random.permutation(256).astype(f32)
code = "Sort32<float>(C(float), A(float), B(uint32_t), 8)"
example("Sort32", code, records(scores, 32), a=scores, b=np.arange(256, dtype=u32))
LISTS = "auto in = A(float); MrgSortSrcList<float> lists(in, in[64], in[128], in[192]); "
LISTS += "uint16_t lengths[] = {32, 32, 32, 32}"
code = f"{LISTS}; MrgSort<float>(C(float), lists, MrgSort4Info(lengths, false, 15, 2))"
example("MrgSort", code, records(scores, 128), a=records(scores, 32))
code = (
    f"{LISTS}; MrgSort(B(float), lists, MrgSort4Info(lengths, true, 15, 1)); uint16_t n[4]; "
    "GetMrgSortResult(n[0], n[1], n[2], n[3]); for (int i = 0; i < 4; ++i) C(uint16_t)(i) = n[i]"
)
lists = scores[:128].reshape(4, 32)
taken = (lists >= lists.min(axis=1).max()).sum(axis=1).astype(u16)
example("GetMrgSortResult", code, taken, a=records(scores, 32))

# ---- Moves.

order = random.permutation(384)
offsets = (2 * order).astype(u32)
for rest in ("384", "128, 3, 8", "kAll, 3, 8"):
    operands = f"(C(half), A(half), B(uint32_t), 0, {rest})"
    example("Gather", f"Gather{operands}", h[order], a=h, b=offsets)
    example("Scatter", f"Scatter{operands}", h[np.argsort(order)], [A5], a=h, b=offsets)
order = random.permutation(24)
code = "Gatherb<uint16_t>(C(uint16_t), A(uint16_t), B(uint32_t), 3, GatherRepeatParams{1, 8})"
example("Gatherb", code, h.reshape(24, 16)[order], a=h, b=(32 * order).astype(u32))
operands = "(C(float), C(float)[192], A(float), B(float), 192)"
both = np.concatenate([x, y])
example("Interleave", f"Interleave{operands}", woven(x, y), [A5], **XY)
example("DeInterleave", f"DeInterleave{operands}", both.reshape(-1, 2).T, [A5], **XY)
code = "DeInterleave(C(float), C(float)[96], A(float), 192)"
example("DeInterleave one source", code, x.reshape(-1, 2).T, [A5], a=x)
example("Transpose", "Transpose<half>(C(half), A(half))", h[:256].reshape(16, 16).T, a=h)
for layout, shape in {"NCHW2NHWC": (2, 6, 32), "NHWC2NCHW": (2, 32, 6)}.items():
    parameters = f"{{2, 6, 4, 8, TransposeType::TRANSPOSE_{layout}}}"
    code = f"Transpose(C(half), A(half), G(uint8_t), {parameters})"
    example(f"Transpose {layout}", code, h.reshape(shape).swapaxes(1, 2), a=h)
square = sample("int8_t", 512).reshape(16, 32)
expected = np.hstack([np.zeros((16, 16), np.int8), square[:, 16:].T])
for form, (lists, entry) in {
    "tensors": ("LocalTensor<int8_t> to[16], from[16]", "{0}[i] = {1}"),
    "addresses": ("uint64_t to[16], from[16]", "{0}[i] = {1}.GetPhyAddr()"),
    "tables": ("auto to = B(uint64_t), from = D(uint64_t)", "{0}.SetValue(i, {1}.GetPhyAddr())"),
}.items():
    fill = f"{entry.format('to', 'C(int8_t)[32 * i]')}, {entry.format('from', 'A(int8_t)[32 * i]')}"
    code = f"{lists}; for (int i = 0; i < 16; ++i) {fill}; "
    code += "TransDataTo5HD<int8_t>(to, from, {true, true, 1, 0, 0})"
    example(f"TransDataTo5HD {form}", code, expected, a=square)

example("Copy", f"Copy(C(float), A(float), 64, 3, {UNARY})", x, a=x)
firsts = x.reshape(3, 8, 8)[:, 0]
example("Copy one block each", "Copy(C(float), A(float), 8, 3, {1, 1, 1, 8})", firsts, a=x)
code = (
    "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(24); "
    "Copy<float, false>(C(float), A(float), MASK_PLACEHOLDER, 1, {1, 8, 8, 8}); "
    "SetMaskNorm(); ResetMask()"
)
example("Copy in counter mode", code, firsts, a=x)
example("Copy with a count", "Copy(C(float), A(float), 150)", x[:150], [A5], a=x)
example("DataCopy in UB", "DataCopy(C(float), A(float), 192)", x, a=x)
code = "DataCopy(C(float), A(float), DataCopyParams(2, 2, 1, 3))"
example("DataCopy in UB with gaps", code, np.concatenate([x[:16], 0 * x[:24], x[24:40]]), a=x)


@example.parametrize
def test_example(run, text, chip, tensors, expected):
    assert_result(run(text, chip, **tensors).c, expected)
