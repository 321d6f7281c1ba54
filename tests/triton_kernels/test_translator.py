"""The translator alone: IR that is written here runs, and is compared with Python's arithmetic."""

import operator

import ascsim
import numpy as np
import pytest
from ascsim._triton.translator import translate
from triton_kernels.ir_text import UB, array_of, at, constant, kernel_module, load, store

BITS = {"i1": 1, "i8": 8, "i32": 32, "i64": 64}
CASES = 60


def signed(number, bits):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


ORDERS = [operator.lt, operator.le, operator.gt, operator.ge]
# Each is a function of the operands' signed values, or of their unsigned ones.
ON_SIGNED = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "divsi": toward_zero,
    "floordivsi": operator.floordiv,
    "remsi": lambda a, b: a - b * toward_zero(a, b),
    "ceildivsi": lambda a, b: -(-a // b),
    **{f"cmpi {n}": test for n, test in enumerate([operator.eq, operator.ne, *ORDERS])},
}
ON_UNSIGNED = {
    "minui": min,
    "maxui": max,
    "divui": operator.floordiv,
    "remui": operator.mod,
    **{f"cmpi {n}": test for n, test in enumerate(ORDERS, 6)},
}
INTEGER_CASES = [(name, kind) for name in ON_SIGNED | ON_UNSIGNED for kind in BITS]
# By MLIR's number: whether the predicate holds for less, equal, greater and unordered operands.
FLOAT_TESTS = "0000 0100 0010 0110 1000 1100 1010 1110 0101 0011 0111 1001 1101 1011 0001 1111"
ROWS = len(INTEGER_CASES) + 16 + 2


def operation(result, name, operands, kind, result_kind=None):
    name, _, predicate = name.partition(" ")
    properties = f"<{{predicate = {predicate} : i64}}>" if predicate else ""
    types = f"({', '.join([kind] * len(operands))}) -> {result_kind or kind}"
    used = ", ".join(f"%{operand}" for operand in operands)
    return f'%{result} = "arith.{name}"({used}) {properties} : {types}\n'


def saved(row, name, kind):
    """Stores a result, without its sign, at out[i * ROWS + row]."""
    widen = "extui" if kind != "i64" else "bitcast"
    return (
        operation(f"w{row}", widen, [name], kind, "i64")
        + constant(f"row{row}", row)
        + operation(f"at{row}", "addi", ["first", f"row{row}"], "index")
        + store(f"w{row}", "out", "i64", f"at{row}")
    )


def arithmetic_loop():
    body = operation("first", "muli", ["i", "rows"], "index")
    for name in "ab":
        body += load(f"{name}i64", name, "i64", "i")
        body += "".join(
            operation(name + k, "trunci", [f"{name}i64"], "i64", k) for k in [*BITS][:3]
        )
    body += load("xf", "x", "f32", "i") + load("yf", "y", "f32", "i")
    results = [(name, ["a" + kind, "b" + kind], kind) for name, kind in INTEGER_CASES]
    results += [(f"cmpf {number}", ["xf", "yf"], "f32") for number in range(16)]
    for row, (name, operands, kind) in enumerate(results):
        gives = "i1" if name.startswith("cmp") else kind
        body += operation(f"r{row}", name, operands, kind, gives) + saved(row, f"r{row}", gives)
    body += operation("whole", "fptosi", ["xf"], "f32", "i32") + saved(ROWS - 2, "whole", "i32")
    body += operation("most", "maximumf", ["xf", "yf"], "f32")
    body += operation("bits", "bitcast", ["most"], "f32", "i32") + saved(ROWS - 1, "bits", "i32")
    return f""""scf.for"(%zero, %cases, %one) ({{ ^bb0(%i: index): {body}
        "scf.yield"() : () -> () }})
        : (index, index, index) -> ()\n"""


