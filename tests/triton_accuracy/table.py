"""Prints the Triton table of docs/accuracy.md, or the named rows of it."""

import argparse
import importlib
import statistics
import sys
import tomllib
from pathlib import Path

import ascsim
import ascsim.triton

HERE = Path(__file__).parent
ROWS = tomllib.loads((HERE / "measured.toml").read_text())
CHIP = ascsim.Chip("910B3")
PIPES = ("vector", "scalar", "mte2", "mte3")


def errors_of(name, chip=CHIP):
    """The predicted task time, and the relative error of each measured time."""
    ascsim.triton.activate()
    kernels, row = importlib.import_module("triton_accuracy.kernels"), ROWS[name]
    with ascsim.Session(chip, checks=False):
        report = getattr(kernels, row["kernel"])(**row["sizes"]).report
    predicted = report.pipe_us | {"task": report.task_us}
    return report.task_us, {key: predicted[key] / us - 1 for key, us in row["measured_us"].items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--block-interval-ns", type=float, help="instead of the chip's")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")
    interval = options.block_interval_ns
    chip = CHIP if interval is None else CHIP.replace({"launch.block_interval_ns": interval})
    print("| Row | Measured, µs | Predicted, µs | Task | Vector | Scalar | MTE2 | MTE3 |")
    print("|---" * 8 + "|")
    misses = []
    for name in options.rows or ROWS:
        task_us, errors = errors_of(name, chip)
        cells = [f"`{name}`", f"{ROWS[name]['measured_us']['task']:.0f}", f"{task_us:.0f}"]
        cells += [f"{errors['task']:+.1%}", *(f"{errors[pipe]:+.0%}" for pipe in PIPES)]
        print(f"| {' | '.join(cells)} |", flush=True)
        misses.append(abs(errors["task"]))
    print(f"\nTask time: mean error {statistics.mean(misses):.1%}, worst {max(misses):.1%}")


if __name__ == "__main__":
    sys.path.insert(0, str(HERE.parent))
    main()
