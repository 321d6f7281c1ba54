"""A failure of the machine loses no table, is never stored as a result, and names its path."""

import errno
import json
import os
import resource
import signal
from contextlib import contextmanager

import ascsim
import pytest
from ascsim._cli import app
from ascsim._studies.outcome import Outcome
from ascsim._studies.workers import LocalWorkers
from ascsim._support.files import draft_folder
from ascsim._support.pipes import PIPES

FAILURES = [
    (MemoryError(), False),
    (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), False),
    (FileNotFoundError("input.bin"), False),
    (ascsim.CompileError("ASCSIM_CXX names 'none', which is not a program"), False),
    (ascsim.CompileError("g++: fatal error: Killed signal terminated program cc1plus"), False),
    (ascsim.CompileError("k.asc:3:1: error: static assertion failed"), True),
    (ValueError("the tile is too large"), True),
]


def timed(n):
    return Outcome.timed(n, n, dict.fromkeys(PIPES, 0.0), {}, bottleneck="launch")


@contextmanager
def room_for(size):
    """As on a full disk, a write past this size fails without naming its file."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    previous = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, previous)


@pytest.mark.parametrize(("error", "is_result"), FAILURES)
def test_only_a_points_own_failure_is_kept(thread, tmp_path, error, is_result):
    def fail(n):
        raise error

    path = tmp_path / "rows.jsonl"
    [message] = ascsim.sweep(fail, {"n": [1]}, thread, checkpoint=path)["error"]
    header, *rows = path.read_text().splitlines()
    assert len(rows) == is_result

    as_before = {"point": {"n": 1}, "bottleneck": None, "error": message}  # of release 0.1.0
    path.write_text(f"{header}\n{json.dumps(as_before)}\n")
    resumed = ascsim.sweep(timed, {"n": [1]}, thread, checkpoint=path)
    assert list(resumed["error"]) == [message if is_result else None]


def test_a_sweep_outlives_its_checkpoint(thread, tmp_path):
    path, space = tmp_path / "rows.jsonl", {"n": [1, 2, 3, 4, 5]}
    with pytest.warns(RuntimeWarning, match=f"checkpoint {path}"), room_for(300):
        table = ascsim.sweep(timed, space, thread, checkpoint=path)
    assert list(table["task_us"]) == space["n"]
    assert ascsim.sweep(timed, space, thread, checkpoint=path).equals(table)


@pytest.fixture
def sweep_command(monkeypatch, tmp_path, kernels):
    """Runs `ascsim sweep` in this process, where point N takes N us and point 9 is Ctrl-C."""

    def run(workers, tasks):
        for (number, _), n in zip(tasks, values, strict=False):
            if n == 9:
                raise KeyboardInterrupt
            yield number, timed(n)

    def command(given, *words):
        values[:] = given
        defines = ["-D", "N=" + ",".join(map(str, given))]
        return app(["sweep", str(kernels), *defines, *map(str, words)], standalone_mode=False)

    values = []
    monkeypatch.setattr(LocalWorkers, "run", run)
    return command


def test_a_table_that_cannot_be_written_goes_to_standard_output(sweep_command, tmp_path, capsys):
    with pytest.raises(OSError, match=r"/t\.csv'"), room_for(10):
        sweep_command([1, 2], "--csv", tmp_path / "t.csv")
    assert "910B1,2,2.0000" in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []


def test_an_interrupted_sweep_gives_its_finished_rows(sweep_command, capsys):
    assert sweep_command([1, 2, 9]) == 128 + signal.SIGINT
    assert [row.split(",")[1] for row in capsys.readouterr().out.split()] == ["N", "1", "2"]


def write_folder(path, bump):
    with draft_folder(path) as draft:  # as an export does
        (draft / "input.bin").write_bytes(bytes(100))


def write_trace(path, bump):
    with ascsim.trace(path):
        bump()


WRITERS = {
    "chip": lambda path, bump: ascsim.Chip("A2").save(path),
    "checkpoint": lambda path, bump: ascsim.sweep(timed, {"n": [1]}, checkpoint=path),
    "profile": lambda path, bump: ascsim.write_profile(bump(), path),
    "folder": write_folder,
    "trace": write_trace,
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_full_disk_is_named(write, bump, tmp_path):
    bump()  # builds it
    with pytest.raises(OSError, match=os.strerror(errno.EFBIG)) as raised, room_for(10):
        write(tmp_path / "wanted", bump)
    assert str(tmp_path / "wanted") in str(raised.value)
