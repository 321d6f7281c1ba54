"""Fixtures shared by all tests."""

import hashlib
import os
import re
import signal
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path

import ascsim
import pytest
from ascsim._support.files import write_atomically
from ascsim._toolchain.host_compiler import find_compiler


def pytest_terminal_summary(terminalreporter):
    """Gives each reason for a skip once, where -rs would repeat it for each test."""
    skipped = terminalreporter.stats.get("skipped", [])
    for reason, count in Counter(report.longrepr[2] for report in skipped).items():
        terminalreporter.write_line(f"{count} skipped: {reason.removeprefix('Skipped: ')}")


@pytest.fixture(scope="session")
def needs_clang():
    if not find_compiler().is_clang:
        pytest.skip("needs clang")


@pytest.fixture(scope="session")
def needs_triton():
    if sys.version_info >= (3, 12):
        pytest.skip("Triton-Ascend has no wheels for a Python later than 3.11")


@pytest.fixture(scope="session")
def kept_folder(pytestconfig, tmp_path_factory):
    """Shared by xdist workers and kept between runs; `pytest --cache-clear` empties it."""
    cache = getattr(pytestconfig, "cache", None)
    return cache.mkdir("ascsim") if cache else tmp_path_factory.mktemp("ascsim")


def check_only_the_preloaded_library_is_used():
    ascsim.Chip("A2")  # loads the Python module, and the library that it links to
    lines = Path("/proc/self/maps").read_text().splitlines()
    loaded = {line.split(maxsplit=5)[-1] for line in lines if line.endswith("/libascsim.so")}
    assert len(loaded) == 1, loaded


@pytest.fixture(scope="session", autouse=True)
def _environment(kept_folder):
    """One compile cache for the run, and none of the user's settings but the compiler."""
    # A run that was started in the background ignores Ctrl-C, and so would its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("ASCSIM_") and name != "ASCSIM_CXX":
                patch.delenv(name)
        if "libascsim" in os.environ.get("LD_PRELOAD", ""):
            check_only_the_preloaded_library_is_used()
            patch.delenv("LD_PRELOAD")  # ./dev sanitize means it for us, not for the compiler
        patch.setenv("ASCSIM_CACHE_DIR", str(kept_folder / "compiled"))
        yield


@pytest.fixture(scope="session")
def source_file(kept_folder):
    """source_file(text, name) is a file of that text. Its path repeats, so the cache finds it."""

    def write(text, name="kernel.asc"):
        content = text if isinstance(text, bytes) else text.encode()
        path = kept_folder / "sources" / hashlib.sha256(content).hexdigest()[:16] / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content, overwrite=True)
        return path

    return write


@pytest.fixture(scope="session")
def compile_text(source_file):
    """compile_text(text, chip, name=, **keywords) is ascsim.compile for source text."""

    def compile(text, chip="910B1", *, name="kernel.asc", **keywords):
        return ascsim.compile(source_file(text, name), chip=chip, **keywords)

    return compile


@pytest.fixture(scope="session")
def run_command():
    """run_command(*words, env=, cwd=) gives the finished process, with its output as text."""

    def run(*words, env=None, cwd=None):
        return subprocess.run(
            [str(word) for word in words],
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            cwd=cwd,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def cli(run_command):
    """cli("run", path, ...) runs the ascsim command in a process of its own."""
    return lambda *words, **keywords: run_command(
        sys.executable, "-m", "ascsim", *words, **keywords
    )


@pytest.fixture(scope="session")
def shell(run_command):
    """shell(script, cwd, env=) runs a page's commands, each of which must succeed."""

    def run(script, cwd, env=None):
        env = {"PATH": os.environ["PATH"]} | (env or {})
        env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), env["PATH"]])
        done = run_command("bash", "-ec", script, env=env, cwd=cwd)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def code_blocks(repository):
    """code_blocks("kernels.md", "cpp") lists that page's blocks in that language."""

    def find(page, language):
        text = (repository / "docs" / page).read_text()
        return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)

    return find
