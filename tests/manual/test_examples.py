"""Runs the manual's examples, and compares their output with the output that the page shows.

pages.py gives the conventions. ASCSIM_UPDATE_DOCS=1 rewrites the shown output and its pictures.
"""

import itertools
import json
import os
import re
import shutil
import sys
from importlib.util import find_spec

import pytest
from compilers import is_reference_compiler
from manual.pages import PAGES, ROOT, blocks_of, saved_kernels, tables_of

UPDATES = os.environ.get("ASCSIM_UPDATE_DOCS") == "1"  # read before the fixtures clear it
FIGURE = re.compile(r"\d+\.\d+|\d[\d,]*(?=%| GB/s| cycles)")
COMPILER = re.compile(r"with clang [\d.]+")

SLOW_PAGES = {"changing-ops.md", "cross-check.md", "systemc.md", "triton.md"}
# Other tests run the examples of the first four. The last two have diagrams and recipes.
NOT_FOLLOWED = {"accuracy.md", "checks.md", "high-level.md", "language.md"}
NOT_FOLLOWED |= {"architecture.md", "development.md"}
FOLLOWED = [page for page in PAGES if blocks_of(page) and page.name not in NOT_FOLLOWED]

# The real script would build ascsim again, and start these tests again.
DEV = '#!/bin/sh\ncase "$1" in demo) exec ascsim demo ;; test) ;; *) exit 2 ;; esac\n'


def number(figure):
    return float(figure.replace(",", ""))


def agrees(shown, printed):
    """The words are the same. The figures may drift a little when the model is fitted again."""
    shown, printed = COMPILER.sub("", shown), COMPILER.sub("", printed)
    if FIGURE.sub("#", shown).split() != FIGURE.sub("#", printed).split():
        return False
    return all(
        number(old) == pytest.approx(number(new), rel=0.05, abs=0.05 if "." in old else 1)
        for old, new in zip(FIGURE.findall(shown), FIGURE.findall(printed), strict=True)
    )


def check_or_update(page, outputs):
    """`outputs` pairs each block of the page that shows an output with the real output."""
    if outputs and not is_reference_compiler():
        pytest.skip("the examples ran, but the manual shows the times that clang 14 gives")
    for block, printed in reversed(outputs):
        if UPDATES:
            text, (start, end) = page.read_text(), block.span
            page.write_text(text[:start] + re.sub(r"(?m) +$", "", printed) + text[end:])
        else:
            hint = "ASCSIM_UPDATE_DOCS=1 rewrites the page"
            assert agrees(block.text, printed), f"{page}:{block.line} prints\n{printed}\n{hint}"


@pytest.fixture
def checkout(tmp_path):
    """What the examples use of a checkout, and the kernels that the reader has saved."""
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "docs/examples", folder / "docs/examples")
    (folder / ".venv").symlink_to(sys.prefix)
    (folder / "dev").write_text(DEV)
    (folder / "dev").chmod(0o755)
    for name, text in saved_kernels().items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * (page.name in SLOW_PAGES)) for page in FOLLOWED],
    ids=lambda page: page.name,
)
def test_the_examples_run_and_print_what_the_page_shows(page, checkout, shell):
    if page.name == "triton.md" and not find_spec("triton"):
        pytest.skip("Triton-Ascend needs Python 3.11")
    result = checkout.with_name("printed.json")
    settings = {"PYTHONPATH": ROOT / "tests", "MPLBACKEND": "Agg", "COLUMNS": 100}
    shell(f"python -m manual.follow '{page}' '{result}'", checkout, settings)

    printed = json.loads(result.read_text().replace(f"{checkout}/", ""))
    outputs = [
        (shown, printed[str(source.line)])
        for source, shown in itertools.pairwise(blocks_of(page))
        if shown.language == "text" and not shown.comment
    ]
    check_or_update(page, outputs)
    for drawn in checkout.glob("*.png"):
        if UPDATES and (page.with_suffix("") / drawn.name).exists():
            shutil.copy(drawn, page.with_suffix(""))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "command"),
    [pytest.param(page, t.comment, id=t.comment) for page in PAGES for t in tables_of(page)],
)
def test_a_generated_table_is_current(page, command, shell):
    (table,) = (table for table in tables_of(page) if table.comment == command)
    check_or_update(page, [(table, shell(command, ROOT).stdout)])


@pytest.mark.parametrize("page", FOLLOWED, ids=lambda page: page.name)
def test_every_block_is_run_or_says_why_not(page):
    prints = False
    for block in blocks_of(page):
        place, runs = f"{page}:{block.line}", block.language in ("sh", "python")
        if tested := re.fullmatch(r"tested in (\S+)", block.comment):
            assert page.name in (ROOT / tested[1]).read_text(), place
        elif block.comment:
            assert block.comment.startswith("not run: "), place
        elif block.language == "text":
            assert prints and block.text, place
        else:
            assert runs or block.file_name or block.language in ("diff", ""), place
        prints = runs and not block.comment and not block.file_name


def test_only_a_small_drift_of_the_figures_is_accepted():
    assert agrees("10.0 us: mte2 (41%)", "10.3 us:  mte2 (42%)\n")
    for printed in ("11.0 us: mte2 (41%)", "10.0 us: mte3 (41%)", "10.0 us: mte2 (50%)", ""):
        assert not agrees("10.0 us: mte2 (41%)", printed)
