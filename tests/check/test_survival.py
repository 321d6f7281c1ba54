"""Whatever a kernel does, the host gets an exception, keeps the output, and can launch again."""

import ctypes
import os
import signal
import sys
import threading
from contextlib import contextmanager

import ascsim
import numpy as np
import pytest

SOURCE = r"""
#include <cstdlib>
#include "kernel_operator.h"
using namespace AscendC;

__attribute__((noinline)) int recurse(int depth) {
  volatile char frame[512] = {};  // deep
  return frame[0] + (depth < 0 ? 0 : recurse(depth + 1)) + frame[1];  // deep
}
__attribute__((noinline)) int large_frame(int at) {  // large
  volatile char frame[64 << 20];
  frame[at] = 1;  // large
  return frame[at];
}

extern "C" {
volatile int released = 0;
}

__global__ __aicore__ void misbehave(GM_ADDR out, int how) {
  GlobalTensor<int32_t> y;
  y.SetGlobalBuffer((__gm__ int32_t*)out);
  y.SetValue(16 * GetBlockIdx(), 7);
  volatile int zero = 0;
  volatile uintptr_t nowhere = 0x7000dead0000;
  if (how == 1) zero = *(int*)nowhere;  // read
  if (how == 2) *(int*)nowhere = 1;  // write
  if (how == 3) *(int*)(uintptr_t)zero = 1;  // null
  if (how == 4) zero = recurse(0);
  if (how == 5) zero = large_frame(zero);
  if (how == 6) __builtin_trap();  // trap
  if (how == 7) Trap();  // Trap
  if (how == 8) abort();  // abort
  if (how == 9) throw 1;
  if (how == 10) while (zero == 0) {}  // spin
  if (how == 11) while (zero == 0) PipeBarrier<PIPE_V>();  // busy
  if (how == 12) WaitFlag<HardEvent::V_S>(0);  // hang
  if (how == 13) exit(0);  // exit
  if (how == 14) std::quick_exit(0);  // quick
  if (how == 15) _Exit(0);  // Exit
  if (how == 16) while (((volatile __gm__ int32_t*)out)[2] == 0) {}
  if (how == 17) for (volatile int turn = 0; !released; turn = turn + 1) {}
  y.SetValue(16 * GetBlockIdx() + 1, 8);
}

__global__ __aicore__ void stray(__gm__ int32_t* out, int at, int bytes) {
  if (bytes == 0) out[at] = 1;
  memset(out + at, 1, bytes);
}

__global__ __aicore__ void overrun_stack(int count) {
  TPipe pipe;
  volatile int shape[4];
  for (int i = 0; i < count; ++i) shape[i] = 7;
}
"""
SPIN, BUSY, WAITS_FOR_GM, WAITS_IN_OWN_CODE = 10, 11, 16, 17
FAULTS = [
    (1, "read", "crash out-of-bounds"),
    (2, "write", "crash out-of-bounds"),
    (3, "null", "crash out-of-bounds"),
    (4, "deep", "crash"),
    (5, "large", "crash"),
    (6, "trap", "crash"),
    (7, "Trap", "assertion"),
    (8, "abort", "crash"),
    (9, "", "crash out-of-bounds"),  # it writes the heap, which may lie near the array
    (SPIN, "spin", "timeout"),
    (BUSY, "busy", "timeout"),
    (12, "hang", "deadlock"),
    (13, "exit", "crash"),
    (14, "quick", "crash"),
    (15, "Exit", "crash"),
]


@pytest.fixture(scope="module")
def program(compile_text):
    return compile_text(SOURCE)


def assert_launch_works(program):
    output = np.zeros((4, 16), np.int32)
    assert program.launch("misbehave", output, 0, blocks=4).findings == []
    assert (output[:, :2] == [7, 8]).all()


@pytest.mark.parametrize(("how", "mark", "kinds"), FAULTS)
@pytest.mark.parametrize("full", [True, False], ids=["full", "values-only"])
def test_a_fault_is_an_exception(program, how, mark, kinds, full):
    output = np.zeros(16, np.int32)
    timeout_s = 0.1 if kinds == "timeout" else None
    with pytest.raises(ascsim.KernelError) as raised:
        program.launch("misbehave", output, how, timing=full, checks=full, timeout_s=timeout_s)
    (finding,) = raised.value.report.findings
    assert finding.kind in kinds.split()
    assert finding.file == str(program.path)
    if mark not in ("", "deep", "large"):
        assert SOURCE.splitlines()[finding.line - 1].endswith(f"// {mark}"), finding
    assert ("stack" in finding.message) >= (mark in ("deep", "large")), finding
    assert list(output[:2]) == [7, 0]
    assert_launch_works(program)


