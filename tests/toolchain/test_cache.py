"""The store of build results."""

import multiprocessing
import os
import signal
import stat
import time

import pytest
from ascsim._toolchain.cache import Cache

processes = multiprocessing.get_context("fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCSIM_CACHE_DIR", str(tmp_path / "cache"))


def writing(content):
    return lambda folder: (folder / "file").write_bytes(content)


def fetch(key, build):
    with Cache().result(key, build) as folder:
        return (folder / "file").read_bytes()


def run_in_processes(function, count):
    started = [processes.Process(target=function) for _ in range(count)]
    for process in started:
        process.start()
    for process in started:
        process.join()
    return [process.exitcode for process in started]


def test_of_several_processes_one_builds_and_all_see_the_whole_result(tmp_path):
    def build(folder):
        (tmp_path / f"built-{os.getpid()}").touch()
        writing(b"half")(folder)
        time.sleep(0.1)
        writing(b"whole")(folder)

    def use():
        assert fetch("key", build) == b"whole"

    assert run_in_processes(use, 4) == [0] * 4
    assert len(list(tmp_path.glob("built-*"))) == 1


def test_a_killed_build_leaves_no_result_and_no_lock():
    def die(folder):
        writing(b"half")(folder)
        os.kill(os.getpid(), signal.SIGKILL)

    assert run_in_processes(lambda: fetch("key", die), 1) == [-signal.SIGKILL]
    assert fetch("key", writing(b"whole")) == b"whole"
    assert not list(Cache().folder.glob("key/draft*"))


@pytest.mark.parametrize("damage", [b"", b"wholf", None])
def test_a_damaged_result_is_built_again(damage):
    with Cache().result("key", writing(b"whole")) as folder:
        (folder / "file").unlink()
        if damage is not None:
            writing(damage)(folder)
    assert fetch("key", writing(b"again")) == b"again"


def test_the_least_recently_used_go_but_never_one_in_use(monkeypatch):
    monkeypatch.setenv("ASCSIM_CACHE_MB", "3")
    mebibyte = writing(bytes(1_000_000))
    with Cache().result("held", mebibyte):
        for age, key in enumerate(["used again", "old"]):
            fetch(key, mebibyte)
            os.utime(Cache().folder / key, (age + 1, age + 1))
        os.utime(Cache().folder / "held", (0, 0))
        fetch("used again", mebibyte)
        fetch("new", mebibyte)
    assert {entry.name for entry in Cache().folder.iterdir()} == {"held", "used again", "new"}


def test_results_stay_right_while_other_processes_evict(monkeypatch):
    monkeypatch.setenv("ASCSIM_CACHE_MB", "0")

    def use():
        for step in range(60):
            key = str(step % 3)
            assert fetch(key, writing(key.encode())) == key.encode()

    assert run_in_processes(use, 3) == [0] * 3


def test_the_folder_is_private():
    Cache().folder.chmod(0o777)
    assert stat.S_IMODE(Cache().folder.stat().st_mode) == 0o700


def test_another_users_folder_is_refused(monkeypatch):
    Cache()
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(PermissionError, match="set ASCSIM_CACHE_DIR"):
        Cache()
