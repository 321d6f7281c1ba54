"""Runs one-line snippets of Ascend C on four tensors. A module's snippets share one compilation."""

from types import SimpleNamespace

import ml_dtypes
import numpy as np

BYTES = 16384
A2, A5 = "910B1", "950PR_9589"
CHIPS = [A2, A5]

NUMPY = {
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
    "double": np.float64,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
} | {f"{u}int{n}_t": np.dtype(f"{u}int{n}").type for u in ("", "u") for n in (8, 16, 32, 64)}

# A to D come from `home` in GM and go back there; G is never written. p holds the test's numbers.
FRAME = """
#include "kernel_operator.h"
using namespace AscendC;
#define A(T) buffers[0].Get<T>()
#define B(T) buffers[1].Get<T>()
#define C(T) buffers[2].Get<T>()
#define D(T) buffers[3].Get<T>()
#define G(T) buffers[4].Get<T>()
SNIPPETS
__global__ __vector__ void rig(GM_ADDR memory, __gm__ int64_t* p, int which) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffers[5];
  for (auto& buffer : buffers) pipe.InitBuffer(buffer, BYTES);
  GlobalTensor<uint8_t> gm;
  gm.SetGlobalBuffer(memory);
  for (int i = 0; i < 4; ++i) DataCopy(buffers[i].Get<uint8_t>(), gm[i * BYTES], BYTES);
  PipeBarrier<PIPE_ALL>();
  snippets[which](pipe, buffers, p, memory);
  PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < 4; ++i) DataCopy(gm[i * BYTES], buffers[i].Get<uint8_t>(), BYTES);
}
"""


class Snippets:
    """Calling it at import time registers a snippet, which the `run` fixture then takes."""

    def __init__(self, prelude=""):
        self.prelude = prelude
        self.texts = []

    def __call__(self, text):
        self.texts.append(text)
        return text

    def line_of(self, text):
        lines = enumerate(self.source().splitlines(), 1)
        return next(number for number, line in lines if f"{{ {text}; }}" in line)

    def source(self):
        signature = "(TPipe& pipe, TBuf<>* buffers, __gm__ int64_t* p, GM_ADDR home)"
        functions = "".join(f"  []{signature} {{ {text}; }},\n" for text in self.texts)
        table = f"{self.prelude}\nstatic void (*const snippets[]){signature} = {{\n{functions}}};"
        return FRAME.replace("SNIPPETS", table).replace("BYTES", str(BYTES))


def launch(program, which, p=(), faults=False, checks=True, **tensors):
    """Gives a to d as raw bytes, p, the report and its findings' kinds."""
    memory = np.zeros((4, BYTES), np.uint8)
    for name, values in tensors.items():
        data = np.ascontiguousarray(values).ravel().view(np.uint8)
        memory["abcd".index(name), : len(data)] = data
    numbers = np.zeros(16, np.int64)
    numbers[: len(p)] = np.array([int(x) % 2**64 for x in p], np.uint64).view(np.int64)
    keywords = {"checks": checks, "ignore": ["mode-left-on"], "raise_on_error": False}
    report = program.launch("rig", memory, numbers, which, blocks=1, **keywords)
    assert faults or not report.findings, "\n".join(map(str, report.findings))
    kinds = [finding.kind for finding in report.findings]
    return SimpleNamespace(
        **dict(zip("abcd", memory, strict=True)), p=numbers, report=report, kinds=kinds
    )


def size_of(ctype):
    return np.dtype(NUMPY[ctype]).itemsize


def sample(ctype, count, seed=0):
    """Seeded values of moderate size, about half of them negative where the type allows."""
    dtype, random = NUMPY[ctype], np.random.default_rng(seed)
    if np.issubdtype(dtype, np.integer):
        return random.integers(max(np.iinfo(dtype).min, -100), 100, count).astype(dtype)
    return (4 * random.standard_normal(count)).astype(dtype)


def assert_starts_with(raw, expected):
    """Bit for bit, and the bytes after it are still zero."""
    expected = np.ascontiguousarray(expected).ravel()
    bits = f"u{expected.itemsize}"
    np.testing.assert_array_equal(raw[: expected.nbytes].view(bits), expected.view(bits))
    assert not raw[expected.nbytes :].any()


def lane_places(lanes, per_block, block_stride, repeat_stride, repeats):
    """The element index of each lane of each repeat."""
    lane, repeat = np.arange(lanes), np.arange(repeats)[:, None]
    return (
        per_block * (repeat * repeat_stride + lane // per_block * block_stride) + lane % per_block
    )


def mask_words(active):
    """The low and the high word of a mask."""
    bits = sum(1 << int(lane) for lane in np.flatnonzero(active))
    return bits % 2**64, bits >> 64
