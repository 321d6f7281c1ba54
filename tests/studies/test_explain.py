"""A report's explanation, its per-line profile and its pictures."""

import pickle
import re

import ascsim
import numpy as np
import pytest
from ascsim._launch.session import DeviceCall

PIPES = ["scalar", "vector", "mte2", "mte3"]


def kinds(report):
    return [piece.kind for piece in report.advice()]


@pytest.fixture(scope="module")
def two_launches(program):
    with DeviceCall(program.chip, {}) as session:
        call = program._compiled.entry("scalar_loop")[0].call
        values = np.array([3000, 3000, 0], np.uint64)
        table = values.ctypes.data + 8 * np.arange(3, dtype=np.uint64)
        for name, blocks in (("first", 1), ("second", 4)):
            session.launch(name, program._compiled.source.target, call, table.ctypes.data, blocks)
        return session.finish()


@pytest.mark.parametrize("blocks", [1, 8, 64])
def test_the_profile_adds_up_to_the_report(bump, line_of, blocks):
    report = bump(tile=512, blocks=blocks)
    table = pickle.loads(pickle.dumps(report)).profile()
    assert table["critical_us"].sum() == pytest.approx(report.task_us)
    assert {pipe: table[f"{pipe}_us"].sum() for pipe in PIPES} == pytest.approx(report.pipe_us)
    load = table.set_index("line").loc[line_of("load")]
    assert (load["calls"], load["instructions"], load["bytes"]) == ("DataCopy", 128, 65536 * 4)
    assert load["mte2_us"] == pytest.approx(report.pipe_us["mte2"])
    assert table["stall_flag_us"][table["line"] == line_of("loaded")].item() > 0


def test_warm_l2_counts_only_the_timed_launch(bump):
    report = bump(l2="warm")
    assert report.profile()["l2_hit_bytes"].sum() == 65536 * 4
    assert "256.0 KiB of the 256.0 KiB read (100%)" in report.explain()


def test_the_limits_follow_from_the_chip(bump):
    chip = ascsim.Chip("A2").replace({"core.count": 4, "core.clock_mhz": 1000})
    chip = chip.replace({"mte3.bytes_per_cycle": 32, "l2.bandwidth_gb_s": 100})
    page = bump(chip=chip).explain()
    limits = {
        name: float(us) for us, name in re.findall(r"(\S+) us +\d+%  (\w+) +[\d.]+ .iB", page)
    }
    assert limits["mte3"] == pytest.approx(65536 * 4 / 32 / 4 / 1000, abs=0.005)
    assert limits["l2"] == pytest.approx(2 * 65536 * 4 / 100e3, abs=0.005)
    assert "64.0 KiB of 192.0 KiB" in page and re.search(r"2 x +16.0 KiB  in at", page)


def test_fewer_blocks_are_not_advised_where_they_would_be_slower(bump):
    many, few = (bump(count=48 * 4096, work=60, blocks=blocks) for blocks in (48, 24))
    assert many.task_us < few.task_us
    assert "many-blocks" not in kinds(many)


def test_a_cold_start_is_not_work_for_more_cores(bump):
    report = bump(count=4096, chip=ascsim.Chip("A2").replace({"launch.cold_ns": 20000}))
    assert report.bottleneck == "launch" and "idle-cores" not in kinds(report)


def test_a_full_hbm_gets_no_advice_about_the_cores(bump):
    chip = ascsim.Chip("A2").replace({"gm.bandwidth_gb_s": 10})
    report = bump(count=1 << 20, blocks=8, chip=chip)
    assert report.bottleneck == "hbm" and kinds(report) == []
    assert "move fewer bytes" in report.explain() and "None: no change" in report.explain()


def test_bank_conflicts_name_their_line(program, line_of):
    report = program.launch("strided", 16)
    assert f"most in Abs at kernels.asc:{line_of('strided')}" in report.explain()
    assert "Bank conflicts  none" in program.launch("strided", 1).explain()
    lost_us = report.cores[0].conflict_cycles / report.clock_mhz
    assert report.profile()["conflict_us"].sum() == pytest.approx(lost_us)


