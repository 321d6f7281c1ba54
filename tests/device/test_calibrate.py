import json

import ascsim
import numpy as np
import pytest
from ascsim._board.suite import GROUPS

CHANGES = {
    "launch.overhead_ns": 1.4,
    "launch.block_ns": 0.7,
    "core.flag_cycles": 4,
    "scalar.queue_cycles": 1.5,
    "core.cross_core_ns": 1.8,
    "core.queue_depth": 0.5,
    "op.sort32.interval_cycles": 1.5,
    "op.merge_sort.interval_cycles": 0.7,
    "op.gather_mask.interval_cycles": 1.6,
    "op.sum_vector.latency_cycles": 1.5,
    "scalar.divide_cycles": 1.5,
    "scalar.mispredict_cycles": 2,
    "scalar.store_miss_ns": 1.5,
    "gm.scalar_latency_ns": 1.4,
    "l2.read_latency_ns": 1.3,
    "mte2.issue_cycles": 1.5,
    "mte3.bytes_per_cycle": 0.7,
    "gm.efficiency": 0.75,
    "cube_mte2.nd2nz_bytes_per_cycle": 0.7,
    "mte1.l0b_bytes_per_cycle": 0.6,
    "mac.latency_cycles": 1.4,
    "fixpipe.gm_bytes_per_cycle": 1.3,
}


def noisy_profile(folder, board, l2="cold"):
    """Five rounds of the folder's benchmarks on `board`, each time off by 2% or so."""
    manifest = json.loads((folder / "export.json").read_text())
    program = ascsim.compile(folder / "src" / "benchmarks.asc", board)
    data = np.zeros(manifest["data_bytes"], np.uint8)
    reports = [
        program.launch(one["kernel"], data, *one["arguments"], blocks=one["blocks"], l2=l2)
        for one in manifest["benchmarks"]
    ]
    assert [finding for report in reports for finding in report.findings] == []
    random = np.random.default_rng(0)
    rows = [f"{r.kernel},{r.task_us * random.normal(1, 0.02)},{r.blocks}\n" for r in reports * 5]
    (folder / "op_summary.csv").write_text("Op Name,Task Duration(us),Block Dim\n" + "".join(rows))
    return folder / "op_summary.csv"


@pytest.mark.parametrize("name", ["910B3", pytest.param("950", marks=pytest.mark.slow)])
def test_a_perturbed_chip_is_recovered_from_noisy_times(tmp_path, name):
    chip = ascsim.Chip(name)
    board = chip.replace({key: chip[key] * factor for key, factor in CHANGES.items()})
    folder = ascsim.export_calibration(tmp_path / "suite", chip)
    calibration = ascsim.calibrate(folder, noisy_profile(folder, board))

    assert set(CHANGES) <= set(calibration.changes)
    for key in calibration.changes:
        assert calibration.chip[key] == pytest.approx(
            board[key], rel=0.12, abs=0 if board[key] else 1
        ), str(calibration)
        assert calibration.chip.values[key].evidence == "fitted"
    before, after = calibration.errors["all"]
    assert before > 10
    assert after < 2
    assert "Do not trust" not in str(calibration)
    calibration.chip.save(tmp_path / "board.toml")
    assert ascsim.Chip(tmp_path / "board.toml") == calibration.chip


@pytest.mark.slow
def test_times_from_a_warm_l2_get_a_warning(tmp_path):
    folder = ascsim.export_calibration(tmp_path / "suite", "910B3")
    calibration = ascsim.calibrate(folder, noisy_profile(folder, "910B3", l2="warm"))
    assert any("Do not trust" in note and "bandwidth" in note for note in calibration.notes)


@pytest.mark.parametrize("name", ["A2", "950"])
def test_the_suite_names_only_keys_that_chips_have(name):
    assert {key for keys in GROUPS.values() for key in keys} <= set(ascsim.Chip(name).values)


def test_a_suite_without_results_or_with_missing_rows_says_so(tmp_path):
    folder = ascsim.export_calibration(tmp_path / "suite", "910B3")
    with pytest.raises(ValueError, match="no results yet"):
        ascsim.calibrate(folder)
    (tmp_path / "few.csv").write_text("Name,Duration(us)\nbench_empty,1.5\n")
    with pytest.raises(ValueError, match="bench_empty 9 times, but the profile has 1 rows"):
        ascsim.calibrate(folder, tmp_path / "few.csv")


def test_the_pages_commands_find_a_board_that_is_as_modelled(
    cli, code_blocks, shell, board, tmp_path
):
    done = shell(code_blocks("cross-check.md", "sh")[-1], tmp_path, board | {"REPEATS": 1})
    assert "came from the simulator" in done.stdout
    fitted, chip = ascsim.Chip(tmp_path / "suite" / "calibrated.toml"), ascsim.Chip("910B1")
    assert [fitted[key] for key in CHANGES] == pytest.approx([chip[k] for k in CHANGES], rel=0.02)
    assert cli("calibrate", tmp_path / "suite").returncode == 2
