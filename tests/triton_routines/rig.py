"""Calls a routine by the vendor's name on an image of UB, between the compiler's flags."""

import math
from dataclasses import dataclass, field

import ml_dtypes
import numpy as np
from ascsim._triton.routines import find_routine

TYPES = {
    "bool": np.bool_,
    "half": np.float16,
    "float": np.float32,
    "bfloat16_t": ml_dtypes.bfloat16,
    **{f"{u}int{n}_t": np.dtype(f"{u}int{n}").type for u in ("", "u") for n in (8, 16, 32, 64)},
}
NAMES = {np.dtype(dtype): name for name, dtype in TYPES.items()}
WORDS_OF_ARGUMENT = 10
IMAGE_BYTES = 188 * 1024


def bits_of(type):
    return 1 if type == "bool" else 8 * np.dtype(TYPES[type]).itemsize


def block_of(type):
    return 256 // bits_of(type)


def padded(count, part):
    return -(-count // part) * part


@dataclass(eq=False)
class View:
    type: str
    in_gm: bool
    address: int
    end: int
    offset: int
    shape: tuple
    strides: tuple

    def indices(self):
        """Of the elements, from the start of the memory."""
        first = self.address * 8 // bits_of(self.type) + self.offset
        return first + np.tensordot(np.array(self.strides, int), np.indices(self.shape), 1)

    def read(self, memory):
        if self.type == "bool":
            return np.unpackbits(memory, bitorder="little")[self.indices()].astype(bool)
        return memory.view(TYPES[self.type])[self.indices()]

    def write(self, memory, values):
        if self.type == "bool":
            bits = np.unpackbits(memory, bitorder="little")
            bits[self.indices()] = values
            memory[:] = np.packbits(bits, bitorder="little")
        else:
            memory.view(TYPES[self.type])[self.indices()] = values


@dataclass
class Call:
    """`slow` says whether the scalar unit must touch about every element. None is for either."""

    name: str
    slow: bool | None = None
    tolerance: float = 0
    arguments: list = field(default_factory=list)
    inputs: list = field(default_factory=list)
    expected: list = field(default_factory=list)
    spoilt: list = field(default_factory=list)
    used: list = field(default_factory=lambda: [32, 32])  # bytes of UB and of GM

    def place(self, type, shape, layout="aligned", room=None, in_gm=False):
        """A layout is aligned, packed, shifted, strided, blocks, or an offset with strides.

        `room` is the shape that the compiler would pad the buffer to.
        """
        block, room = block_of(type), room or shape
        if isinstance(layout, str):
            offset = 3 if layout == "shifted" else 0
            step = {"strided": 2, "blocks": block}.get(layout, 1)
            pitch = room[-1] if layout == "packed" else padded(offset + room[-1] * step, block)
            outer = [pitch * math.prod(room[i + 1 : -1]) for i in range(len(shape) - 1)]
            strides = (*outer, step)
        else:
            offset, strides = layout
        span = offset + 1 + sum((n - 1) * s for n, s in zip(room, strides, strict=True))
        address = self.used[in_gm]
        end = address + padded(span, block) * bits_of(type) // 8 * all(room)
        self.used[in_gm] = end + 32
        self.arguments.append(View(type, in_gm, address, end, offset, tuple(shape), strides))
        return self.arguments[-1]

    def source(self, values, layout="aligned", spoilt=False, **keywords):
        if np.ndim(values) == 0:
            return self.scalar(values)
        view = self.place(NAMES[values.dtype], values.shape, layout, **keywords)
        self.inputs.append((view, values))
        self.spoilt += [view] * spoilt
        return self

    def result(self, values, layout="aligned", spills=False, **keywords):
        """With `spills`, the rest of its buffer may change too."""
        view = self.place(NAMES[values.dtype], values.shape, layout, **keywords)
        self.expected.append((view, values))
        self.spoilt += [view] * (spills or view.type == "bool")
        return self

    def scratch(self, type, count):
        self.spoilt.append(self.place(type, (count,)))
        return self

    def scalar(self, *values):
        self.arguments += [np.int64(one) if isinstance(one, int) else one for one in values]
        return self

    def statement(self):
        words = []
        for i, one in enumerate(self.arguments):
            at = i * WORDS_OF_ARGUMENT
            if isinstance(one, View):
                words.append(f"view<{'Gm' if one.in_gm else 'Ub'}>(gm, a + {at})")
            else:
                words.append(f"scalar<{NAMES[one.dtype]}>(a + {at})")
        return f"{find_routine(self.name).function}({', '.join(words)});"

    def table(self):
        rows = np.zeros((8, WORDS_OF_ARGUMENT), np.int64)
        for row, one in zip(rows, self.arguments, strict=False):
            if isinstance(one, View):
                rank = len(one.shape)
                row[: 3 + 2 * rank] = one.address, one.offset, rank, *one.shape, *one.strides
            else:
                row.view(one.dtype)[0] = one
        return rows


KERNEL = """
using namespace AscendC;
using ascsim::triton::Gm;
using ascsim::triton::Ub;

template <class T> T scalar(const int64_t* a) { return *reinterpret_cast<const T*>(a); }

template <class View> __attribute__((noinline)) View view(GM_ADDR gm, const int64_t* a) {
  View made = [&] {
    if constexpr (std::is_same_v<View, Gm>) return Gm(gm + a[0], a[1]); else return Ub(a[0], a[1]);
  }();
  made.rank = a[2];
  for (int i = 0; i < a[2]; ++i) made.axes[i] = {a[3 + i], a[3 + a[2] + i]};
  return made;
}

void hand_over(int from, int to) {
  if (from == to) return;
  set_flag(pipe_t(from), pipe_t(to), EVENT_ID0);
  wait_flag(pipe_t(from), pipe_t(to), EVENT_ID0);
}

struct Arguments { int64_t words[80]; };

// UB holds only `written` bytes at first. `pipe` is the one that the compiler takes the call for.
__global__ __aicore__ void run(GM_ADDR image, int bytes, int written, GM_ADDR gm, int pipe,
                               int number, Arguments arguments) {
  InitSocState();
  const int64_t* a = arguments.words;
  LocalTensor<uint8_t> ub(TPosition::VECOUT, 0, bytes);
  GlobalTensor<uint8_t> outside;
  outside.SetGlobalBuffer(image);
  DataCopy(ub, outside, written);
  PipeBarrier<PIPE_MTE2>();
  hand_over(PIPE_MTE2, pipe);
  switch (number) {
CASES
  }
  hand_over(pipe, PIPE_MTE3);
  PipeBarrier<PIPE_MTE3>();
  DataCopy(outside, ub, written);
}
"""
PIPES = {"load": 4, "store": 5}


class Rig:
    def __init__(self, compile_text, calls, chip="910B1"):
        self.statements = sorted({call.statement() for call in calls})
        headers = {"kernel_operator.h"} | {find_routine(call.name).header for call in calls}
        cases = [f"    case {i}: {one} break;" for i, one in enumerate(self.statements)]
        includes = "".join(f'#include "{header}"\n' for header in sorted(headers))
        self.text = includes + KERNEL.replace("CASES", "\n".join(cases))
        self.program = compile_text(self.text, chip, auto_sync=False)

    def run(self, call, written=None, **keywords):
        """The report, and both memories before and after."""
        rng = np.random.default_rng(0)
        memories = [rng.integers(0, 60, size, np.uint8) for size in call.used]
        assert len(memories[0]) <= IMAGE_BYTES
        for view, values in call.inputs:
            view.write(memories[view.in_gm], values)
        before = [memory.copy() for memory in memories]
        ub, gm = memories
        pipe = PIPES.get(call.name.partition("_")[0], 1)
        number = self.statements.index(call.statement())
        arguments = self.program.struct("Arguments")(words=call.table().ravel())
        report = self.program.launch(
            "run", ub, len(ub), written or len(ub), gm, pipe, number, arguments, **keywords
        )
        return report, before, memories

    def check(self, call):
        report, before, after = self.run(call)
        assert not report.findings, str(report.findings[0])
        for view, values in call.expected:
            found = view.read(after[view.in_gm])
            if call.tolerance:
                np.testing.assert_allclose(
                    found.astype(float), values.astype(float), call.tolerance, call.tolerance
                )
            else:
                np.testing.assert_array_equal(found, values)
            view.write(before[view.in_gm], found)
        for view in call.spoilt:
            before[view.in_gm][view.address : view.end] = after[view.in_gm][view.address : view.end]
        for old, new in zip(before, after, strict=True):
            assert (old == new).all(), (
                f"bytes outside the result changed: {np.flatnonzero(old != new)}"
            )
        if call.slow is not None:
            elements = max(values.size for _, values in call.inputs + call.expected)
            rows = [row for row in report._profile.calls if row[2] in ("GetValue", "SetValue")]
            assert (sum(row[5] for row in rows) >= elements) == call.slow, "it took the other path"
