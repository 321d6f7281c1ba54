"""Whatever a kernel does, the host gets an exception, keeps the output, and can launch again."""

import os
import signal
import sys
import threading

import ascsim
import numpy as np
import pytest

SOURCE = r"""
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
SPIN, BUSY = 10, 11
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


@pytest.mark.parametrize("how", [SPIN, BUSY])
def test_ctrl_c_stops_a_kernel(program, how):
    output = np.zeros(16, np.int32)
    ended = threading.Event()

    def interrupt_once_running():
        while not ended.wait(0.01):
            if output[0] == 7:
                return os.kill(os.getpid(), signal.SIGINT)
        return None

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt_once_running)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            program.launch("misbehave", output, how, timeout_s=60)
    finally:
        ended.set()
        thread.join()
        signal.signal(signal.SIGINT, previous)
    assert_launch_works(program)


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
