"""The accuracy gate, and the honesty of the fit."""

import re
import tomllib
from dataclasses import replace

import ascsim
import pytest
from accuracy import fit
from ascsim._toolchain.target import ARCHITECTURES
from ascsim._validation import tables, typical_error
from ascsim._validation.record import recorded
from ascsim._validation.rows import predict, rows_of
from ascsim._validation.scores import pairs_of, scores_of

ROWS = [row for arch in ARCHITECTURES for row in rows_of(arch)]

# The mean and worst error of each score, and the pairs out of order. Lower them as the model
# improves; never raise them.
CEILINGS = {
    "dav-2201": ([(0.023, 0.085), (0.058, 0.095), (0.014, 0.125)], 0),
    "dav-3510": ([(0.026, 0.075), (0.027, 0.07), (0.064, 0.225)], 4),
}


@pytest.mark.parametrize(
    "row",
    [pytest.param(r, id=f"{r.arch}-{r.name}", marks=[pytest.mark.slow] * r.slow) for r in ROWS],
)
def test_the_record_is_what_the_model_predicts(row):
    times = predict(row)
    for metric in {"task", "vector"} & set(row.measured_us):
        assert times[metric] == pytest.approx(recorded()[row][metric], rel=0.002), (
            "timing has changed; run: python tests/accuracy/record.py"
        )


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_accuracy_is_no_worse(arch):
    ceilings, most_swapped = CEILINGS[arch]
    for score, (mean, worst) in zip(scores_of(recorded(), arch), ceilings, strict=True):
        assert score.mean <= mean and score.worst <= worst, score
    assert sum(not pair.kept for pair in pairs_of(recorded(), arch)) <= most_swapped


def test_the_accuracy_page_shows_the_record(repository):
    page = (repository / "docs/accuracy.md").read_text()
    assert tables.summary(recorded()) in page
    assert tables.details(recorded()) in page


def test_scores_and_orders_follow_their_definitions():
    def row(task, role="fit", family="one"):
        return replace(ROWS[0], role=role, family=family, measured_us={"task": task})

    rows = row(100), row(104), row(120, "check"), row(10, family="other")
    predictions = {r: {"task": us} for r, us in zip(rows, (120, 104, 114, 9), strict=True)}
    fitted, checked = scores_of(predictions, ROWS[0].arch)
    assert (fitted.mean, fitted.worst, fitted.met) == (
        pytest.approx(0.1),
        pytest.approx(0.2),
        False,
    )
    assert (checked.mean, checked.met) == (pytest.approx(0.05), True)
    pairs = [(pair.faster, pair.kept) for pair in pairs_of(predictions, ROWS[0].arch)]
    assert pairs == [(rows[0], False), (rows[1], True)]


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_typical_error_is_that_of_the_check_rows(arch):
    (score,) = (s for s in scores_of(recorded(), arch) if s.title == "task time, check rows")
    assert typical_error(arch) == pytest.approx(score.mean)


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_the_fit_sets_every_fitted_key_and_reads_only_fit_rows(arch):
    stages = fit.STAGES[arch]
    values = ascsim.Chip(rows_of(arch)[0].chip).values
    keys = {key for stage in stages for unknown in stage.unknowns for key in unknown.keys.split()}
    assert keys == {key for key, value in values.items() if value.evidence == "fitted"}
    used = {name for stage in stages for names in stage.targets.values() for name in names.split()}
    assert used <= {row.name for row in rows_of(arch) if row.role == "fit"}


def test_the_fit_recovers_a_closed_form():
    # 10,000 Adds of two repeats, each of two cycles, keep the pipe busy for 144.466 us at 1800 MHz.
    stage = fit.Stage((fit.Unknown("op.add.latency_cycles", 40, 1, 99),), {"vector": "repeat_add"})
    assert fit.fit_stage("dav-2201", stage, {}) == {"op.add.latency_cycles": 22}


def test_the_fit_rewrites_only_fitted_values(repository):
    text = (repository / "models/chips/arch/dav-2201.toml").read_text()
    expected = tomllib.loads(text)
    expected["mte2"]["requests"]["value"] = 7
    expected["op"]["ln"]["latency_cycles"]["value"] = 1.5
    changed = fit.with_values(text, {"mte2.requests": 7, "op.ln.latency_cycles": 1.5})
    assert tomllib.loads(changed) == expected
    with pytest.raises(ValueError, match="no fitted"):
        fit.with_values(text, {"mte3.requests": 7})


@pytest.mark.slow
@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_the_fit_gives_the_committed_values(arch):
    chip = ascsim.Chip(rows_of(arch)[0].chip)
    values = fit.fit(arch, show=print)
    assert values == pytest.approx({key: chip[key] for key in values}, rel=0.02)


def test_the_model_page_names_every_key_and_its_chip_file_loads(repository):
    page = "".join((repository / "docs" / name).read_text() for name in ("model.md", "scalar.md"))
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
