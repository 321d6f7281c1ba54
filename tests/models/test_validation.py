"""The accuracy gate, and the honesty of the fit."""

import json
import re
import tomllib
from dataclasses import replace

import ascsim
import numpy as np
import pytest
from accuracy import fit, record, spreads
from accuracy.chip_files import with_values
from accuracy.unknowns import UNKNOWNS, Unknown
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation.predict import predict
from ascsim._validation.record import recorded
from ascsim._validation.rows import SUITES, all_rows, arch_of, rows_of
from ascsim._validation.scores import pairs_of, scores_of
from compilers import is_reference_compiler

ROWS = all_rows()
NAMED = {row.name: row for row in ROWS}
RERECORD = "timing has changed; in tests/, run: python -m accuracy.record"

# The mean and worst error of each score, and the pairs out of order. Lower them as the model
# improves, and raise them only for new rows.
CEILINGS = {
    "dav-2201": ([(0.14, 0.38), (0.033, 0.11), (0.058, 0.14), (0.25, 0.6)], 0),
    "dav-3510": ([(0.165, 0.5), (0.046, 0.1), (0.054, 0.125), (0.08, 0.1)], 7),
    "dav-2201-cube": ([(0.075, 0.18), (0.045, 0.115), (0.01, 0.025)], 0),
    "dav-3510-cube": ([(0.075, 0.175), (0.047, 0.15), (0.01, 0.01)], 1),
}
# Each of the largest matmuls takes several seconds, so these stand for the others.
LARGE_MATMULS = {"matmul_api8_a2", "matmul_basic_a2", "matmul_api5_950", "matmul_gelu_ub_950"}
RERUN = [row for row in ROWS if not row.sample or row.name in LARGE_MATMULS]


@pytest.mark.parametrize(
    "row", [pytest.param(row, id=row.name, marks=[pytest.mark.slow] * row.slow) for row in RERUN]
)
def test_the_record_is_what_the_model_predicts(row):
    rooms = {"vector": 0.002, "scalar": 0.1}
    if not is_reference_compiler():  # its copies start at other moments, and so compete otherwise
        rooms |= {"mte2": 0.05, "mte3": 0.05}
    for metric, us in predict(row).items():
        room = rooms.get(metric, 0.02)
        assert us == pytest.approx(recorded()[row][metric], rel=room), RERECORD


@pytest.mark.parametrize(
    "name", ["relu_b2", "rowsum_b8", "sinkhorn_1024x6", "softmax2048_c3", "cube_loop"]
)
def test_the_left_out_record_is_what_the_left_out_values_predict(name):
    row = NAMED[name]
    values = json.loads(fit.LEFT_OUT.read_text())[row.suite][row.family]
    expected = recorded("left_out_us")[row]["task"]
    assert predict(row, values)["task"] == pytest.approx(expected, rel=0.02), RERECORD


@pytest.mark.parametrize("name", ["add_case0", "datacopy_ub1", "read_s1", "histogram"])
def test_a_row_that_is_simulated_smaller_scales_as_it_says(name):
    row = NAMED[name]
    first, size = next(iter(row.arguments.items()))
    larger = {
        "buffers": [2 * b for b in row.buffers],
        "arguments": row.arguments | {first: 2 * size},
    }
    whole = predict(replace(row, scale=1, **larger))["task"]
    assert predict(replace(row, scale=2))["task"] == pytest.approx(whole, rel=0.005)


@pytest.mark.parametrize("suite", SUITES)
def test_accuracy_is_no_worse(suite):
    ceilings, most_swapped = CEILINGS[suite]
    scores = scores_of(recorded(), suite, recorded("left_out_us"))
    for score, (mean, worst) in zip(scores, ceilings, strict=True):
        assert score.mean <= mean and score.worst <= worst, score
    assert sum(not pair.kept for pair in pairs_of(recorded(), suite)) <= most_swapped


def test_the_accuracy_page_shows_the_record():
    page = record.PAGE.read_text()
    assert [name for name, table in record.page_tables().items() if table not in page] == []


def invented_row(task, family, role="fit", **fields):
    return replace(
        NAMED["add_case1"], role=role, family=family, measured_us={"task": task}, **fields
    )


def test_scores_count_each_family_once_and_no_hint():
    rows = [invented_row(100, "a"), invented_row(104, "a"), invented_row(120, "a", "check")]
    rows += [
        invented_row(10, "b"),
        invented_row(1, "b", "hint"),
        invented_row(50, "a", problem="c"),
    ]
    times = {row: {"task": us} for row, us in zip(rows, (115, 104, 114, 9, 99, 50), strict=True)}
    (score,) = scores_of(times, "dav-2201")
    assert (score.mean, score.worst, score.worst_row) == pytest.approx((0.075, 0.1, 0.15))
    assert not score.met
    pairs = [(pair.faster, pair.kept) for pair in pairs_of(times, "dav-2201")]
    assert pairs == [(rows[0], False), (rows[1], True)]


