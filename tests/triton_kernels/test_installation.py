import sys
import tomllib

import ascsim.triton
import pytest
from ascsim._triton import installation


@pytest.mark.parametrize(
    ("python", "installed", "advice"),
    [
        ((3, 13), {}, "python3.11 -m venv"),
        ((3, 11), {}, r"it is not installed. Run: pip install 'ascsim\[triton\]'"),
        ((3, 11), {"triton-ascend": "3.2.1"}, "need triton-ascend 3.2.0, but version 3.2.1"),
        ((3, 11), {**installation.VERSIONS, "triton": "3.6.0"}, "pip uninstall -y triton && "),
        ((3, 11), installation.VERSIONS, "files of triton-ascend have been removed"),
    ],
)
def test_an_unusable_installation_says_what_to_do(monkeypatch, tmp_path, python, installed, advice):
    monkeypatch.setattr(sys, "version_info", python)
    monkeypatch.setattr(installation, "_version_of", installed.get)
    monkeypatch.setattr(installation, "adapter_program", lambda: tmp_path / "absent")
    with pytest.raises(ImportError, match=advice):
        ascsim.triton.activate()


def test_the_extra_pins_the_versions_that_are_checked(repository):
    project = tomllib.loads((repository / "pyproject.toml").read_text())["project"]
    pins = {one.partition(";")[0] for one in project["optional-dependencies"]["triton"]}
    assert {f"{name}=={version}" for name, version in installation.VERSIONS.items()} <= pins


def test_nothing_else_imports_the_extra(run_command):
    code = "import sys, ascsim._cli, ascsim.triton; print({'triton', 'xdsl'} & set(sys.modules))"
    assert run_command(sys.executable, "-c", code).stdout == "set()\n"
