"""The tutorial's story holds. test_examples.py checks that its output is real."""

import itertools
import re

import pytest
from manual.pages import ROOT, blocks_of

PAGE = ROOT / "docs/tutorial.md"


def test_each_step_gains_what_the_advice_said():
    *steps, _ = (block.text for block in blocks_of(PAGE) if block.language == "text")
    assert len(steps) == 5
    for slow, fast in itertools.pairwise(steps):
        gain_us = float(re.search(r"Gain:\s+([\d.]+)", slow)[1])
        assert gain_us == pytest.approx(float(slow.split()[0]) - float(fast.split()[0]), rel=1 / 3)


def test_the_gap_has_the_advised_size():
    gap = re.search(r"Leave\s+([\d,]+)\s+unused", PAGE.read_text())[1].replace(",", "")
    assert f"InitBuffer(gap, {gap})" in PAGE.read_text()
