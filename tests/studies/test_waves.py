"""VCD waves, from Python and from `ascsim run`, and the page on streams."""

from collections import defaultdict
from itertools import pairwise

import ascsim
import numpy as np
import pytest
from manual.pages import saved_kernels

IDLE, BUSY, FLAG, CROSS_CORE, QUEUE_FULL = 0, 1, 2, 5, 6


def read_vcd(path):
    """For each signal, its values with the times in microseconds from which they hold."""
    names, scopes, changes, now = {}, [], defaultdict(list), 0
    for words in map(str.split, path.read_text().splitlines()):
        if words[0] == "$scope":
            scopes.append(words[2])
        elif words[0] == "$upscope":
            scopes.pop()
        elif words[0] == "$var":
            assert words[3] not in names
            names[words[3]] = ".".join([*scopes[1:], words[4]])
        elif words[0].startswith("#"):
            assert int(words[0][1:]) > now or now == 0
            now = int(words[0][1:])
        elif words[0].startswith("b"):
            changes[names[words[1]]].append((now / 1e6, int(words[0][1:], 2)))
    assert not scopes
    return dict(changes), now / 1e6


def time_at(changes, value):
    return sum(end - start for (start, held), (end, _) in pairwise(changes) if held == value)


def values_of(changes):
    return {value for _, value in changes}


@pytest.mark.parametrize("buffers", [1, 2])
def test_waves_agree_with_the_report(bump, line_of, tmp_path, buffers):
    with ascsim.waves(path := tmp_path / "w.vcd", cores=[1]):
        report = bump(tile=1024, blocks=4, buffers=buffers, work=3)
    assert report.task_us == bump(tile=1024, blocks=4, buffers=buffers, work=3).task_us
    waves, end_us = read_vcd(path)
    assert {name.split(".")[0] for name in waves} == {"vector1", "cube0", "l2", "gm"}
    assert end_us == pytest.approx(report.task_us, abs=1e-5)
    for pipe, cycles in report.cores[1].busy_cycles.items():
        busy_us = time_at(waves[f"vector1.{pipe}.state"], BUSY)
        assert busy_us == pytest.approx(cycles / report.clock_mhz, abs=1e-3), pipe
    assert time_at(waves["vector1.block"], 1) == pytest.approx(
        report.cores[1].cycles / report.clock_mhz, abs=1e-3
    )
    assert values_of(waves["vector1.vector.state"]) == {IDLE, BUSY, FLAG}
    assert line_of("store") in values_of(waves["vector1.mte3.line"])
    assert max(values_of(waves["vector1.mte2.flags_from_vector"])) < 1 << buffers
    totals = [waves[name][-1][1] for name in ("l2.read_bytes", "l2.written_bytes", "gm.read_bytes")]
    assert totals == [65536 * 4] * 3
    assert 4096 <= max(values_of(waves["l2.bytes_in_flight"])) <= 4 * 2 * buffers * 4096
    for name, changes in waves.items():
        assert changes[-1][1] == 0 or name.endswith(("_bytes", "block")), name


def test_a_queue_fills_to_its_depth_and_then_stops_the_scalar_unit(bump, tmp_path):
    chip = ascsim.Chip("910B1").replace({"core.queue_depth": 5})
    with ascsim.waves(path := tmp_path / "w.vcd", cores=[0]):
        bump(work=20, chip=chip)
    waves, _ = read_vcd(path)
    assert values_of(waves["vector0.vector.queue"]) == set(range(6))
    assert time_at(waves["vector0.scalar.state"], QUEUE_FULL) > 0


def test_launches_follow_one_another(program, bump, tmp_path):
    with ascsim.waves(path := tmp_path / "w.vcd"), ascsim.Session("910B1") as session:
        bump(blocks=2, l2="warm")
        program.launch("scalar_loop", 2000, 1, True, blocks=2)
    waves, end_us = read_vcd(path)
    first, second = session.schedule
    assert (second.start_us, second.end_us) == pytest.approx((first.end_us, end_us), abs=1e-5)
    starts = [time for time, block in waves["vector0.block"] if block == 0]
    assert starts == pytest.approx([0, second.start_us], abs=1e-5)
    assert time_at(waves["vector1.scalar.state"], CROSS_CORE) > 0
    assert values_of(waves["vector47.scalar.state"]) == {IDLE}


def test_bad_requests_are_refused_and_lose_no_file(bump, tmp_path):
    with (
        ascsim.waves(path := tmp_path / "w.vcd", cores=[48]),
        pytest.raises(ValueError, match="48"),
    ):
        bump()
    assert read_vcd(path) == ({}, 0)
    with pytest.raises(FileExistsError), ascsim.waves(path):
        pass
    with ascsim.waves(path, overwrite=True):
        report = bump()
        with pytest.raises(ValueError, match="the same cores"):
            bump(chip="910B4")
    assert read_vcd(path)[1] == pytest.approx(report.task_us, abs=1e-5)


def test_the_command_runs_the_manuals_streams_with_waves(cli, source_file, tmp_path):
    source = source_file(saved_kernels()["streams.asc"])
    done = cli("run", source, "--waves", "w.vcd", "--trace-cores", "47", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "0.2 ms\n"), done.stderr
    assert "the streams overlap" in done.stderr.splitlines()[-1]
    busy_us = time_at(read_vcd(tmp_path / "w.vcd")[0]["vector47.scalar.state"], BUSY)
    assert busy_us == pytest.approx(100, rel=0.02)

    np.save(tmp_path / "data.npy", np.arange(3))
    refused = cli("run", source, "--waves", "data.npy", cwd=tmp_path)
    assert refused.returncode == 2 and "not written by ascsim as waves" in refused.stderr
