"""Holds the manual's table of Triton's accuracy to the model."""

import re
from statistics import mean

import pytest
from ascsim._launch.worker_setup import worker_setups
from triton_accuracy.table import HERE, PIPES, ROWS, errors_of

PAGE = HERE.parents[1] / "docs/accuracy.md"


def listed(name):
    """The measured time, the predicted time, and the errors of the task and of each pipe."""
    cells = re.search(rf"(?m)^\| `{name}` \| (\d.*) \|$", PAGE.read_text())[1].split(" | ")
    return int(cells[0]), int(cells[1]), [float(cell.rstrip("%")) / 100 for cell in cells[2:]]


def test_the_manual_has_every_measured_time_and_sums_up_its_table():
    for name, row in ROWS.items():
        measured, predicted, errors = listed(name)
        assert measured == round(row["measured_us"]["task"])
        assert errors[0] == pytest.approx(predicted / measured - 1, abs=0.004)
    misses = [abs(listed(name)[2][0]) for name in ROWS]
    stated = re.search(r"a mean of ([\d.]+)% and a maximum of ([\d.]+)%", PAGE.read_text())
    assert [float(figure) / 100 for figure in stated.groups()] == pytest.approx(
        [mean(misses), max(misses)], abs=0.001
    )


@pytest.mark.slow
@pytest.mark.usefixtures("needs_triton")
@pytest.mark.parametrize("name", ["softmax", "rmsnorm"])
def test_the_manual_has_the_predicted_times(name):
    _, predicted, (_, *of_pipes) = listed(name)
    try:
        task_us, errors = errors_of(name)
    finally:
        worker_setups.clear()
    assert task_us == pytest.approx(predicted, rel=0.02)
    # Versions of clang differ a little in the scalar code that they make.
    assert [errors[pipe] for pipe in PIPES] == pytest.approx(of_pipes, abs=0.08)
