import sysconfig
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def program_source():
    return Path(__file__).with_name("program.asc")


@pytest.fixture(scope="session")
def cc(run_command):
    script = Path(sysconfig.get_path("scripts"), "ascsim-cc")
    return lambda *words, **keywords: run_command(script, *words, **keywords)
