"""Each rule, on a slow kernel and on the twin that does what its advice says."""

import re

import ascsim
import numpy as np
import pytest

BOTH = pytest.mark.parametrize("chip", ["A2", "950"])


def floats(count):
    return np.zeros(count, np.float32)


def piece_of(report, kind):
    pieces = [piece for piece in report.advice() if piece.kind == kind]
    assert len(pieces) == 1, report.explain()
    return pieces[0]


def number_in(text, pattern):
    found = re.search(pattern.replace("#", r"([\d,]+)"), text)
    return int(found[1].replace(",", "")) if found else 0


def check_gain(piece, slow, fast):
    """The twin gains what was predicted, within a third, and that is a tenth of the time."""
    real_us = slow.task_us - fast.task_us
    print(
        f"{piece.kind}: of {slow.task_us:.2f} us, {piece.gain_us:.2f} predicted, {real_us:.2f} real"
    )
    assert real_us > 0.1 * slow.task_us
    assert piece.gain_us == pytest.approx(real_us, rel=1 / 3), str(piece)
    assert f"twins.asc:{piece.line}" in piece.cause and piece.file.endswith("twins.asc")


@BOTH
@pytest.mark.parametrize("buffers", [1, 2])
def test_a_scalar_read_that_delays_copies(twins, chip, line_of, buffers):
    x = floats(1 << 17)
    slow = twins(chip).launch("scale", x, x.copy(), len(x), buffers, False)
    fast = twins(chip).launch("scale", x, x.copy(), len(x), 2, True)
    piece = piece_of(slow, "scalar-read")
    assert piece.line == line_of("read") and f"twins.asc:{line_of('load')}" in piece.cause
    assert ("Double-buffer" in piece.change) == (buffers == 1)
    check_gain(piece, slow, fast)
    assert buffers == 1 or "few-buffers" not in [piece.kind for piece in slow.advice()]


@BOTH
@pytest.mark.parametrize("l2", ["cold", "warm"])
def test_too_few_buffers(stream, line_of, l2):
    slow, fast = stream(buffers=1, l2=l2), stream(buffers=2, l2=l2)
    piece = piece_of(slow, "few-buffers")
    assert piece.line in (line_of("allocate"), line_of("allocate result"))
    assert "Double-buffer 'in'" in piece.change and "'out'" in piece.change
    check_gain(piece, slow, fast)


@BOTH
def test_too_few_buffers_behind_flags(twins, chip, line_of):
    """The barrier before the loop gets no credit for what the second buffer gains."""
    x = floats(1 << 17)
    slow, fast = (twins(chip).launch("flagged", x, len(x), halves) for halves in (1, 2))
    piece = piece_of(slow, "few-buffers")
    assert piece.line == line_of("wait for the tile")
    check_gain(piece, slow, fast)
    assert "barrier" not in [piece.kind for piece in slow.advice()]


@BOTH
def test_a_barrier_that_orders_nothing(stream, line_of):
    slow, fast = stream(barrier=True), stream()
    piece = piece_of(slow, "barrier")
    assert (piece.line, piece.change) == (line_of("needless barrier"), "Remove it.")
    check_gain(piece, slow, fast)


@BOTH
def test_barriers_in_place_of_queues(twins, chip, stream):
    x = floats(1 << 17)
    slow = twins(chip).launch("fenced", x, x.copy(), len(x), 4096, 4)
    piece = piece_of(slow, "barrier")
    assert "MTE2_V" in piece.change and "Remove" not in piece.change
    check_gain(piece, slow, stream(buffers=2 if "Double-buffer" in piece.change else 1))


@BOTH
def test_short_bursts(twins, chip, line_of):
    x = floats(512 * 512)
    slow, fast = (twins(chip).launch("columns", x, x.copy(), width) for width in (8, 512))
    piece = piece_of(slow, "short-bursts")
    assert piece.line == line_of("strided load") and "512 bursts of 32 B" in piece.cause
    check_gain(piece, slow, fast)


@BOTH
def test_short_rows_that_abut(twins, chip):
    slow, fast = (twins(chip).launch("padded", floats(1 << 15), rows) for rows in (1, 512))
    piece = piece_of(slow, "short-bursts")
    assert "as one burst" in piece.change
    check_gain(piece, slow, fast)
    assert "small-steps" not in [piece.kind for piece in slow.advice()]


@BOTH
def test_small_tiles(stream):
    slow = stream(first=1 << 15, tile=64, passes=1)
    piece = piece_of(slow, "small-steps")
    factor = number_in(piece.change, "tiles # times as large")
    check_gain(piece, slow, stream(first=1 << 15, tile=64 * factor, passes=1))


@BOTH
def test_short_instructions(twins, chip, line_of):
    slow = twins(chip).launch("rows", 512, 1)
    piece = piece_of(slow, "small-steps")
    assert piece.line == line_of("row")
    check_gain(
        piece, slow, twins(chip).launch("rows", 512, number_in(piece.change, "# iterations"))
    )