def test_the_critical_path_crosses_to_the_core_that_others_wait_for(program, line_of):
    report = program.launch("scalar_loop", 20000, 10, True, blocks=4)
    table = report.profile().set_index("line")
    loop_us = 20000 * program.chip["scalar.ub_write_cycles"] / report.clock_mhz
    assert table["critical_us"][line_of("element")] == pytest.approx(loop_us)
    assert {"imbalance", "element-loop"} <= set(kinds(report))
    even = program.launch("scalar_loop", 5008, 5008, True, blocks=4)
    (gain_us,) = (piece.gain_us for piece in report.advice() if piece.kind == "imbalance")
    assert gain_us == pytest.approx(report.task_us - even.task_us, rel=1 / 3)


def test_a_total_explains_each_of_its_launches(two_launches):
    assert two_launches.profile()["critical_us"].sum() == pytest.approx(two_launches.task_us)
    page = two_launches.explain()
    assert "first: 1 launch of 1 block" in page and "second: 1 launch of 4 blocks" in page
    (spans,) = (t.spans for t in two_launches._profile.timeline() if t[1:3] == (3, "scalar"))
    assert spans[0, 0] > 0.45 * two_launches.task_us


def test_without_a_profile_each_view_says_why(program, bump):
    assert bump(profile=False).task_us == bump().task_us
    assert "need the profile" in bump(profile=False).explain()
    stopped = program.launch("overrun", np.zeros(8, np.float32), raise_on_error=False)
    for report in (bump(timing=False), stopped):
        assert "was not timed" in report.explain() and "<table>" not in report._repr_html_()
        for view in (report.profile, report.plot_timeline, report.plot_roofline):
            with pytest.raises(ValueError, match=r"no profile|not timed"):
                view()


def test_the_notebook_summary_escapes_its_text(two_launches):
    object.__setattr__(copy := pickle.loads(pickle.dumps(two_launches)), "_summary", "add<half>")
    assert "add&lt;half&gt;" in copy._repr_html_() and "Critical path" in copy._repr_html_()
    assert repr(copy.explain()) == str(copy.explain())


def test_the_timeline_draws_the_busy_time_and_says_when_it_is_coarse(bump):
    short, long = bump(blocks=2), bump(count=1 << 20, tile=64, buffers=1)
    ax = short.plot_timeline([1])
    widths = [sum(np.ptp(path.vertices[:, 0]) for path in c.get_paths()) for c in ax.collections]
    busy = [short.cores[1].busy_cycles[pipe] for pipe in ("scalar", "mte2", "vector", "mte3")]
    assert widths == pytest.approx(np.array(busy) / short.clock_mhz, rel=1e-3)
    assert ax.get_xlabel() == "time (µs)"
    assert "too long to keep exactly" in long.plot_timeline().get_xlabel()
    assert len(pickle.dumps(long)) < 150_000
    with pytest.raises(ValueError, match="a core"):
        short.plot_timeline([2])


def test_the_roofline_puts_compute_on_the_roof(bump):
    report = bump(count=48 * 4096, work=2000, blocks=48)
    *_, point = ascsim.plot_roofline({"heavy": report}).lines
    assert 0.85 * 48 * 1.85 < point.get_ydata()[0] < 48 * 1.85


def test_the_explanation_and_the_page_count_overlapping_tensors_once(compile_text, tmp_path):
    program = compile_text("""#include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void overlapping() {
          LocalTensor<uint8_t> apart(TPosition::VECCALC, 32768, 4096);
          LocalTensor<uint8_t> first(TPosition::VECCALC, 0, 8192);
          LocalTensor<uint8_t> inside(TPosition::VECCALC, 1024, 1024);
          LocalTensor<uint8_t> across(TPosition::VECCALC, 4096, 8192);
        }""")
    report = program.launch("overlapping")
    report.save_html(tmp_path / "page.html")
    assert len(report.ub_buffers) == 4
    assert "UB budget       16.0 KiB of 192.0 KiB" in report.explain()
    assert "takes 16 KiB of 192 KiB" in (tmp_path / "page.html").read_text()
