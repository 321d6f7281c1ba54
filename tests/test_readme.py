import re

from ascsim import _demo, ops


def test_the_demo_passes_and_the_readme_shows_its_output(capsys, repository):
    assert _demo.run_demo()
    table = capsys.readouterr().out
    assert len(re.findall(r"\d us", table)) == 9
    assert table in (repository / "README.md").read_text(), table


def test_the_readmes_example_runs(code_blocks, capsys):
    exec("".join(code_blocks("../README.md", "python")), {})
    assert "Critical path" in capsys.readouterr().out


def test_every_link_of_the_manual_leads_somewhere(repository):
    pages = [repository / "README.md", *repository.glob("docs/*.md")]
    prose = {page: re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text()) for page in pages}
    links = [(page, to) for page in pages for to in re.findall(r"\]\(([^):#]+)[#)]", prose[page])]
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []


def test_the_demo_fails_on_a_wrong_value(capsys, monkeypatch):
    gather = ops.index_select
    jobs = dict(list(_demo._jobs().items())[:1])
    monkeypatch.setattr(_demo, "_jobs", lambda: jobs)
    monkeypatch.setattr(
        ops, "index_select", lambda x, dim, at, chip: gather(x, dim, at[::-1], chip=chip)
    )
    assert not _demo.run_demo()
    assert "DIFFERS on A2, A3, 950" in capsys.readouterr().out
