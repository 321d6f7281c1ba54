"""What the release stored opens whole. store.py wrote the files; never edit or rewrite them.

The expected values are read from the files with the standard library. No test asks that today's
model predicts the times that the release did.
"""

import csv
import json
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascsim
import numpy as np
import pytest
from released import interface

HERE = Path(__file__).parent
STORED = HERE / "stored"
REPORT = json.loads((STORED / "report.json").read_text())
TIMED = REPORT["launches"][:2]


def numbers_in(table, prefix=""):
    for key, entry in table.items():
        if isinstance(entry, dict) and "value" in entry:
            yield prefix + key, entry
        elif isinstance(entry, dict):
            yield from numbers_in(entry, f"{prefix}{key}.")


@pytest.mark.parametrize("name", ["910B3.toml", "950DT.toml"])
def test_a_complete_chip_file_keeps_every_number_and_runs_a_kernel(name):
    content = tomllib.loads((STORED / name).read_text())
    numbers, chip = dict(numbers_in(content)), ascsim.Chip(STORED / name)
    assert (chip.name, chip.arch) == (content["name"], content["arch"])
    assert len(numbers) > 100 and "inherits" not in content
    assert {key: vars(chip.values[key]) for key in numbers} == numbers
    assert ascsim.Chip.from_toml(chip.to_toml()) == chip

    result = ascsim.ops.softmax(np.ones((2, 64), np.float16), chip=chip)
    assert (result.output == 1 / 64).all() and result.report.task_us > 0


def check_records(records):
    assert [record.name for record in records] == ["fill", "fill"]
    for record, launch in zip(records, TIMED, strict=True):
        assert record.simulated and record.blocks == launch["blocks"]
        assert record.clock_mhz == launch["clock_mhz"]
        assert record.task_us == pytest.approx(launch["task_us"], abs=1e-6)
        assert record.core_us == pytest.approx(launch["core_us"], abs=1e-6)
        assert record.pipe_us == pytest.approx(launch["pipe_us"], abs=1e-6)


def test_a_profile_gives_the_launches_that_it_was_written_from():
    check_records(ascsim.read_profile(STORED / "profile"))
    (summary,) = (STORED / "profile").glob("op_summary_*.csv")
    times = [float(row["Task Duration(us)"]) for row in csv.DictReader(summary.open())]
    assert [record.task_us for record in ascsim.read_profile(summary)] == times


def test_a_report_can_be_written_as_a_profile(tmp_path):
    check_records(ascsim.read_profile(ascsim.write_profile(STORED / "report.json", tmp_path)))


def test_a_report_can_be_compared_with_a_profile():
    (profile,) = (STORED / "export" / "results" / "1" / "profile").iterdir()
    report = STORED / "export" / "simulated" / "report.json"
    (launch,) = json.loads(report.read_text())["launches"]
    found = ascsim.compare(report, profile, max_error=0.01, max_pipe_error=0.01)
    predicted = {time.quantity: time.predicted_us for time in found.times}
    assert found.passed and predicted["task"] == launch["task_us"]
    assert predicted.items() >= launch["pipe_us"].items()


def keys_in(value, place=""):
    """The place of each value that is not null, with its type. All numbers are one type."""
    if isinstance(value, dict):
        return {one for key in value for one in keys_in(value[key], f"{place}.{key}")}
    if isinstance(value, list):
        return {one for item in value for one in keys_in(item, f"{place}[]")}
    return set() if value is None else {(place, isinstance(value, str))}


def test_a_report_of_today_has_every_key_and_may_replace_the_old_one(cli, tmp_path):
    path = shutil.copy(STORED / "report.json", tmp_path)
    cli("run", HERE / "programs" / "launches.asc", "--chip", "910B1", "--json", path)
    today = json.loads(Path(path).read_text())
    assert today != REPORT and today["format"] == 1
    assert keys_in(REPORT) - keys_in(today) == set()


def test_a_checkpoint_resumes_without_running_a_point(tmp_path):
    def run(**point):
        raise AssertionError("the point ran again")

    path = shutil.copy(STORED / "checkpoint.jsonl", tmp_path)
    rows = [json.loads(line) for line in Path(path).read_text().splitlines()[1:]]
    tiling = ascsim.compile(HERE / "programs" / "add.asc").struct("Tiling")(per_block=2048)
    with ThreadPoolExecutor(1) as pool:
        table = ascsim.sweep(
            run, interface.checkpoint_space(STORED, tiling), checkpoint=path, executor=pool
        )
    assert len(rows) == len(table) == 8
    for row, (_, resumed) in zip(rows, table.iterrows(), strict=True):
        del row["point"]
        assert {column: resumed[column] for column in row if row[column] is not None} == {
            column: value for column, value in row.items() if value is not None
        }
    assert Path(path).read_bytes() == (STORED / "checkpoint.jsonl").read_bytes()


@pytest.mark.parametrize("chip", [None, "910B3"], ids=["as_stored", "built_again"])
def test_an_exported_folder_is_compared_with_its_results(chip, tmp_path):
    folder = shutil.copytree(STORED / "export", tmp_path / "export")
    found = ascsim.compare(folder, chip=chip, max_error=1 if chip is None else 1000)
    assert found.passed and found.simulated and found.chip == (chip or "910B1")
    assert [(value.count, value.mismatches) for value in found.values] == [(2048, 0)] * 3
    assert {time.quantity for time in found.times} >= {"task", "vector", "mte2", "mte3"}
