"""Programs that were written for the release still build and run. Do not adapt them."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from released import interface

HERE = Path(__file__).parent
HEADERS = (HERE / "stored" / "headers.txt").read_text().split()
DONE = "all as released\n"
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL")


@pytest.fixture
def programs(tmp_path):
    return shutil.copytree(HERE / "programs", tmp_path / "programs")


def test_a_python_program(shell, programs):
    script = f"{shlex.quote(sys.executable)} use_python.py"
    assert shell(script, programs, {"MPLBACKEND": "agg"}).stdout.endswith(DONE)


def test_a_shell_script(shell, programs):
    assert shell("bash use_commands.sh", programs).stdout.endswith(DONE)


def test_a_cpp_program(shell, programs):
    """Each released header that is not a kernel's is included too, under its name of that time."""
    own = [name for name in HEADERS if not name.startswith(("sim/ascendc/", "ops/"))]
    (programs / "all.h").write_text("".join(f'#include "{name}"\n' for name in own))
    script = """
        ascsim-cc -c twice.asc --npu-arch=dav-2201 -o twice.o
        c++ -std=c++20 -DSC_CPLUSPLUS=201703L -I"$P/include/ascsim" -include all.h \\
          use_library.cpp twice.o -L"$P/lib" -Wl,-rpath,"$P/lib" -lascsim \\
          $(pkg-config --cflags --libs systemc)
        ./a.out
    """
    assert shell(script, programs, {"P": interface.installation()}).stdout.endswith(DONE)


def test_every_header_is_still_installed():
    assert set(HEADERS) - set(interface.headers()) == set()


def test_every_flag_is_still_taken():
    today = interface.flags()
    for command, flags in json.loads((HERE / "stored" / "flags.json").read_text()).items():
        assert set(flags) <= set(today[command]), command


def broken_parameters(released, today):
    """The names of the parameters for which a call that was valid is valid no longer."""
    by_name = {name: (kind, optional) for name, kind, optional in today}
    for position, (name, kind, optional) in enumerate(released):
        kind_now, optional_now = by_name.get(name, (None, False))
        if kind in POSITIONAL:
            kept = position < len(today) and today[position][:2] == [name, kind]
        elif kind == "VAR_KEYWORD":
            kept = today[-1][1] == kind
        else:
            kept = kind_now in (kind, "POSITIONAL_OR_KEYWORD")
        if not kept or optional > optional_now:
            yield name
    known = {name for name, _, _ in released}
    for name, kind, optional in today:
        if name not in known and not optional and not kind.startswith("VAR_"):
            yield name


def test_every_function_takes_what_it_took():
    today = interface.signatures()
    for name, released in json.loads((HERE / "stored" / "signatures.json").read_text()).items():
        assert list(broken_parameters(released, today[name])) == [], name


def test_a_changed_signature_is_caught():
    a, b = ["a", "POSITIONAL_OR_KEYWORD", False], ["b", "KEYWORD_ONLY", True]
    assert list(broken_parameters([a, b], [a])) == ["b"]
    assert list(broken_parameters([a, b], [a, [*b[:2], False]])) == ["b"]
    assert list(broken_parameters([a], [["new", a[1], False], a])) == ["a", "new"]
    assert list(broken_parameters([a], [a, b])) == []
