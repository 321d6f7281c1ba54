"""Follows a page in the current folder, as a reader would.

`python -m manual.follow PAGE RESULT` writes what each block printed to RESULT, as JSON by the
block's line. It is a process of its own because examples change the state of their process.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from manual.pages import blocks_of


@contextlib.contextmanager
def output_to(file):
    """Redirects both streams of this process, and so of its children."""
    originals = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    for descriptor in originals:
        os.dup2(file.fileno(), descriptor)
    try:
        yield
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        for descriptor, original in originals.items():
            os.dup2(original, descriptor)
            os.close(original)


def run_shell(script):
    """The variables that the script exports also hold for the later blocks."""
    with tempfile.NamedTemporaryFile("r") as variables:
        subprocess.run(["bash", "-ec", f"{script}env -0 >{variables.name}"], check=True)
        os.environ.update(pair.split("=", 1) for pair in variables.read().split("\0") if pair)


def apply_diff(diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    (source,) = (path for path in Path().glob("*.asc") if path.read_text().count(old) == 1)
    source.write_text(source.read_text().replace(old, new))


def use(block, page, variables):
    if block.file_name:
        Path(block.file_name).parent.mkdir(exist_ok=True)
        Path(block.file_name).write_text(block.text)
    elif block.language == "python":
        exec(compile("\n" * (block.line - 1) + block.text, page, "exec"), variables)
    elif block.language == "sh":
        run_shell(block.text)
    elif block.language == "diff":
        apply_diff(block.text)


def follow(page):
    variables, printed = {"__name__": "__main__"}, {}
    with tempfile.NamedTemporaryFile("a") as output, Path(output.name).open() as unread:
        for block in blocks_of(page):
            if block.comment:
                continue
            try:
                with output_to(output):
                    use(block, page, variables)
            finally:
                printed[block.line] = unread.read()
                print(f"== {page.name}:{block.line}\n{printed[block.line]}", flush=True)
    return printed


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(follow(Path(sys.argv[1]))))
