"""The store of build results."""

import errno
import multiprocessing
import os
import shutil
import signal
import stat
import time
from types import SimpleNamespace

import pytest
from ascsim import CompileError
from ascsim._toolchain.cache import Cache
from ascsim._toolchain.dependencies import Dependencies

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


def test_damage_deep_in_a_large_file_is_noticed():
    with Cache().result("key", writing(bytes(9 << 20))) as folder:
        writing(bytes(8 << 20) + b"\1" * (1 << 20))(folder)
    assert fetch("key", writing(b"again")) == b"again"


@pytest.mark.parametrize("path", ["key", "key/result"])
def test_a_file_in_place_of_a_folder_is_replaced(path):
    (Cache().folder / path).parent.mkdir(exist_ok=True)
    (Cache().folder / path).touch()
    assert fetch("key", writing(b"whole")) == b"whole"


@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
        CompileError(f"fatal error: IO failure on output stream: {os.strerror(errno.ENOSPC)}"),
    ],
)
def test_a_full_disk_is_named(error, monkeypatch):
    def fail(_):
        raise error

    cache = Cache().folder
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=path != cache))
    with pytest.raises(OSError, match="No space left") as raised:
        fetch("key", fail)
    assert raised.value.filename == str(cache)


@pytest.mark.parametrize(
    "text",
    ["", "[]", '["a"]', "{}", "7", '{"by_content": [1], "by_stamp": []}', '{"by_content": ["a'],
)
def test_a_damaged_list_of_headers_counts_as_none(text, tmp_path):
    (tmp_path / "list").write_text(text)
    assert Dependencies.load(tmp_path / "list") is None
