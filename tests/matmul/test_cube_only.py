"""The Matmul API on a cube core: every type, layout and kind of tiling against NumPy."""

from pathlib import Path

import ascsim
import ml_dtypes
import numpy as np
import pytest
from layouts import as_nz
from matmul.matmul_support import BOTH_CHIPS, product, run_clean, tiling, whole_numbers

# The types of A and B, of the bias and of C.
TYPES = {
    "half": (np.float16, np.float32, np.float32),
    "bfloat": (ml_dtypes.bfloat16, np.float16, ml_dtypes.bfloat16),
    "float": (np.float32, np.float32, np.float32),
    "int8": (np.int8, np.int32, np.int32),
    "int4": (np.int8, np.int32, np.int32),
    "fp8": (ml_dtypes.float8_e4m3fn, np.float32, np.float32),
}


@BOTH_CHIPS
def program(request):
    return ascsim.compile(Path(__file__).with_name("cube_only.asc"), chip=request.param)


def raw(array):
    return None if array is None else np.ascontiguousarray(array).view(np.uint8)


def multiply(program, kernel, a, b, c, plan, *, bias=None, scales=None, **options):
    given = program.struct("Options")(**options)
    return run_clean(program, kernel, *map(raw, (a, b, bias, scales, c)), plan, given)


def as_nibbles(matrix):
    return (matrix[:, ::2] & 15 | matrix[:, 1::2] << 4).astype(np.int8)


def random_tiling(program, rng, shape, unit, **fields):
    base = (*(16 * rng.integers(1, 5, 2)), unit * rng.integers(1, 4))
    return tiling(
        program,
        shape,
        base,
        steps=(*rng.integers(1, 3, 2), *rng.choice([1, 2, 4], 2)),
        buffers=rng.integers(1, 3),
        iterateOrder=rng.integers(2),
        **dict(zip(("dbL0A", "dbL0B", "dbL0C"), rng.integers(1, 3, 3), strict=True)),
        **fields,
    )


@pytest.mark.parametrize("template", ["norm", "mdl"])
@pytest.mark.parametrize("name", ["half", "bfloat", "float", "int8", "small"])
def test_any_shape_and_tiling(program, name, template):
    if name == "small":
        name = "int4" if program.chip.arch == "dav-2201" else "fp8"
    factor_type, bias_type, result_type = TYPES[name]
    for seed in range(16):
        rng = np.random.default_rng(seed)
        m, n, k = (int(rng.choice([1, 16, *rng.integers(2, 200, 4)])) for _ in range(3))
        transposed_a, transposed_b, has_bias, by_blocks = (
            bool(seed >> bit & 1) for bit in range(4)
        )
        if name == "int4":  # A row is whole bytes, and Mmad takes no bias.
            n, k, transposed_a, has_bias = n + n % 2, k + k % 2, False, False
        a, b = whole_numbers(seed, (m, k), (k, n), dtype=factor_type)
        (bias,) = whole_numbers(seed, n, dtype=bias_type)
        stored = [a.T if transposed_a else a, b.T if transposed_b else b]
        c = np.zeros((m, n), result_type)
        unit = {"int4": 64, "int8": 32, "fp8": 32}.get(name, 16)
        multiply(
            program,
            f"{name}_{template}",
            *(map(as_nibbles, stored) if name == "int4" else stored),
            c,
            random_tiling(program, rng, (m, n, k), unit, isBias=has_bias),
            bias=bias if has_bias else None,
            transposed_a=transposed_a,
            transposed_b=transposed_b,
            by_blocks=by_blocks,
        )
        expected = (product(a, b) + has_bias * bias).astype(result_type)
        assert np.array_equal(c, expected), (seed, m, n, k)


