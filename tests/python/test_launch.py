"""Launches, their keywords and their reports."""

import gc
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascsim
import numpy as np
import pytest

COUNT = 4096


def add(program, kernel="add", dtype=np.float32, blocks=8, **keywords):
    x, y = np.random.default_rng(0).standard_normal((2, COUNT)).astype(dtype)
    z = np.zeros_like(x)
    report = program.launch(kernel, x, y, z, COUNT, blocks=blocks, **keywords)
    np.testing.assert_array_equal(z, x + y)
    return report


def line_of(source, words):
    return next(n for n, line in enumerate(source.read_text().splitlines(), 1) if words in line)


def test_a_report_holds_the_times_and_the_traffic(program):
    report = add(program)
    assert (report.kernel, report.chip, report.blocks, report.findings) == ("add", "910B1", 8, [])
    assert 0 < report.cycles / program.chip.clock_mhz < report.task_us
    assert list(report.pipe_us) == ["scalar", "vector", "mte2", "mte3"]
    assert all(0 < busy < report.task_us for busy in report.pipe_us.values())
    assert (report.traffic.read_bytes, report.traffic.written_bytes) == (8 * COUNT, 4 * COUNT)
    assert "910B1" in str(report)
    assert pickle.loads(pickle.dumps(report)) == report


def test_timing_and_checks_change_no_value(program):
    assert add(program, timing=False, checks=False).task_us is None
    assert add(program, checks=False).cycles == add(program).cycles


def test_a_warm_launch_hits_l2_and_applies_its_values_once(program):
    x = np.ones(COUNT, np.float32)
    report = program.launch("add", x, x, x, COUNT, l2="warm")
    assert (x == 2).all()
    assert report.traffic.l2_hit_bytes == report.traffic.read_bytes
    assert add(program).traffic.l2_hit_bytes == 0


def test_a_template_kernel_is_launched_by_name(program):
    assert add(program, "add_as<half>", np.float16).traffic.written_bytes == 2 * COUNT


def test_a_kernel_made_by_a_macro_is_found_and_hides_the_c_librarys_function(program):
    out = np.zeros(1, np.int32)
    program.launch("symlink", out)
    assert out[0] == 256


def test_a_kernel_may_share_its_name_with_host_functions(program):
    out = np.zeros(1, np.int32)
    program.launch("exp", out, 7)
    assert out[0] == 7


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"kernel": "ad"}, ValueError, "no kernel 'ad'; it has: add_as, add, "),
        ({"kernel": "add_as"}, ValueError, "is a template"),
        ({"blocks": 0}, ValueError, "blocks"),
        ({"blocks": 65536}, ValueError, "blocks"),
        ({"blocks": 2.0}, TypeError, "blocks"),
        ({"l2": "hot"}, ValueError, "'cold' or 'warm'"),
        ({"timeout_s": 0}, ValueError, "timeout_s"),
        ({"tiling_key": -1}, ValueError, "tiling_key"),
        ({"chip": "950"}, ValueError, "compiled for dav-2201"),
        ({"ignore": ["races"]}, ValueError, "'races' is not a kind"),
    ],
)
def test_a_bad_keyword_is_refused(program, keywords, error, words):
    with pytest.raises(error, match=words):
        add(program, **keywords)


def test_an_error_raises_with_its_report(program, kernels):
    short, whole = np.zeros(8, np.float32), np.zeros(COUNT, np.float32)
    with pytest.raises(ascsim.KernelError) as raised:
        program.launch("add", short, whole, whole, COUNT)
    report = pickle.loads(pickle.dumps(raised.value)).report
    (finding,) = report.errors
    assert (finding.kind, finding.severity) == ("out-of-bounds", "error")
    assert str(raised.value).startswith(f"{kernels}:{line_of(kernels, 'reads x')}: error: ")
    assert "argument 'x'" in finding.message
    assert program.launch("add", short, whole, whole, COUNT, raise_on_error=False) == report


def test_an_error_also_shows_the_warning_that_causes_it(compile_text):
    program = compile_text("""
        __global__ __vector__ void tail(__gm__ float* data) {
          AscendC::GlobalTensor<float> gm;
          gm.SetGlobalBuffer(data);
          AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 16);
          DataCopy(tile, gm, 13);
          AscendC::PipeBarrier<PIPE_ALL>();
          DataCopy(gm, tile, 16);
        }""")
    with pytest.raises(ascsim.KernelError, match=r"(?s)\[uninitialized\].*\[copy-rounds-down\]"):
        program.launch("tail", np.zeros(16, np.float32))


def test_a_number_in_place_of_a_list_is_named(program, tmp_path):
    x = np.zeros(16, np.float32)
    with pytest.raises(TypeError, match="kinds of finding are given by name"):
        program.launch("short_copy", x, ignore=3)
    with pytest.raises(TypeError, match="cores must be a list"):
        program.launch("short_copy", x).plot_timeline(cores=0)
    with pytest.raises(TypeError, match="cores must be a list"), ascsim.trace(tmp_path / "t", 0):
        pass


def test_a_raw_pointers_overrun_is_found_at_its_line(program, kernels):
    with pytest.raises(ascsim.KernelError) as raised:
        program.launch("store", np.zeros(8, np.uint16)[:4], 4)
    assert raised.value.report.findings[0].line == line_of(kernels, "out[index] =")


def test_a_kind_of_finding_can_be_ignored_or_made_fatal(program):
    x, kind = np.zeros(16, np.float32), "copy-rounds-down"
    assert [(f.kind, f.severity) for f in program.launch("short_copy", x).findings] == [
        (kind, "warning")
    ]
    assert program.launch("short_copy", x, ignore=kind).findings == []
    with pytest.raises(ascsim.KernelError, match=kind):
        program.launch("short_copy", x, fatal=[kind])


def test_printed_text_and_dumps_are_in_the_report(program, kernels, capfd):
    x = np.arange(8, dtype=np.float32)
    report = program.launch("talk", x, blocks=2)
    assert [line for line in report.stdout.splitlines() if line.startswith("block ")][:2] == [
        "block 0",
        "block 1",
    ]
    assert capfd.readouterr().out == ""
    line = line_of(kernels, "dumps x")
    assert [(d.block, d.tag, d.line) for d in report.dumps] == [(0, 5, line), (1, 5, line)]
    np.testing.assert_array_equal(report.dumps[0].array, x, strict=True)


def test_an_endless_kernel_times_out(program):
    with pytest.raises(ascsim.KernelError, match=r"\[timeout\]"):
        program.launch("spin", timeout_s=0.05)
    add(program)


def test_ctrl_c_from_another_thread_interrupts_a_launch(program):
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        program.launch("spin", timeout_s=60, raise_on_error=False)
    timer.join()
    add(program)


def test_threads_may_launch_at_once(program):
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda _: add(program), range(16)))
    assert reports == [add(program)] * 16


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_a_thousand_launches_on_changing_chips_are_alike_and_leave_memory_flat(program, kernels):
    on_950 = ascsim.compile(kernels, chip="950")
    short = np.zeros(8, np.float32)
    rounds = [
        lambda: add(program),
        lambda: add(program, chip="A3", blocks=16),
        lambda: add(on_950),
        lambda: add(program, chip=program.chip.replace({"core.count": 3})),
        lambda: program.launch("add", short, short, short, COUNT, raise_on_error=False),
    ]
    first = [launch() for launch in rounds]
    assert len({report.task_us for report in first}) == len(rounds)
    for count in range(200):
        if count == 20:
            settled = resident_bytes()
        assert [launch() for launch in rounds] == first
    assert resident_bytes() - settled < 1 << 20
