"""Reads the examples of a page of the manual.

A code block is used according to its first line and its language:

    // add.asc, # CMakeLists.txt   It is saved under that name.
    sh, python                     It is run. Variables last until the end of the page.
    diff                           It is applied to the one file that has its old lines.
    text                           It is what the block before it prints.
    no language                    It is a diagram.

A comment on the line above a block changes that:

    <!-- tested in tests/FILE -->   That file tests the block.
    <!-- not run: REASON -->        No test can run the block.
    <!-- output of: COMMAND -->     The command prints the table that follows.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_BLOCK = re.compile(r"(?ms)^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$")
_TABLE = re.compile(r"(?m)^<!-- output of: (.*) -->\n\n((?:\|.*\n)+)")


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int  # of the text, in the page
    span: tuple[int, int]  # of the text, in the page's characters
    comment: str = ""

    @property
    def file_name(self):
        found = re.match(r"(?://|#) ([\w/]+\.\w+)\n", self.text)
        return found and found[1]


def _block(found, group, language, comment):
    line = found.string.count("\n", 0, found.start(group)) + 1
    return Block(language, found[group], line, found.span(group), comment or "")


def blocks_of(page):
    return [_block(found, 3, found[2], found[1]) for found in _BLOCK.finditer(page.read_text())]


def tables_of(page):
    """The generated tables. The comment of each is the command that prints it."""
    return [_block(found, 2, "text", found[1]) for found in _TABLE.finditer(page.read_text())]


def prose_of(page):
    return _BLOCK.sub("", page.read_text())


def saved_kernels():
    """The text of each .asc file that a page saves. Any page may use these files."""
    blocks = [block for page in PAGES for block in blocks_of(page)]
    files = [(b.file_name, b.text) for b in blocks if (b.file_name or "").endswith(".asc")]
    assert len(files) == len(dict(files)), "two examples have the same file name"
    return dict(files)
