"""ascsim.Session: one device for several launches."""

import ctypes
import json
import threading

import ascsim
import numpy as np
import pytest
from ascsim._launch.compiled import Compiled
from ascsim._toolchain.product import Use

SOURCE = """\
#include "kernel_operator.h"
using namespace AscendC;
constexpr int kTile = 8192;

__global__ __vector__ void copy(__gm__ float* from, __gm__ float* to, int count) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> queue;
  pipe.InitBuffer(queue, 2, kTile * sizeof(float));
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer(from);
  out.SetGlobalBuffer(to);
  for (int start = GetBlockIdx() * kTile; start < count; start += GetBlockNum() * kTile) {
    const int length = count - start < kTile ? count - start : kTile;
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopy(tile, in[start], length);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    DataCopy(out[start], tile, length);
    queue.FreeTensor(tile);
  }
}

extern "C" void copy_from_host(void* from, void* to, int count) {
  copy<<<48, nullptr, nullptr>>>(from, to, count);
}

// As a PyTorch binding launches. It returns whether the launch threw.
extern "C" bool throws(void* from, void* to, int count) {
  try {
    copy<<<1, nullptr, ascsim::abi::torch_stream()>>>(from, to, count);
    return false;
  } catch (...) {
    return true;
  }
}
"""
N = 1 << 19


@pytest.fixture(scope="module")
def program(compile_text):
    return compile_text(SOURCE)


@pytest.fixture(scope="module")
def library(program):
    library = Compiled(program._compiled.source, program.chip, use=Use.HOST_CODE).library
    for function in (library.copy_from_host, library.throws):
        function.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int]
    library.throws.restype = ctypes.c_bool
    return library


def copy(program, source, target, **keywords):
    return program.launch("copy", source, target, len(source), blocks=48, **keywords)


def arrays(count):
    return [np.arange(N, dtype=np.float32) + at for at in range(count)]


def test_a_consumer_finds_the_producers_data_in_l2(program):
    x, y, z = arrays(3)
    alone = copy(program, y, z)
    with ascsim.Session() as session:
        first, second = copy(program, x, y), copy(program, y, z)
    np.testing.assert_array_equal(z, x)
    assert first.task_us == alone.task_us
    assert (first.traffic.hbm_read_bytes, second.traffic.hbm_read_bytes) == (x.nbytes, 0)
    assert second.task_us < first.task_us
    assert [report.task_us for report in session.reports] == [first.task_us, second.task_us]
    assert session.report.task_us == pytest.approx(first.task_us + second.task_us)
    assert copy(program, y, z).task_us == alone.task_us


def test_a_library_takes_the_same_time_as_python_and_reaches_the_trace(program, library, tmp_path):
    x, y, z = arrays(3)
    held = {"deep": ((z,),)}  # Nothing else refers to it while the library runs.
    with ascsim.Session() as from_python:
        copy(program, x, y)
        copy(program, y, z)
    address, z[:] = z.ctypes.data, 0
    del z
    with ascsim.Session() as mixed:
        copy(program, x, y)
        with ascsim.trace(tmp_path / "trace.json"):
            library.copy_from_host(y.ctypes.data, address, N)
        library.copy_from_host(x.ctypes.data, y.ctypes.data, 8)
    np.testing.assert_array_equal(held["deep"][0][0], x)
    assert [r.cycles for r in mixed.reports[:2]] == [r.cycles for r in from_python.reports]
    assert "DataCopy" in json.dumps(json.loads((tmp_path / "trace.json").read_text()))


def test_parts_of_an_array_share_its_place_but_keep_their_own_bounds(program):
    x, y, z = arrays(3)
    middle = N // 2 + 8
    with ascsim.Session() as session:
        copy(program, x, y)
        assert copy(program, y[middle:], y[: N - middle]).traffic.hbm_read_bytes <= 1024
        assert copy(program, y[:middle], z).traffic.hbm_read_bytes <= 1024
        with pytest.raises(ascsim.KernelError, match="argument 'to', which has 4096 bytes"):
            copy(program, x[:2048], z[:1024])
    assert [len(report.errors) for report in session.reports] == [0, 0, 0, 1]


def test_a_new_array_at_an_old_address_is_not_in_l2(program):
    target = np.zeros(N, np.float32)
    with ascsim.Session():
        reports = [copy(program, np.ones(N, np.float32), target) for _ in range(4)]
    assert [report.traffic.hbm_read_bytes for report in reports] == [4 * N] * 4


def test_everything_takes_the_sessions_chip_and_options_unless_given_others(program, scale_add):
    x, y = arrays(2)
    with ascsim.Session("910B4", timing=False) as session:
        ascsim.ops.softmax(np.ones((4, 64), np.float32))
        assert scale_add(x, x).tiling.blocks == session.chip.core_count == 40
        assert copy(program, x, y, timing=True).task_us > 0
        assert copy(program, x, y, chip="910B1").task_us > 0  # on a device of its own
        other = threading.Thread(target=copy, args=(program, x, y))
        other.start()
        other.join()
        table = ascsim.sweep(lambda at: copy(program, x, y), {"at": [0, 1]}, workers=1)
    assert table.task_us[0] == table.task_us[1]
    assert [report.chip for report in session.reports] == ["910B4"] * 3
    with ascsim.Session("950"), pytest.raises(ValueError, match="compiled for dav-2201"):
        copy(program, x, y)


def test_a_librarys_fault_raises_when_the_block_ends(library):
    x, small = np.ones(1024, np.float32), np.zeros(128, np.float32)
    with pytest.raises(ascsim.KernelError, match="argument 2, which has 512"), ascsim.Session():
        library.copy_from_host(x.ctypes.data, small.ctypes.data, 1024)
    with ascsim.Session(raise_on_error=False) as session:
        assert not library.throws(x.ctypes.data, small.ctypes.data, 1024)
    assert session.report.errors[0].kind == "out-of-bounds"


def test_a_fault_on_pytorchs_stream_throws_at_once_and_only_once(library):
    x, small = np.ones(1024, np.float32), np.zeros(128, np.float32)
    with ascsim.Session() as session:
        assert library.throws(x.ctypes.data, small.ctypes.data, 1024)
        assert not library.throws(x.ctypes.data, small.ctypes.data, 128)
    assert small.all()
    assert [len(report.errors) for report in session.reports] == [1, 0]


def test_a_session_serves_one_block():
    session = ascsim.Session()
    with pytest.raises(ValueError, match="has not begun"):
        _ = session.report
    with session:
        pass
    assert (session.reports, session.report.launches) == ([], 0)
    with pytest.raises(ValueError, match="one `with` block"), session:
        pass
    with pytest.raises(TypeError, match="unexpected keyword argument 'blocks'"):
        ascsim.Session(blocks=2)
