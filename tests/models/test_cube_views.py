"""Every view of a launch keeps its cube cores and its vector cores apart."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor

import ascsim
import numpy as np
import pytest
from ascsim._validation.predict import program_of
from ascsim._validation.rows import all_rows

ROWS = {row.name: row for row in all_rows()}
CUBE_PIPES = ["scalar", "mte2", "mte1", "mac", "fixpipe"]
GROUPS = 3


def launch(kernel="matmul_gelu", depth=1024, **keywords):
    """Each group computes one tile of 128 x 256."""
    rows = 128 * GROUPS
    a, b = np.zeros((rows, depth), np.float16), np.zeros((256, depth), np.float16)
    c = np.zeros((rows, 256), np.float32)
    program = program_of(ROWS["matmul_gelu_a2"])
    return program.launch(
        kernel, a, b, c, 256, rows, depth, GROUPS, 256, 1, blocks=GROUPS, **keywords
    )


@pytest.fixture(scope="module")
def mixed():
    return launch()


@pytest.fixture(scope="module")
def cube_only():
    return launch("panel_matmul_float")


def test_a_report_has_the_times_of_each_kind(mixed, cube_only):
    assert (len(mixed.cube_cores), len(mixed.cores)) == (GROUPS, 2 * GROUPS)
    assert list(mixed.cube_pipe_us) == CUBE_PIPES
    assert [core.matrix_cycles for core in mixed.cube_cores] == [8 * 16 * 64] * GROUPS
    assert mixed.cube_pipe_us["mac"] * 1850 >= 8 * 16 * 64
    assert mixed.cube_pipe_us["mte2"] > 5 * mixed.pipe_us["mte2"] > 0
    assert mixed.cube_utilization == pytest.approx(mixed.cube_core_us * GROUPS / 24 / mixed.task_us)
    assert "3 cube cores and 6 vector cores" in str(mixed)
    assert (cube_only.cores, set(cube_only.pipe_us.values())) == ([], {0})
    assert cube_only.core_us == cube_only.cube_core_us
    assert cube_only.bottleneck == "cube_mte2"


def test_the_profile_adds_up(mixed):
    table = mixed.profile()
    assert table["critical_us"].sum() == pytest.approx(mixed.task_us)
    for column, us in (
        ("cube_mte2_us", mixed.cube_pipe_us["mte2"]),
        ("mte2_us", mixed.pipe_us["mte2"]),
    ):
        assert table[column].sum() == pytest.approx(us)
    on_path = " ".join(table[table["critical_us"] > 0]["calls"])
    assert "Fixpipe" in on_path and "Exp" in on_path
    assert table["bytes"].sum() == mixed.traffic.read_bytes + mixed.traffic.written_bytes


def test_a_saved_report_is_the_same_and_a_diff_names_the_pipes(mixed, cube_only, tmp_path):
    mixed.save(tmp_path / "mixed.json")
    assert ascsim.load_report(tmp_path / "mixed.json") == mixed
    rows = [line.split()[:3] for line in str(ascsim.diff(cube_only, mixed)).splitlines()]
    assert ["vector", "0.00", f"{mixed.pipe_us['vector']:.2f}"] in rows
    assert ["mac", *(f"{one.cube_pipe_us['mac']:.2f}" for one in (cube_only, mixed))] in rows


def test_the_trace_has_a_process_for_each_core_and_arrows_between_them(tmp_path):
    with ascsim.trace(tmp_path / "trace.json", cores=[1, 2]):
        launch()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    names = {one["pid"]: one["args"]["name"] for one in events if one["name"] == "process_name"}
    assert sorted(names.values()) == ["core 1", "core 2", "cube core 1", "cube core 2", "launches"]
    products = [one for one in events if one["name"] == "Mmad" and "k" in one["args"]]
    blocks = {(names[one["pid"]], one["args"]["block"]) for one in products}
    assert blocks == {("cube core 1", 1), ("cube core 2", 2)}
    assert sum(one["args"]["k"] for one in products) == 2 * 1024
    starts = {one["id"]: names[one["pid"]] for one in events if one["ph"] == "s"}
    arrows = {(starts[one["id"]], names[one["pid"]]) for one in events if one["ph"] == "f"}
    # Only these two of the traced cores are in one group.
    assert {(start, end) for start, end in arrows if start != end} == {("cube core 1", "core 2")}


def test_the_roofline_counts_matrix_cycles(cube_only):
    axes = cube_only.plot_roofline()
    moved = (128 + 256) * 1024 * 2 + 128 * 256 * 4
    assert axes.get_xlabel() == "matrix cycles per byte moved"
    assert axes.lines[-1].get_xdata()[0] == pytest.approx(8 * 16 * 64 / moved)
    assert max(axes.lines[0].get_ydata()) == pytest.approx(24 * 1.85)


@pytest.mark.parametrize(
    ("name", "task_type", "members"),
    [("mixed", "MIX_AIC", ["cube0", "vector0", "vector1"]), ("cube_only", "AI_CORE", ["cube0"])],
)
def test_the_profilers_files_go_out_and_come_back(request, tmp_path, name, task_type, members):
    report = request.getfixturevalue(name)
    folder = ascsim.write_profile(report, tmp_path)
    (summary,) = folder.glob("op_summary_*.csv")
    for (record,) in ascsim.read_profile(folder), ascsim.read_profile(summary):
        assert record.cube_pipe_us == pytest.approx(report.cube_pipe_us, abs=1e-5)
        assert record.cube_core_us == pytest.approx(report.cube_core_us, abs=1e-5)
        assert (record.vector_only, record.blocks, record.clock_mhz) == (False, GROUPS, 1850)
    (task,) = csv.DictReader(summary.read_text().splitlines())
    assert (task["Task Type"], int(task["Mix Block Dim"])) == (task_type, len(report.cores))
    cores = csv.DictReader((folder / "PipeUtilization.csv").read_text().splitlines())
    places = [(int(core["block_id"]), core["sub_block_id"]) for core in cores]
    assert places == [(group, member) for group in range(GROUPS) for member in members]
    times = ascsim.compare(report, folder).times
    assert {"cube_mte2", "mac"} <= {time.quantity for time in times}
    assert all(abs(time.error_percent or 0) < 0.01 for time in times)


def test_a_sweep_has_the_cubes_columns_and_keeps_them_in_its_checkpoint(mixed, tmp_path):
    def table(run):
        with ThreadPoolExecutor(1) as pool:
            return ascsim.sweep(run, {"depth": [512, 1024]}, pool, checkpoint=tmp_path / "rows")

    first = table(lambda depth: launch(depth=depth))
    assert first["mac_us"][1] == mixed.cube_pipe_us["mac"] > first["mac_us"][0]
    assert table(lambda depth: 1 / 0).equals(first)


def test_the_range_follows_the_cubes_spread(cube_only):
    chip = ascsim.Chip("910B1")
    wider = launch(
        "panel_matmul_float", chip=chip.replace({"spread.cube": chip["spread.cube"] + 1})
    )
    assert wider.task_us_range[1] - cube_only.task_us_range[1] == pytest.approx(cube_only.task_us)
