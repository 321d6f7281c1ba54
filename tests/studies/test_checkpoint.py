"""A sweep's checkpoint file."""

import ascsim
import numpy as np
import pytest
from ascsim._studies.checkpoint import Checkpoint
from ascsim._studies.outcome import FIGURES, Outcome

TIMED = Outcome(dict.fromkeys(FIGURES, 1.5), "mte2")
FAILED = Outcome(error="two\nlines, 两行")


@pytest.fixture
def path(tmp_path):
    checkpoint = Checkpoint(tmp_path / "rows.jsonl", ["tile"])
    checkpoint.add({"tile": 1}, TIMED)
    checkpoint.add({"tile": 2}, FAILED)
    checkpoint.close()
    return tmp_path / "rows.jsonl"


def test_a_cut_anywhere_loses_only_the_row_that_was_cut(path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda file: None)
    content = path.read_bytes()
    for length in range(len(content) + 1):
        path.write_bytes(content[:length])
        rows = content[: length + 1].count(b"\n") - 1
        checkpoint = Checkpoint(path, ["tile"])
        checkpoint.add({"tile": 3}, TIMED)
        checkpoint.close()
        checkpoint = Checkpoint(path, ["tile"])
        found = [checkpoint.get({"tile": tile}) for tile in (1, 2, 3)]
        checkpoint.close()
        assert found == [TIMED if rows > 0 else None, FAILED if rows > 1 else None, TIMED]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace('["tile"]', '["blocks"]'), r"sweep over \['blocks'\]"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "has format 2"),
        (lambda text: text.replace("1.5", '"x"', 1), "rows.jsonl:2: this row is damaged"),
        (lambda text: "tile,task_us", "is not a sweep's checkpoint"),
    ],
)
def test_another_file_is_refused_and_left_alone(path, edit, message):
    path.write_text(text := edit(path.read_text()))
    with pytest.raises(ValueError, match=message):
        Checkpoint(path, ["tile"])
    assert path.read_text() == text


def test_two_sweeps_cannot_share_it(path):
    first = Checkpoint(path, ["tile"])
    with pytest.raises(ValueError, match="in use"):
        Checkpoint(path, ["tile"])
    first.close()


def test_rows_are_found_by_value_when_the_space_grows(bump, thread, tmp_path):
    def run(chip, dtype, label):
        with (tmp_path / "calls").open("a") as calls:
            calls.write(".")
        return bump(chip=chip)

    def sweep(*clocks):
        chips = [ascsim.Chip("A2").replace({"core.clock_mhz": clock}) for clock in clocks]
        space = {"chip": chips, "dtype": [np.float16], "label": [(1, "a"), float("nan")]}
        return ascsim.sweep(run, space, thread, checkpoint=tmp_path / "rows.jsonl")

    first, second = sweep(1000), sweep(500, 1000)
    assert (tmp_path / "calls").read_text() == "...."
    assert second[2:].reset_index(drop=True).equals(first)
    assert second["task_us"][0] > second["task_us"][2]


def test_a_point_that_timed_out_is_tried_again(program, thread, tmp_path):
    def sweep(timeout_s):
        def run(steps):
            return program.launch("scalar_loop", steps, 0, False, timeout_s=timeout_s)

        return ascsim.sweep(run, {"steps": [300_000]}, thread, checkpoint=tmp_path / "rows.jsonl")

    assert "[timeout]" in sweep(1e-4)["error"][0]
    assert sweep(None)["error"][0] is None
