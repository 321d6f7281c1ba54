"""The three ops on the three chips, each verified against NumPy."""

from collections.abc import Callable

import numpy as np

from ascsim import ops
from ascsim._chip import Chip
from ascsim._reports.report import Report

_CHIPS = ("A2", "A3", "950")

# Runs on a chip; gives the report, and whether the values are NumPy's.
Job = Callable[[str], tuple[Report, bool]]


def _jobs() -> dict[str, Job]:
    random = np.random.default_rng(0)
    table = random.standard_normal((8192, 256), np.float32)
    index = random.integers(len(table), size=16384, dtype=np.int32)
    rows = random.standard_normal((48, 2048), np.float32)
    a, b = random.standard_normal((2, 1 << 21), np.float32)
    mask = random.random(a.shape) < 0.9

    def index_select(chip: str) -> tuple[Report, bool]:
        result = ops.index_select(table, 0, index, chip=chip)
        return result.report, np.array_equal(result.output, table[index])

    def sort(chip: str) -> tuple[Report, bool]:
        result = ops.sort(rows, descending=False, algorithm="bitonic", chip=chip)
        found = result.values, np.take_along_axis(rows, result.indices, -1)
        return result.report, all(np.array_equal(values, np.sort(rows)) for values in found)

    def exp_sub(chip: str) -> tuple[Report, bool]:
        result = ops.exp_sub(a, b, mask, chip=chip)
        expected = np.where(mask, np.exp((a - b).astype(np.float64)), 0)
        return result.report, np.allclose(result.output, expected, rtol=3e-7, atol=0)

    return {
        "index_select, 16,384 rows of 1 KiB": index_select,
        "bitonic sort, 48 x 2,048 floats": sort,
        "masked exp_sub, 2^21 floats": exp_sub,
    }


def run_demo() -> bool:
    """Prints a row for each op as it ends. Returns whether all were right."""
    titles = "".join(f"{f'{name} ({Chip(name)})':>20}" for name in _CHIPS)
    print(f"{'Predicted time and bottleneck':35}{titles}  NumPy", flush=True)
    all_right = True
    for name, job in _jobs().items():
        reports, verdicts = zip(*map(job, _CHIPS), strict=True)
        cells = "".join(f"{report.task_us:10.1f} us {report.bottleneck:6}" for report in reports)
        wrong = [chip for chip, right in zip(_CHIPS, verdicts, strict=True) if not right]
        print(
            f"{name:35}{cells}  {'DIFFERS on ' + ', '.join(wrong) if wrong else 'agrees'}",
            flush=True,
        )
        all_right &= not wrong
    return all_right
