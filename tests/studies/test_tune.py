"""tune and sensitivity."""

import sys

import ascsim
import numpy as np
import pytest


def test_the_best_point_is_the_fastest_whose_values_are_right(program, thread, tmp_path):
    def run(tile, buffers):
        x = np.zeros(8192, np.float32)
        return program.launch("bump", x, len(x), tile, buffers, 1), x

    def check(x):
        np.testing.assert_equal(x, 1)

    space = {"tile": [64, 4096, 8192, 8200], "buffers": [1, 2]}  # with 8200 it does nothing
    times = {(tile, n): run(tile, n)[0].task_us for tile in space["tile"] for n in (1, 2)}
    assert ascsim.tune(run, space, executor=thread, tolerance=0).params["tile"] == 8200
    right = sorted((point for point in times if point[0] != 8200), key=times.get)
    close = [point for point in right[1:] if times[point] <= 1.2 * times[right[0]]]
    for _ in ("fresh", "resumed"):
        best = ascsim.tune(
            run, space, 8, thread, check=check, tolerance=0.2, checkpoint=tmp_path / "rows"
        )
        assert (tuple(best.params.values()), best.report.task_us) == (right[0], times[right[0]])
        assert list(zip(best.runners_up["tile"], best.runners_up["buffers"], strict=True)) == close
    assert 0 < len(close) < 5 and f"{len(close)} more within 20.0%" in repr(best)
    assert "Critical path" in best.report.explain()


def test_runners_up_default_to_those_in_the_best_reports_range(bump, thread):
    best = ascsim.tune(bump, {"tile": [4096], "buffers": [2, 3]}, executor=thread)
    assert best.report.task_us * (1 + best.tolerance) == pytest.approx(best.report.task_us_range[1])
    assert len(best.runners_up) == 1


def test_a_budget_is_spent_on_distinct_allowed_points_and_beats_chance(program, thread):
    pytest.importorskip("optuna")

    def run(a, b, kind):
        steps = 10 * (abs(a - 21) + abs(b - 8)) + 50 * (kind != "y")
        return program.launch("scalar_loop", steps, 0, False)

    space = {"a": range(30), "b": range(30, 0, -1), "kind": ["x", "y", "z"]}
    best = ascsim.tune(
        run, space, 50, thread, where=lambda a, b, kind: a != b, tolerance=0, workers=1
    )
    points = best.table[["a", "b", "kind"]]
    assert len(points.drop_duplicates()) == len(points) == 50 and (points.a != points.b).all()
    # 5 of the 2,700 points are this close; 50 draws would find one less than a tenth of the time.
    assert abs(best.params["a"] - 21) + abs(best.params["b"] - 8) <= 1
    assert best.params["kind"] == "y"


def test_what_cannot_be_tuned_says_why(bump, thread, monkeypatch):
    with pytest.raises(ValueError, match=r"(?s)every point failed.*ub-overflow"):
        ascsim.tune(bump, {"tile": [65536]}, executor=thread)
    with pytest.raises(ValueError, match=r"must return \(report, outputs\)"):
        ascsim.tune(bump, {"tile": [64]}, executor=thread, check=bool)
    with pytest.raises(ValueError, match="budget"):
        ascsim.tune(bump, {"tile": [64]}, 0)
    monkeypatch.setitem(sys.modules, "optuna", None)
    monkeypatch.delitem(sys.modules, "ascsim._studies.search", raising=False)
    with pytest.raises(ImportError, match=r"ascsim\[tune\]"):
        ascsim.tune(bump, {"tile": [64, 128]}, 1, thread)


def test_sensitivity_finds_what_limits_a_kernel(bump, thread):
    starved = ascsim.Chip("A2").replace({"gm.bandwidth_gb_s": 2})
    table = ascsim.sensitivity(bump, starved, executor=thread)
    assert table["key"][0] == "gm.bandwidth_gb_s" and table["effect"][1] < 0.1
    assert table["effect"][0] == pytest.approx(0.25, abs=0.01)
    assert table["lower_us"][0] > table["task_us"][0] > table["higher_us"][0]
    assert table["error"].isna().all()

    keys = ["gm.latency_ns", "op.*.interval_cycles", "ub.bytes"]
    table = ascsim.sensitivity(
        lambda c: bump(tile=8192, work=50, chip=c), "A2", keys, thread, factor=2
    ).set_index("key")
    assert table.index[0] == "op.*.interval_cycles"
    assert "ub-overflow" in table["error"]["ub.bytes"] and np.isnan(table["lower_us"]["ub.bytes"])
    with pytest.raises(ValueError, match=r"gm\.latency_ns"):
        ascsim.sensitivity(bump, keys=["gm.latncy_ns"])


@pytest.mark.parametrize("chip", ["A2", "A3", "950PR", "950DT"])
def test_sensitivity_tries_only_values_that_a_chip_can_have(program, thread, chip):
    report = program.launch("scalar_loop", 1, 0, False, profile=False)
    table = ascsim.sensitivity(lambda chip: report, chip, executor=thread)
    assert table["error"].dropna().tolist() == []
    assert "gm.unaligned_efficiency" in set(table["key"])


def test_each_shape_gets_its_own_best_point(bump, thread, tmp_path):
    def run(shape, tile, buffers):
        return bump(shape[0] * shape[1], tile, buffers)

    def fits(shape, tile, buffers):
        return tile <= shape[0] * shape[1]

    space, shapes = {"tile": [256, 4096, 65536], "buffers": [1, 2]}, [(4, 16384), [2, 128]]
    for _ in ("fresh", "resumed"):
        found = ascsim.tune(
            run, space, executor=thread, shapes=shapes, where=fits, checkpoint=tmp_path / "rows"
        )
        assert list(found) == found.table["shape"].tolist() == [(4, 16384), (2, 128)]
        assert found.table["tile"].tolist() == [4096, 256]
        for shape, best in found.items():
            assert best.report.task_us == run(shape, **best.params).task_us
            assert best.report.task_us == best.table["task_us"].min()
        # Two queues of floats. The largest tile overflows UB.
        for table in (found.table, found[4, 16384].table.iloc[:4]):
            assert (table["ub_used_bytes"] == 2 * 4 * table["tile"] * table["buffers"]).all()
        assert found[4, 16384].table["ub_used_bytes"].iloc[4:].isna().all()
    within = ascsim.tune(run, space, 3, thread, shapes=[(4, 16384), (8, 8192)])
    assert [len(best.table) for best in within.values()] == [3, 3]
    with pytest.raises(ValueError, match=r"every point of the shape \(1, 1\)"):
        ascsim.tune(run, space, executor=thread, shapes=[(1, 1)], where=fits)
