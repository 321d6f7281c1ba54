"""A call that docs/api-coverage.md lists must occur in a kernel that some test runs."""

import re

KERNEL_FOLDERS = ("tests", "ops", "python/ascsim/_validation")


def listed_calls(page):
    tables = page.partition("Generated from here on")[2].partition("## Calls that are not")[0]
    first_cells = re.findall(r"(?m)^\| (`.*?) \|", tables)
    return set(re.findall(r"`(?:\w+::)?(\w+)`", " ".join(first_cells)))


def test_every_listed_call_is_spelled_in_a_test(repository):
    spelled = set()
    for path in (path for folder in KERNEL_FOLDERS for path in (repository / folder).rglob("*")):
        if path.suffix in (".py", ".cpp", ".h", ".asc", ".txt") and path.parent.name != "coverage":
            spelled |= set(re.findall(r"\w+", re.sub(r"(//|# ).*", "", path.read_text())))
    listed = listed_calls((repository / "docs" / "api-coverage.md").read_text())
    assert {"Add", "DataCopy", "LoadAlign"} < listed
    assert sorted(listed - spelled) == []