@BOTH
def test_bank_conflicts_from_a_stride(twins, chip, line_of):
    slow = twins(chip).launch("strided", 16)
    piece = piece_of(slow, "bank-conflicts")
    assert piece.line == line_of("strided")
    check_gain(piece, slow, twins(chip).launch("strided", number_in(piece.change, "stride is #")))


def test_bank_conflicts_between_buffers(twins, line_of):
    slow = twins("A2").launch("banks", 0, 0)
    piece = piece_of(slow, "bank-conflicts")
    gaps = (
        number_in(piece.change, f"# unused bytes before '{name}'") for name in ("second", "third")
    )
    assert piece.line == line_of("same banks")
    check_gain(piece, slow, twins("A2").launch("banks", *gaps))


@BOTH
def test_scalar_divisions(twins, chip, line_of):
    slow, fast = (twins(chip).launch(f"transpose<{form}>", 4096, 64) for form in ("true", "false"))
    piece = piece_of(slow, "scalar-arithmetic")
    assert piece.line == line_of("divide") and "division" in piece.change
    check_gain(piece, slow, fast)


@BOTH
def test_scalar_arithmetic_in_a_loop(twins, chip, line_of):
    slow, fast = (twins(chip).launch("series", 0.5, terms) for terms in (50, 0))
    piece = piece_of(slow, "scalar-arithmetic")
    assert piece.line == line_of("series")
    check_gain(piece, slow, fast)


@BOTH
def test_a_loop_over_elements(twins, chip, line_of):
    slow, fast = (twins(chip).launch("doubled", 4096, slow) for slow in (True, False))
    piece = piece_of(slow, "element-loop")
    assert piece.line == line_of("element")
    check_gain(piece, slow, fast)


@BOTH
@pytest.mark.parametrize(("first", "rest"), [(36, 4), (64, 0), (22, 6)])
def test_imbalance(stream, first, rest):
    slow = stream(first * 4096, rest * 4096, blocks=8)
    share = (first + 7 * rest) // 8 * 4096
    piece = piece_of(slow, "imbalance")
    assert "Block 0 has" in piece.cause
    check_gain(piece, slow, stream(share, share, blocks=8))


@pytest.mark.parametrize("chip", ["A2"])
def test_blocks_that_do_not_divide_among_the_cores(stream):
    four = {"chip": ascsim.Chip("A2").replace({"core.count": 4})}
    slow = stream(16 * 4096, 16 * 4096, blocks=5, **four)
    check_gain(piece_of(slow, "imbalance"), slow, stream(20 * 4096, 20 * 4096, blocks=4, **four))


@BOTH
def test_idle_cores(stream):
    count = 21 << 16  # which every usual number of cores divides
    slow = stream(count, tile=1024)
    piece = piece_of(slow, "idle-cores")
    blocks = number_in(piece.change, "among #")
    check_gain(piece, slow, stream(count // blocks, count // blocks, tile=1024, blocks=blocks))


@pytest.mark.parametrize("chip", ["A2"])
def test_blocks_that_take_turns(stream):
    slow = stream(1024, 1024, tile=1024, blocks=48 * 16)
    piece = piece_of(slow, "many-blocks")
    assert "Use 48 blocks" in piece.change
    check_gain(piece, slow, stream(16 * 1024, 16 * 1024, tile=1024, blocks=48))


@pytest.mark.parametrize("chip", ["A2"])
def test_cores_that_start_for_little_work(stream):
    slow = stream(64, 64, tile=64, blocks=48)
    piece = piece_of(slow, "many-blocks")
    tile = 64 * number_in(piece.change, "# times as large")
    check_gain(piece, slow, stream(tile, tile, tile=tile, blocks=number_in(piece.change, "Use #")))


@BOTH
@pytest.mark.parametrize("bypass", [False, True])
def test_l2_misses(twins, chip, line_of, bypass):
    share = 1 << 17
    small = ascsim.Chip(chip).replace({"l2.bytes": 8 << 20})
    x, options = floats(48 * share), {"blocks": 48, "chip": small}
    slow = twins(chip).launch("passes", x, share, 1 << 14 if bypass else share, bypass, **options)
    fast = twins(chip).launch("passes", x, share, 1 << 14, False, **options)
    piece = piece_of(slow, "l2-misses")
    assert piece.line == line_of("load") and ("SetL2CacheHint" in piece.change) == bypass
    check_gain(piece, slow, fast)
    assert "l2-misses" not in [piece.kind for piece in fast.advice()]


@pytest.mark.parametrize(("sums", "marks"), [(False, ["mul", "adds"]), (True, ["sum"])])
def test_a_chain_inside_a_vector_function(twins, line_of, sums, marks):
    slow = twins("950").launch("chain", sums, 1)
    piece = piece_of(slow, "chain")
    assert piece.line in map(line_of, marks) and ("accumulator" in piece.change) == sums
    ways = number_in(piece.change, "Interleave #")
    check_gain(piece, slow, twins("950").launch("chain", sums, ways))


def test_a_chain_in_an_inner_loop(twins):
    slow = twins("950").launch("nested", 1)
    piece = piece_of(slow, "chain")
    assert "outer loop" in piece.change
    check_gain(piece, slow, twins("950").launch("nested", number_in(piece.change, "Interleave #")))
