"""Follows docs/tutorial.md. ASCSIM_UPDATE_DOCS=1 rewrites its output and its pictures."""

import itertools
import os
import re
import shutil

import matplotlib
import pytest

matplotlib.use("Agg")

UPDATES = os.environ.get("ASCSIM_UPDATE_DOCS") == "1"  # read before the fixtures clear it
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FIGURE = re.compile(r"\d+\.\d+|\d+(?=%| GB/s)")


def apply_edit(source, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert source.read_text().count(old) == 1, diff
    source.write_text(source.read_text().replace(old, new))


def check_output(shown, printed):
    """The words are the same. The figures may drift a little when the model is fitted again."""
    hint = f"{printed}\nASCSIM_UPDATE_DOCS=1 rewrites the page"
    assert FIGURE.sub("#", shown).split() == FIGURE.sub("#", printed).split(), hint
    for old, new in zip(FIGURE.findall(shown), FIGURE.findall(printed), strict=True):
        assert float(old) == pytest.approx(float(new), rel=0.05, abs=0.05 if "." in old else 1), (
            hint
        )


def test_each_step_follows_the_advice_and_gains_what_it_said(
    repository, tmp_path, monkeypatch, capsys
):
    docs = repository / "docs"
    monkeypatch.chdir(tmp_path)
    shutil.copy(docs / "examples" / "rms_norm.asc", tmp_path)
    names, reports = {}, []

    def follow(block):
        language, text = block.groups()
        if language == "diff":
            apply_edit(tmp_path / "rms_norm.asc", text)
        elif language == "python":
            exec(text, names)
            reports.extend([names["report"]] * ("report = run" in text))
        elif UPDATES:
            return f"```text\n{capsys.readouterr().out}```"
        else:
            check_output(text, capsys.readouterr().out)
        return block[0]

    page = BLOCK.sub(follow, (docs / "tutorial.md").read_text())
    matplotlib.pyplot.close("all")
    if UPDATES:
        (docs / "tutorial.md").write_text(page)
        for picture in tmp_path.glob("*.png"):
            shutil.copy(picture, docs / "tutorial")
    pictures = sorted(picture.name for picture in tmp_path.glob("*.png"))
    assert pictures == sorted(re.findall(r"\]\(tutorial/(\S+)\)", page))

    followed = [report.advice()[0] for report in reports[:-1]]
    kinds = ["element-loop", "idle-cores", "scalar-read", "bank-conflicts"]
    assert [piece.kind for piece in followed] == kinds
    gap = re.search(r"Leave ([\d,]+) unused", followed[-1].change)[1].replace(",", "")
    assert f"InitBuffer(gap, {gap})" in page
    for piece, (slow, fast) in zip(followed, itertools.pairwise(reports), strict=True):
        assert piece.gain_us == pytest.approx(slow.task_us - fast.task_us, rel=1 / 3)
    assert [report.findings for report in reports] == [[]] * 5
