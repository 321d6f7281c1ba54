"""Runs one-line snippets on a cube core. A module's snippets share one compilation."""

from types import SimpleNamespace

import ml_dtypes
import numpy as np

A2, A5 = "910B1", "950PR_9589"
CHIPS = [A2, A5]
NUMPY = {
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
    "int8_t": np.int8,
    "int4b_t": np.int8,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
}

FRAME = """
#include "steps.h"
#ifdef __DAV_CUBE__  // so that the build for vector cores takes no time
FUNCTIONS
#endif
__global__ __cube__ void rig(GM_ADDR x, GM_ADDR y, GM_ADDR w, GM_ADDR z, int m, int n, int k,
                             __gm__ int64_t* p, int which) {
  TPipe pipe;
  Rig r{x, y, w, z, m, n, k, p, &pipe};
  pipe.InitBuffer(r.a1, 64 << 10);
  pipe.InitBuffer(r.b1, 64 << 10);
  pipe.InitBuffer(r.c1, 64 << 10);
  pipe.InitBuffer(r.a2, 64 << 10);
  pipe.InitBuffer(r.b2, 64 << 10);
  pipe.InitBuffer(r.co1, 64 << 10);
  pipe.InitBuffer(r.bt, 1024);
  pipe.InitBuffer(r.fb, 2048);
#ifdef __DAV_CUBE__
  switch (which) { CASES }
#endif
}
"""


class Snippets:
    """Calling it at import time registers a snippet for some chips, which `run` then takes."""

    def __init__(self):
        self.texts = {chip: [] for chip in CHIPS}

    def __call__(self, text, chips=CHIPS):
        text = " ".join(text.split())
        for chip in chips:
            if text not in self.texts[chip]:
                self.texts[chip].append(text)
        return text

    def source(self, chip):
        texts = list(enumerate(self.texts[chip]))
        functions = "\n".join(
            f"__attribute__((noinline)) __aicore__ void snippet{i}(Rig& r) {{ {text}; }}"
            for i, text in texts
        )
        cases = " ".join(f"case {i}: snippet{i}(r); break;" for i, _ in texts)
        return FRAME.replace("FUNCTIONS", functions).replace("CASES", cases)


def launch(program, which, sides, x=None, y=None, w=None, z=None, p=(), faults=False, **options):
    """Gives z, the report and its findings' kinds. By default z is m x n floats."""
    z = np.zeros(sides[:2], np.float32) if z is None else z
    numbers = np.array([*p, 0], np.uint64)
    arrays = [one if one is None else np.ascontiguousarray(one) for one in (x, y, w)]
    report = program.launch(
        "rig", *arrays, z, *sides, numbers, which, blocks=1, raise_on_error=False, **options
    )
    assert faults or not report.findings, "\n".join(map(str, report.findings))
    return SimpleNamespace(z=z, report=report, kinds=[one.kind for one in report.findings])


def small_integers(ctype, *shape, seed=0):
    """Every type holds these exactly, and so does every sum of their products."""
    return np.random.default_rng([seed, *shape]).integers(-7, 8, shape).astype(NUMPY[ctype])


def stored(ctype, matrix):
    """As GM holds it: two 4-bit elements share a byte, with the first in the low bits."""
    if ctype != "int4b_t":
        return matrix
    nibbles = matrix.view(np.uint8) & 15
    return nibbles[:, 0::2] | nibbles[:, 1::2] << 4


def sum_type(ctype):
    return np.int32 if ctype.startswith("int") else np.float32


def product(x, y):
    """x times the transpose of y."""
    return x.astype(np.float64) @ y.astype(np.float64).T
