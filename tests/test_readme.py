import re

import numpy as np
from ascsim import ops
from ascsim._cli import demo_runs

RACE = """\
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void add(__gm__ float* x) {
  GlobalTensor<float> gm; gm.SetGlobalBuffer(x);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
  LocalTensor<float> ones(TPosition::VECCALC, 256, 64); Duplicate(ones, 1.0f, 64);
  DataCopy(tile, gm, 64);
  Add(ones, ones, tile, 64);
}"""


def test_the_demo_passes_and_the_readme_shows_its_output(capsys, repository):
    assert demo_runs.run_demo()
    table = capsys.readouterr().out
    assert len(re.findall(r"\d us", table)) == 9
    assert table in (repository / "README.md").read_text(), table


def test_the_readmes_example_runs(code_blocks, capsys):
    exec("".join(code_blocks("../README.md", "python")), {})
    assert "Critical path" in capsys.readouterr().out


def test_the_chinese_quick_start_runs(code_blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "twice.asc").write_text(code_blocks("quick-start.zh.md", "cpp")[0])
    exec("".join(code_blocks("quick-start.zh.md", "python")), {})


def test_the_readmes_finding_is_a_real_one(code_blocks, compile_text):
    program = compile_text(RACE, name="add.asc")
    report = program.launch("add", np.zeros(64, np.float32), blocks=3, raise_on_error=False)
    shown = str(report.errors[0]).replace(f"{program.path.parent}/", "")
    assert shown.strip() == code_blocks("../README.md", "text")[-1].strip()


def test_the_manual_names_only_commands_that_dev_has(repository, run_command):
    commands = re.findall(r"(?m)^  (\w+)", run_command(repository / "dev", "--help").stdout)
    for page in [repository / "README.md", *repository.glob("docs/*.md")]:
        assert set(re.findall(r"\./dev (\w+)", page.read_text())) <= set(commands), page


def test_every_heading_that_a_link_names_exists(repository):
    for page in [repository / "README.md", *repository.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\(([\w/.-]*)#([\w-]+)\)", page.read_text()):
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (name or page.name)).read_text())
            slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
            assert anchor in slugs, (page.name, name, anchor)


def test_every_link_of_the_manual_leads_somewhere(repository):
    pages = [repository / "README.md", *repository.glob("docs/*.md")]
    prose = {page: re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text()) for page in pages}
    links = [(page, to) for page in pages for to in re.findall(r"\]\(([^):#]+)[#)]", prose[page])]
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []


def test_the_demo_fails_on_a_wrong_value(capsys, monkeypatch):
    gather = ops.index_select
    jobs = dict(list(demo_runs._jobs().items())[:1])
    monkeypatch.setattr(demo_runs, "_jobs", lambda: jobs)
    monkeypatch.setattr(
        ops, "index_select", lambda x, dim, at, chip: gather(x, dim, at[::-1], chip=chip)
    )
    assert not demo_runs.run_demo()
    assert "DIFFERS on A2, A3, 950" in capsys.readouterr().out