def test_a_spread_holds_four_in_five_families():
    needs = {invented_row(1, str(n)): ("hbm", n / 16) for n in range(1, 6)}
    needs |= {invented_row(1, "1"): ("hbm", 0) for _ in range(20)}
    needs[invented_row(1, "6")] = "vector", 0.001
    found = spreads.spreads_of(needs)
    assert (found["hbm"], found["vector"]) == (0.25, 0.03)
    assert spreads.coverage(needs, unseen=False) == pytest.approx(5 / 6)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_the_chips_have_the_records_spreads(arch):
    chip, expected = (
        ascsim.Chip(rows_of(arch)[0].chip),
        spreads.spreads_of(spreads.needed_spreads()),
    )
    assert {kind: chip[f"spread.{kind}"] for kind in spreads.KINDS} == expected


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_the_fit_sets_every_fitted_key_and_reads_no_check_row(arch):
    values = ascsim.Chip(rows_of(arch)[0].chip).values
    suites = [suite for suite in SUITES if arch_of(suite) == arch]
    keys = {key for suite in suites for one in UNKNOWNS[suite] for key in one.keys.split()}
    keys |= {f"spread.{kind}" for kind in spreads.KINDS}
    assert keys == {key for key, value in values.items() if value.evidence == "fitted"}
    assert {row.role for suite in suites for row in fit.fitted_rows(suite)} <= {"fit", "hint"}


@pytest.mark.parametrize("suite", SUITES)
def test_a_fitted_value_is_near_the_published_one_or_its_source_says_why(suite):
    values = ascsim.Chip(rows_of(suite)[0].chip).values
    published = {key: u.start for u in UNKNOWNS[suite] if u.published for key in u.keys.split()}
    far = [key for key, figure in published.items() if abs(values[key].value / figure - 1) > 0.25]
    assert [key for key in far if "because" not in values[key].source] == []


def test_the_fit_recovers_a_closed_form_and_forgets_a_family_that_is_left_out():
    # 10,000 times Exp, Ln, Sqrt and Rsqrt of two repeats keep the pipe busy for 122 cycles each.
    # Their repeats take 26 of those, and the latency of Rsqrt 22.
    row = replace(NAMED["repeat_transcendental"], measured_us={"vector": 10000 * 122 / 1800})
    unknown = Unknown(UNKNOWNS["dav-2201"][0].keys, "vector", 40, 1, 99)
    model = fit.refined(fit.linearise([row], [unknown], np.log([30])), passes=3)
    assert np.exp(model.logs) == pytest.approx([(122 - 26 - 22) / 3], rel=0.01)
    other = invented_row(1, "other")
    model.errors[other], model.slopes[other] = np.zeros(1), np.zeros((1, 1))
    assert np.exp(model.solve(without="repeat")) == pytest.approx([40], rel=0.01)


def test_the_fit_rewrites_only_fitted_values(repository):
    text = (repository / "models/chips/arch/dav-2201.toml").read_text()
    expected = tomllib.loads(text)
    expected["mte2"]["requests"]["value"] = 7
    expected["op"]["ln"]["latency_cycles"]["value"] = 1.5
    changed = with_values(text, {"mte2.requests": 7, "op.ln.latency_cycles": 1.5})
    assert tomllib.loads(changed) == expected
    with pytest.raises(ValueError, match="no fitted"):
        with_values(text, {"mte3.requests": 7})


def test_the_model_page_names_every_key_and_its_chip_file_loads(repository):
    page = (repository / "docs/model.md").read_text()
    keys = {*ascsim.Chip("A2").values, *ascsim.Chip("950").values}
    assert [key for key in keys if not key.startswith("op.") and key not in page] == []
    chip = ascsim.Chip.from_toml(re.search(r"(?s)```toml\n(.*?)```", page)[1])
    assert (chip.name, chip.core_count, chip.clock_mhz) == ("half-a2", 24, 1850)


def test_the_accuracy_pages_command(code_blocks, shell, tmp_path):
    rows = re.findall(
        r"repeat_(\w+) +\|", shell(*code_blocks("accuracy.md", "sh"), tmp_path).stdout
    )
    assert rows == ["add", "mul", "max", "min", "transcendental"]


def test_validate_prints_a_table_and_draws_a_plot(cli, tmp_path):
    plot = tmp_path / "plot.png"
    done = cli("validate", "repeat_m*", "--plot", plot)
    assert done.returncode == 0, done.stderr
    assert re.search(r"repeat_min +\| check +\| 15\d\.\d / 157\.7", done.stdout)
    assert "repeat_add" not in done.stdout
    assert plot.read_bytes().startswith(b"\x89PNG")
    for words, message in ((["--plot", plot], "--overwrite"), (["nothing"], "no row matches")):
        refused = cli("validate", *words)
        assert refused.returncode == 2
        assert message in refused.stderr