TILE = f"memref<2x4xi64, {UB}>"
ROW = f"memref<4xi64, strided<[1], offset: 4>, {UB}>"
# Fibonacci's numbers in two buffers that the loop swaps, and then Euclid's algorithm.
CONTROL_FLOW = f"""
{constant("low", 0, "i64")} {constant("high", 64, "i64")} {constant("unit", 1, "i64")}
%p = "hivm.hir.pointer_cast"(%low) <{{operandSegmentSizes = array<i32: 1, 0>}}> : (i64) -> {TILE}
%q = "hivm.hir.pointer_cast"(%high) <{{operandSegmentSizes = array<i32: 1, 0>}}> : (i64) -> {TILE}
"memref.store"(%low, %p, %one, %one) : (i64, {TILE}, index, index) -> ()
"memref.store"(%unit, %q, %one, %one) : (i64, {TILE}, index, index) -> ()
%pair:2 = "scf.for"(%zero, %n, %one, %p, %q) ({{ ^bb0(%k: index, %old: {TILE}, %new: {TILE}):
  %f = "memref.load"(%old, %one, %one) : ({TILE}, index, index) -> i64
  %g = "memref.load"(%new, %one, %one) : ({TILE}, index, index) -> i64
  {operation("h", "addi", ["f", "g"], "i64")}
  "memref.store"(%h, %old, %one, %one) : (i64, {TILE}, index, index) -> ()
  "scf.yield"(%new, %old) : ({TILE}, {TILE}) -> ()
}}) : (index, index, index, {TILE}, {TILE}) -> ({TILE}, {TILE})
%second_row = "memref.reinterpret_cast"(%pair#0) <{{operandSegmentSizes = array<i32: 1, 0, 0, 0>,
  static_offsets = array<i64: 4>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}}>
  : ({TILE}) -> {ROW}
%fibonacci = "memref.load"(%second_row, %one) : ({ROW}, index) -> i64
{store("fibonacci", "flow", "i64", "zero")}
%ends:2 = "scf.while"(%fibonacci, %high) ({{ ^bb0(%u: i64, %v: i64):
  {operation("more", "cmpi 1", ["v", "low"], "i64", "i1")}
  "scf.condition"(%more, %v, %u) : (i1, i64, i64) -> ()
}}, {{ ^bb0(%s: i64, %t: i64):
  {operation("rest", "remsi", ["t", "s"], "i64")}
  "scf.yield"(%s, %rest) : (i64, i64) -> ()
}}) : (i64, i64) -> (i64, i64)
{operation("coprime", "cmpi 0", ["ends#1", "unit"], "i64", "i1")}
%common = "scf.if"(%coprime) ({{ "scf.yield"(%low) : (i64) -> () }},
  {{ "scf.yield"(%ends#1) : (i64) -> () }}) : (i1) -> i64
{store("common", "flow", "i64", "one")}
"""
ARGUMENTS = {
    **dict.fromkeys(("a", "b", "out", "flow"), array_of("i64")),
    **dict.fromkeys("xy", array_of("f32")),
    "n": "index",
}
# Python allows names that C++ does not.
NAMES = ["int", "v0", "out", "结果", "half", "grid_x", "GM_ADDR"]


@pytest.fixture(scope="module")
def run(compile_text):
    numbers = {"zero": 0, "one": 1, "cases": CASES, "rows": ROWS}
    body = "".join(constant(*pair) for pair in numbers.items()) + arithmetic_loop() + CONTROL_FLOW
    translation = translate(kernel_module(ARGUMENTS, body), "dav-2201", NAMES)
    program = compile_text(translation.readable_source, auto_sync=False)

    def launch(seed, n=0):
        rng = np.random.default_rng(seed)
        edges = [0, 1, -1, 2, -7, 127, -128, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63)]
        a, b = rng.choice([*edges, *rng.integers(-(2**63), 2**63, 8).tolist()], (2, CASES))
        x, y = rng.choice(np.float32([0, -2.5, 3.75, 1e20, -np.inf, np.nan]), (2, CASES))
        out, flow = np.zeros((CASES, ROWS), np.uint64), np.zeros(2, np.int64)
        program.launch(translation.function, a, b, out, flow, x, y, n, 1, 1, 1)
        return a.tolist(), b.tolist(), x, y, out, flow

    return launch


@pytest.mark.parametrize("seed", range(4))
def test_integers_wrap_and_have_the_sign_that_the_operation_gives_them(run, seed):
    a, b, _, _, out, _ = run(seed)
    for row, (name, kind) in enumerate(INTEGER_CASES):
        bits = BITS[kind]
        for first, second, found in zip(a, b, out[:, row].tolist(), strict=True):
            pair = [signed(n, bits) if name in ON_SIGNED else n % 2**bits for n in (first, second)]
            is_undefined = pair[1] == 0 or pair == [-(2 ** (bits - 1)), -1]
            if not (is_undefined and ("div" in name or "rem" in name)):  # It must only not crash.
                assert found == (ON_SIGNED | ON_UNSIGNED)[name](*pair) % 2**bits, (name, kind, pair)


def test_floats_with_nan(run):
    _, _, x, y, out, _ = run(0)
    relation = np.select([x < y, x == y, x > y], [0, 1, 2], 3)
    for row, holds in enumerate(FLOAT_TESTS.split(), len(INTEGER_CASES)):
        assert out[:, row].tolist() == [int(holds[one]) for one in relation]
    whole, most = out[:, -2:].astype(np.uint32).T.copy()
    fits = abs(x) < 100
    np.testing.assert_array_equal(whole.view(np.int32)[fits], np.trunc(x[fits]))
    np.testing.assert_array_equal(most.view(np.float32), np.maximum(x, y))


@pytest.mark.parametrize(("n", "expected"), [(0, [0, 64]), (7, [13, 0]), (12, [144, 16])])
def test_loops_and_conditions_carry_numbers_and_buffers(run, n, expected):
    assert run(0, n)[-1].tolist() == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('"hivm.hir.unheard_of"() : () -> ()', "the operation hivm.hir.unheard_of"),
        ('"func.call"() <{callee = @vfoo_1d_float}> : () -> ()', "routine vfoo_1d_float"),
        (constant("x", "1.0", "f64"), "the type f64"),
    ],
)
def test_what_is_lacking_is_refused_with_its_line(body, message):
    with pytest.raises(ascsim.CompileError, match=f"^/src/kernel.py:12: error: .*{message}"):
        translate(kernel_module({}, f"{body} {at(12)}"), "dav-2201", [])
