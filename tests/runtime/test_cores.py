from pathlib import Path

import ascsim
import numpy as np
import pytest

timed = pytest.mark.parametrize("timing", [True, False])


@pytest.fixture(scope="module")
def program():
    return ascsim.compile(Path(__file__).with_name("cores.asc"), chip="950")


def slots():
    return np.zeros(16384, np.int32)


@timed
@pytest.mark.parametrize("method", range(4))
def test_each_barrier_orders_rounds_between_cores(program, method, timing):
    ring = np.arange(2 * 7 * 16, dtype=np.int32).reshape(2, 7, 16)
    expected = np.roll(ring[0], -4, axis=0)
    report = program.launch("rotate", ring, slots(), 4, method, blocks=7, timing=timing)
    assert report.findings == []
    np.testing.assert_array_equal(ring[0], expected)


@timed
@pytest.mark.parametrize("method", range(4))
def test_a_barrier_over_more_blocks_than_cores_is_a_deadlock(program, method, timing):
    chip = ascsim.Chip("950").replace({"core.count": 4})
    ring = np.zeros((2, 5, 16), np.int32)
    with pytest.raises(ascsim.KernelError, match=r"\[deadlock\]"):
        program.launch("rotate", ring, slots(), 1, method, blocks=5, chip=chip, timing=timing)


@timed
@pytest.mark.parametrize(("method", "order"), [(0, [0, 1, 2, 3] * 2), (1, [3, 2, 1, 0])])
def test_signals_through_gm_fix_the_order_of_blocks(program, method, order, timing):
    appended = np.zeros(len(order) + 1, np.int32)
    report = program.launch("take_turns", appended, slots(), method, blocks=4, timing=timing)
    assert report.findings == []
    assert appended.tolist() == [len(order), *order]


@timed
def test_blocks_that_all_poll_are_a_deadlock(program, timing):
    with pytest.raises(ascsim.KernelError, match="block 2 polls GM here"):
        program.launch("take_turns", slots(), slots(), 2, blocks=3, timing=timing)


def test_scalar_atomics_happen_in_order_of_simulated_time(program):
    counters, drawn = np.array([0, 0, 50, 9, 0], np.uint32), np.zeros(6, np.uint32)
    assert program.launch("tickets", counters, drawn, blocks=6).findings == []
    assert drawn.tolist() == [5, 4, 3, 2, 1, 0]
    assert counters.tolist() == [6, 5, 3, 5, 100]


def test_the_system_counter_ticks_at_a_gigahertz_on_the_950(program):
    ticks = np.zeros(1, np.int64)
    report = program.launch("ticks", ticks, 1_000_000, blocks=1)
    assert ticks[0] == pytest.approx(1e9 / report.clock_mhz, rel=1e-3)


def test_a_mutex_orders_two_pipes(program):
    x, y = np.arange(32, dtype=np.int32), np.zeros(32, np.int32)
    assert program.launch("mutexes", x, y, True, blocks=1).findings == []
    np.testing.assert_array_equal(y, x)
    with pytest.raises(ascsim.KernelError, match=r"\[race\]"):
        program.launch("mutexes", x, y, False, blocks=1)


def test_buffers_follow_each_other_in_whole_blocks(program):
    report = program.launch("layout", blocks=1)
    assert report.stdout.splitlines() == [
        *("queue 0 96 32", "state 1 1 0", "tag 41", "pools 160 128"),
        *(f"rest 384 {248 * 1024 - 384}", "ids 0 0 1", "again 0"),
    ]
    budget = [(line.name, line.count, line.bytes) for line in report.ub_buffers]
    assert budget == [("queue", 2, 64), ("first", 1, 256)]


def test_printf_keeps_each_arguments_type(program):
    assert program.launch("scalars", blocks=1).stdout.splitlines() == [
        *("plain", f"{-(2**40)} 7 ffffffff   0.5 text %"),
        *("56 8 63 55", f"65504.000000 {2**-10:f}", "  7 2.0 1"),
    ]


def test_a_tensor_list_gives_shapes_and_data(program):
    data = np.arange(17, dtype=np.int32)
    report = program.launch("listed", np.zeros(8, np.uint64), data, blocks=1)
    assert (report.stdout, report.findings) == ("2 12 0\n1 5 12\n", [])
