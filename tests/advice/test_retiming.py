"""What all advice shares: long runs, totals, pickles and files; and floors and bottlenecks."""

import itertools
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import ascsim
import numpy as np
import pytest

pytestmark = pytest.mark.parametrize("chip", ["A2"])


def gain_of(report, kind):
    (gain_us,) = (piece.gain_us for piece in report.advice() if piece.kind == kind)
    return gain_us


def test_a_pickle_gives_the_same_advice_before_and_after_it_is_asked_for(twins, stream):
    reports = [
        stream(buffers=1),
        twins("A2").launch("series", 0.5, 50),
        twins("950").launch("chain", True, 1),
    ]
    for report in reports:
        early = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(report))))
        assert len(report.advice()) > 1
        late = pickle.loads(pickle.dumps(report))
        assert early.explain() == late.explain() == report.explain()
        assert early.advice() == late.advice() == report.advice()


def test_a_saved_report_keeps_its_advice(stream, tmp_path):
    report = stream(buffers=1)
    report.save(tmp_path / "first.json")
    ascsim.load_report(tmp_path / "first.json").save(tmp_path / "second.json")
    loaded = ascsim.load_report(tmp_path / "second.json")
    assert loaded.advice() == report.advice() and loaded.explain() == report.explain()


def test_there_is_no_advice_without_a_profile(stream):
    assert (
        stream(buffers=1, profile=False).advice() == stream(buffers=1, timing=False).advice() == []
    )


def test_threads_may_ask_and_launch_at_once(stream):
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(lambda _: stream(buffers=1).advice(), range(6))
    assert first and others == [first] * 5


def test_the_gains_of_a_sessions_launches_add_up(stream, chip):
    def total(buffers):
        with ascsim.Session(chip) as session:
            for count in (1 << 17, 1 << 17, 1 << 17, 1 << 15):
                stream(count, buffers=buffers)
        return session.report

    slow, fast = total(1), total(2)
    assert gain_of(slow, "few-buffers") == pytest.approx(slow.task_us - fast.task_us, rel=0.1)


@pytest.mark.slow
def test_a_long_run_is_judged_by_its_start(stream):
    def run(rest, buffers=1):
        return stream(rest, rest, tile=256, buffers=buffers, blocks=48, checks=False)

    slow, fast = run(1 << 18), run(1 << 18, buffers=2)
    assert len(pickle.dumps(run(1 << 19)._advice)) < 1.1 * len(pickle.dumps(slow._advice))
    assert gain_of(slow, "few-buffers") == pytest.approx(slow.task_us - fast.task_us, rel=1 / 3)


def test_imbalance_that_lies_beyond_the_recording(stream):
    slow = stream(3 << 16, 1 << 14, tile=64, blocks=48, checks=False)
    share = ((3 << 16) + 47 * (1 << 14)) // (48 * 64) * 64
    fast = stream(share, share, tile=64, blocks=48, checks=False)
    assert "The slowest core runs" in slow.explain()
    assert gain_of(slow, "imbalance") == pytest.approx(slow.task_us - fast.task_us, rel=1 / 3)


@pytest.mark.parametrize("passes", [1, 30])
def test_no_tiling_beats_the_floor_of_any_other(twins, passes, chip):
    count = 48 * 2048
    x = np.zeros(count, np.float32)
    for program in (twins(chip), twins("950")):
        times, floors = [], []
        for tile, blocks in itertools.product((32, 128, 2048), (4, 48)):
            share = count // blocks
            arguments = x, x.copy(), share, share, tile, 2, passes, False
            report = program.launch("stream", *arguments, blocks=blocks, checks=False)
            times.append(report.task_us)
            floors.append(float(re.search(r"floor is (\S+) us", report._explanation)[1]))
        assert max(floors) <= min(times) < 10 * min(floors)


def test_the_floor_is_close_where_the_lanes_are_the_limit(stream):
    report = stream(1 << 15, 1 << 15, tile=8192, passes=100, blocks=48)
    assert 0.85 * report.task_us < float(re.search(r"floor is (\S+) us", report._explanation)[1])


@pytest.mark.parametrize("profile", [True, False])
def test_the_bottleneck_is_that_of_the_slowest_core(stream, profile):
    """Over all cores, the mean vector time is far below that of the launch."""
    assert stream(1 << 15, 0, passes=8, blocks=48, profile=profile).bottleneck == "vector"
    assert stream(64, 64, tile=64, blocks=48, profile=profile).bottleneck == "launch"