@contextmanager
def signal_once_running(output, number, handler):
    ended = threading.Event()

    def send():
        while not ended.wait(0.01):
            if output[0] == 7:
                return os.kill(os.getpid(), number)
        return None

    previous = signal.signal(number, handler)
    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
        signal.signal(number, previous)


def give_up(number, frame):
    raise TimeoutError


@pytest.mark.parametrize("how", [SPIN, BUSY])
@pytest.mark.parametrize(
    ("number", "handler", "error"),
    [
        (signal.SIGINT, signal.default_int_handler, KeyboardInterrupt),
        (signal.SIGALRM, give_up, TimeoutError),
        (signal.SIGTERM, lambda *_: sys.exit(3), SystemExit),
    ],
)
def test_a_signal_handler_that_raises_stops_a_kernel(program, how, number, handler, error):
    output = np.zeros(16, np.int32)
    with signal_once_running(output, number, handler), pytest.raises(error) as raised:
        program.launch("misbehave", output, how, timeout_s=60)
    assert raised.value.__context__ is None
    assert_launch_works(program)


@pytest.mark.parametrize("how", [WAITS_FOR_GM, WAITS_IN_OWN_CODE])
@pytest.mark.parametrize("timing", [True, False])
def test_a_kernel_goes_on_after_a_signal_handler_that_returns(program, how, timing):
    output = np.zeros(16, np.int32)
    released = ctypes.c_int.in_dll(program._compiled.library, "released")
    released.value = 0

    def release(number, frame):
        with pytest.raises(ValueError, match="signal handler cannot launch"):
            assert_launch_works(program)
        output[2] = released.value = 1

    with signal_once_running(output, signal.SIGINT, release):
        report = program.launch("misbehave", output, how, timing=timing, timeout_s=60)
        assert signal.getsignal(signal.SIGINT) is release
    assert (report.findings, output[1]) == ([], 8)


def test_a_handled_signal_leaves_the_timeout_in_force(program):
    output, seen = np.zeros(16, np.int32), []
    with signal_once_running(output, signal.SIGUSR1, lambda *_: seen.append(1)):
        report = program.launch("misbehave", output, SPIN, timeout_s=1, raise_on_error=False)
    assert (seen, [finding.kind for finding in report.findings]) == ([1], ["timeout"])


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize(("at", "size"), [(16, 0), (1024, 0), (1024, 64), (8, 64)])
def test_a_stray_store_does_not_reach_the_hosts_memory(program, checks, at, size):
    memory = np.zeros(4096, np.int32)
    with pytest.raises(ascsim.KernelError, match="out-of-bounds"):
        program.launch("stray", memory[:16], at, size, checks=checks)
    memory.flags.writeable = False
    with pytest.raises(ascsim.KernelError, match="read-only"):
        program.launch("stray", memory, at, size, checks=checks)
    assert not memory.any()


HOSTS = {
    "stack": """
for count in range(4, 40):
    program.launch("overrun_stack", count, raise_on_error=False)""",
    "exit": """
def forever():
    while True:
        program.launch("misbehave", output, 0)
threading.Thread(target=forever, daemon=True).start()
time.sleep(0.1)""",
    "fork": f"""
keywords = dict(timeout_s=0.5, raise_on_error=False)
threading.Thread(target=program.launch, args=("misbehave", output, {BUSY}), kwargs=keywords).start()
while output[0] == 0:
    time.sleep(0.01)
if (child := os.fork()) == 0:
    signal.alarm(20)
    os._exit(len(program.launch("misbehave", output, 0).findings))
assert os.waitpid(child, 0)[1] == 0""",
}


@pytest.mark.parametrize("script", HOSTS.values(), ids=HOSTS)
def test_the_process_ends_well(program, run_command, script):
    start = f"""import os, signal, threading, time, ascsim, numpy
program, output = ascsim.compile({str(program.path)!r}), numpy.zeros(16, "i4")"""
    done = run_command(sys.executable, "-c", start + script)
    assert done.returncode == 0, done.stderr


def test_launches_between_faults_give_equal_reports(program):
    output = np.zeros((48, 16), np.int32)
    first = {}
    for launch in range(300):
        blocks = 1 + launch * 7 % 48
        report = program.launch("misbehave", output, 0, blocks=blocks)
        assert first.setdefault(blocks, report) == report
        if launch % 10 == 0:
            with pytest.raises(ascsim.KernelError):
                program.launch("misbehave", output, (4, 7, 12)[launch % 3], blocks=blocks)


def test_sizes_past_the_limits_are_refused(program):
    output = np.zeros(16, np.int32)
    with pytest.raises(ValueError, match="65535"):
        program.launch("misbehave", output, 0, blocks=10**9)
    with pytest.raises(ValueError, match="GiB"):
        program.launch("misbehave", ascsim.workspace(2**50), 0)
    with pytest.raises(ValueError, match=r"core\.count"):
        program.chip.replace({"core.count": 10**9})
    assert_launch_works(program)
