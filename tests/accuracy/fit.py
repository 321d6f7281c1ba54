"""Sets the fitted parameters from the fit rows. It starts from fixed guesses, so it repeats."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import typer
from ascsim._support.files import write_atomically
from ascsim._validation.rows import Times, predict, rows_of
from numpy.typing import NDArray
from scipy.optimize import least_squares


@dataclass(frozen=True)
class Unknown:
    """One physical quantity, which several keys may share."""

    keys: str  # separated by spaces
    guess: float
    least: float
    most: float
    whole: bool = False


@dataclass(frozen=True)
class Stage:
    """Unknowns that are fitted together, with the earlier stages' results held."""

    unknowns: tuple[Unknown, ...]
    targets: Mapping[str, str]  # for each metric, the names of rows, separated by spaces


STAGES = {
    "dav-2201": (
        Stage(
            (
                Unknown(
                    "op.exp.latency_cycles op.ln.latency_cycles op.sqrt.latency_cycles", 30, 10, 50
                ),
            ),
            {"vector": "repeat_transcendental"},
        ),
        Stage(
            (Unknown("op.sort32.interval_cycles", 50, 8, 200),),
            {"vector": "topk_float_4800 topk_float_2304"},
        ),
        Stage((Unknown("mte2.issue_cycles", 20, 1, 100),), {"task": "datacopy_ub1"}),
        Stage((Unknown("gm.latency_ns", 200, 50, 500),), {"task": "add_case1"}),
        Stage((Unknown("mte2.requests", 48, 16, 256, whole=True),), {"task": "datacopy_ub8"}),
        Stage(
            (Unknown("gm.efficiency", 0.8, 0.5, 1), Unknown("gm.write_cost", 1.5, 1, 4)),
            {"task": "datacopy_ub3 add_case3 add_case5 nd2nz_case1"},
        ),
        Stage((Unknown("gm.unaligned_efficiency", 0.7, 0.3, 1),), {"task": "datacopy_ub4"}),
        Stage((Unknown("gm.shared_line_ns", 200, 1, 2000),), {"task": "datacopy_ub7"}),
    ),
    "dav-3510": (
        Stage(
            (Unknown("vf.launch_cycles", 30, 1, 100),),
            {"vector": "add_c1 add_c3 gelu_c0 softmax128_c0 softmax2048_c0"},
        ),
        Stage(
            (Unknown("vf.loop_cycles", 8, 1, 30),),
            {"vector": "softmax128_c2 softmax128_c3 softmax2048_c1 softmax2048_c3"},
        ),
        Stage(
            (Unknown("op.barrier_all.latency_cycles", 16, 1, 60, whole=True),),
            {"vector": "softmax128_c1"},
        ),
        Stage(
            (Unknown("op.load_prime.interval_cycles op.store_flush.interval_cycles", 4, 1, 20),),
            {"vector": "add_capi_bypass"},
        ),
        Stage(
            (Unknown("scalar.vector_cycles scalar.count_form_cycles", 10, 1, 100),),
            {"scalar": "gelu_c0"},
        ),
        Stage((Unknown("scalar.queue_cycles", 20, 1, 100),), {"scalar": "rmsnorm_s0 rmsnorm_s2"}),
        Stage((Unknown("mte2.issue_cycles", 40, 1, 100),), {"task": "read_s1"}),
        Stage((Unknown("gm.latency_ns", 250, 50, 500),), {"task": "add_c1"}),
        Stage(
            (Unknown("launch.cold_ns", 3000, 100, 10000),),
            {"task": "softmax2048_c0 softmax2048_c1 softmax2048_c3 softmax2048_c5"},
        ),
        Stage(
            (Unknown("gm.efficiency", 0.95, 0.5, 1), Unknown("gm.write_cost", 1.5, 1, 4)),
            {"task": "read_s3 add_c3 add_c5 gelu_c0 nd2nz_conflict"},
        ),
        Stage((Unknown("mte2.requests", 72, 16, 256, whole=True),), {"task": "read_s2 read_s8"}),
    ),
}

_CHIP_FILES = Path(__file__).resolve().parents[2] / "models/chips/arch"
_STEP = 0.04  # of a value, for derivatives: wide enough to span the model's whole cycles
_MOST_STEPS = 6


def _values(unknowns: tuple[Unknown, ...], point: NDArray[np.float64]) -> dict[str, float]:
    return {
        key: float(round(value) if unknown.whole else f"{value:.3g}")
        for unknown, value in zip(unknowns, point, strict=True)
        for key in unknown.keys.split()
    }


def fit_stage(arch: str, stage: Stage, held: Mapping[str, float]) -> dict[str, float]:
    """Least squares on the logarithm of predicted over measured."""
    rows = {row.name: row for row in rows_of(arch) if row.role == "fit"}

    @cache
    def times(name: str, values: tuple[tuple[str, float], ...]) -> Times:
        return predict(rows[name], {**held, **dict(values)})

    def residuals(point: NDArray[np.float64]) -> NDArray[np.float64]:
        values = tuple(_values(stage.unknowns, point).items())
        return np.log(
            [
                times(name, values)[metric] / rows[name].measured_us[metric]
                for metric, names in stage.targets.items()
                for name in names.split()
            ]
        )

    guess, least, most = np.array([(u.guess, u.least, u.most) for u in stage.unknowns], float).T
    best = least_squares(
        residuals,
        guess,
        bounds=(least, most),
        method="dogbox",
        x_scale=guess,
        diff_step=_STEP,
        max_nfev=_MOST_STEPS,
    )
    return _values(stage.unknowns, best.x)


def fit(arch: str, show: Callable[[dict[str, float]], object]) -> dict[str, float]:
    """The value of every fitted key. `show` is given each stage's result."""
    stages = STAGES[arch]
    values = {key: u.guess for stage in stages for u in stage.unknowns for key in u.keys.split()}
    for stage in stages:
        result = fit_stage(arch, stage, values)
        show(result)
        values |= result
    return values


def with_values(chip_file: str, values: Mapping[str, float]) -> str:
    """The text of an architecture's file with new values for some of its fitted keys."""
    for key, value in values.items():
        table, *path = key.split(".")
        row = rf"{path[0]} = \{{[^\n]*?" if len(path) > 1 else ""
        before = rf"^\[{table}\]\n(?:.+\n)*?{row}{path[-1]} = \{{ value = "
        place = rf'({before})[\d.]+(, evidence = "fitted")'
        chip_file, count = re.subn(place, rf"\g<1>{value:g}\2", chip_file, flags=re.MULTILINE)
        if count != 1:
            raise ValueError(f"the chip file has no fitted '{key}'")
    return chip_file


def main(architectures: list[str]) -> None:
    """Fit the parameters of dav-2201 or dav-3510, and write them to models/chips/arch."""
    for arch in architectures:
        file = _CHIP_FILES / f"{arch}.toml"
        text = with_values(file.read_text(encoding="utf-8"), fit(arch, show=print))
        write_atomically(file, text.encode(), overwrite=True)
    print("Rebuild, then run record.py.")


if __name__ == "__main__":
    typer.run(main)