@pytest.mark.parametrize("seed", range(8))
def test_fractal_inputs_and_result(program, seed):
    rng = np.random.default_rng(seed)
    m, n, k = 16 * rng.integers(1, 9, 3)
    transposed_a, transposed_b = bool(seed & 1), bool(seed & 2)
    a, b = whole_numbers(seed, (m, k), (k, n))
    stored = [as_nz(a.T if transposed_a else a), as_nz(b.T if transposed_b else b)]
    c = np.zeros((n // 16, m, 16), np.float32)
    kernel = "half_nz_mdl" if seed & 4 else "half_nz_norm"
    plan = random_tiling(program, rng, (m, n, k), 16)
    multiply(
        program, kernel, *stored, c, plan, transposed_a=transposed_a, transposed_b=transposed_b
    )
    assert np.array_equal(c, as_nz(product(a, b)))


def test_a_share_of_wider_matrices(program):
    a, b = whole_numbers(0, (40, 70000), (70, 90))  # A's rows are too long for one copy
    c = np.zeros((40, 90), np.float32)
    plan = tiling(program, (40, 90, 70000), (16, 32, 32), single=(20, 50, 70), Kb=70)
    multiply(program, "half_mdl", a, b, c, plan)
    assert np.array_equal(c[:20, :50], product(a[:20, :70], b[:, :50]))
    assert not c[20:].any()
    assert not c[:, 50:].any()


@pytest.mark.parametrize(("atomic", "combine"), [(1, np.add), (2, np.maximum), (3, np.minimum)])
def test_atomic_results(program, atomic, combine):
    a, b, before = whole_numbers(1, (40, 50), (50, 70), (40, 70))
    c = before.astype(np.float32)
    multiply(
        program, "half_norm", a, b, c, tiling(program, (40, 70, 50), (32, 32, 32)), atomic=atomic
    )
    assert np.array_equal(c, combine(before, product(a, b)))


@pytest.mark.parametrize("by_column", [False, True])
def test_dequantisation(program, by_column):
    a, b = whole_numbers(2, (50, 100), (100, 70), dtype=np.int8)
    scales = 2.0 ** -(np.arange(70) % 5 if by_column else np.full(70, 3))
    bits = scales.astype(np.float32).view(np.uint32).astype(np.uint64)
    given = {"scales": bits} if by_column else {"scale": int(bits[0])}
    c = np.zeros((50, 70), np.float16)
    multiply(program, "dequantise", a, b, c, tiling(program, (50, 70, 100), (32, 32, 64)), **given)
    assert np.array_equal(c, product(a, b) * scales)


def test_hf32_drops_the_low_bits(program):
    a, b = np.full((16, 8), 1 + 2.0**-15, np.float32), np.ones((8, 16), np.float32)
    c = np.zeros((16, 16), np.float32)
    plan = tiling(program, (16, 16, 8), (16, 16, 16))
    for hf32, expected in (True, 8), (False, 8 + 2.0**-12):
        multiply(program, "float_norm", a, b, c, plan, hf32=hf32)
        assert np.all(c == expected)


def test_a_constant_tiling(program):
    a, b = whole_numbers(3, (96, 150), (150, 200))
    c = np.zeros((96, 200), np.float32)
    report = run_clean(program, "constant", a, b, c, blocks=2)
    assert np.array_equal(c, product(a, b))
    assert {"Matmul", "the choices of Matmul's tiler"} <= set(report.approximate_calls)


def test_objects_share_l1_with_each_other_and_the_kernel(program):
    shape = (48, 80, 96)
    a, b = whole_numbers(4, (48, 96), (96, 80))
    c = np.zeros((48, 80), np.float32)
    plans = (
        tiling(program, shape, (32, 32, 32)),
        tiling(program, shape, (48, 64, 16), steps=(1, 1, 4, 2)),
    )
    run_clean(program, "shared_l1", a, b, c, *plans)
    assert np.array_equal(c, 4 * product(a, b))


def test_a_callback_copies_b(program):
    a, b = whole_numbers(5, (20, 96), (5 * 32, 100))
    pages = np.array([4, 0, 2], np.int32)
    c = np.zeros((20, 100), np.float32)
    run_clean(program, "paged", a, b, pages, c, tiling(program, (20, 100, 96), (32, 64, 32)))
    assert np.array_equal(c, product(a, b.reshape(5, 32, 100)[pages].reshape(96, 100)))


@pytest.mark.parametrize("counts", [(4, 4), (1, 3), (4, 2)])
def test_batches_repeat_the_shorter_side(program, counts):
    count = max(counts)
    a, b, bias = whole_numbers(6, (counts[0], 20, 40), (counts[1], 40, 50), (count, 1, 50))
    c = np.zeros((count, 20, 50), np.float32)
    plan = tiling(program, (20, 50, 40), (32, 32, 32), isBias=1)
    run_clean(program, "batch", a, b, bias.astype(np.float32), c, plan, *counts)
    assert np.array_equal(c, product(*(np.repeat(x, count // len(x), 0) for x in (a, b))) + bias)


@pytest.mark.parametrize(
    ("fault", "fields", "kind", "message"),
    [
        (0, {}, "invalid-argument", "comes before Init"),
        (1, {}, "invalid-argument", "MatmulType does not allow it"),
        (2, {}, "invalid-argument", "before SetTensorA or SetTensorB"),
        (3, {}, "invalid-argument", "GetTensorC comes before Iterate"),
        (4, {}, "invalid-argument", "before GetTensorC has taken the last one"),
        (5, {}, "invalid-argument", "one base block"),
        (6, {}, "not-modelled", "enableMixDualMaster"),
        (7, {"baseM": 24}, "invalid-argument", "multiples of 16"),
        (7, {"stepKa": 0}, "invalid-argument", "not all positive"),
        (7, {"baseK": 1024}, "invalid-argument", "131072 bytes of L0A, which has 65536"),
        (7, {"baseM": 512, "baseN": 256}, "invalid-argument", "524288 bytes of L0C"),
        (7, {"baseK": 256, "depthA1": 32}, "invalid-argument", "557056 bytes of L1"),
        (7, {"singleCoreM": 80}, "out-of-bounds", "argument 'a'"),
    ],
)
def test_misuse_is_reported_at_the_users_line(program, fault, fields, kind, message):
    a, c = np.zeros((64, 64), np.float16), np.zeros((80, 64), np.float32)
    plan = tiling(program, (64, 64, 64), (32, 32, 32), **fields)
    first = program.launch("misuse", a, c, plan, fault, raise_on_error=False).findings[0]
    assert first.kind == kind
    assert message in str(first)
    assert "cube_only.asc:" in str(first).partition(" ")[0]


@pytest.mark.parametrize("template", ["norm", "mdl"])
def test_advice_names_the_tilings_fields_and_their_gain(program, template):
    a, b = whole_numbers(0, (128, 2048), (2048, 128))

    def run(**fields):
        plan = tiling(program, (128, 128, 2048), (128, 128, 128), **fields)
        return multiply(program, f"half_{template}", a, b, np.zeros((128, 128), np.float32), plan)

    slow, fast = run(buffers=1), run()
    (piece,) = (piece for piece in slow.advice() if piece.kind == "cube-starved")
    assert "depthA1 and depthB1" in piece.change
    assert piece.gain_us == pytest.approx(slow.task_us - fast.task_us, rel=1 / 3)
