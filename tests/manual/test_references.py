"""Every link, command, option, variable and Python name that the manual mentions exists."""

import functools
import re
import tomllib

import ascsim
import pytest
from ascsim._cli import app
from manual.pages import PAGES, ROOT, blocks_of, prose_of
from typer.main import get_command

OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*\w")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def links_of(page):
    return re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


@functools.cache
def sources():
    """The text of the product, and of the scripts that the manual tells the reader to run."""
    patterns = ["python/**/*.py", "sim/**/*.*", "models/**/*.h", "tests/accuracy/*.py"]
    patterns += ["tests/bench/*.py", "docs/studies/*.py", "CMakeLists.txt", "dev", ".ci/*"]
    files = [path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()]
    return "".join(path.read_text(errors="replace") for path in files)


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in links_of(page):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), (name, anchor)


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {index.parent / name for name, _ in links_of(index)}
    assert set(ROOT.glob("docs/*.md")) - listed == {index}


@each_page
def test_every_path_in_the_repository_exists(page):
    folders = "docs|models|ops|python|sim|tests"
    paths = re.findall(rf"`(?:python |pytest )?((?:{folders})/[\w/.-]*)[` ]", prose_of(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_page_that_a_source_names_exists():
    named = set(re.findall(r"(?<![\w:/])docs/([\w.-]+\.md)", sources()))
    assert named and named <= {page.name for page in PAGES}


@each_page
def test_every_python_name_and_extra_exists(page):
    text = page.read_text()
    for name in re.findall(r"`ascsim\.((?!triton)[\w.]+)", text):
        functools.reduce(getattr, name.split("."), ascsim)
    fields = {*dir(ascsim.Report), *ascsim.Report.__dataclass_fields__, "json"}
    assert set(re.findall(r"`report\.(\w+)", text)) <= fields
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(re.findall(r"ascsim\[(\w+)\]", text)) <= set(extras["optional-dependencies"])


@each_page
def test_every_variable_exists(page):
    names = set(re.findall(r"\bASCSIM_\w+", page.read_text())) - {"ASCSIM_UPDATE_DOCS"}
    assert [name for name in names if name not in sources()] == []


@pytest.fixture(scope="module")
def options_of_commands():
    return {
        name: {
            "--help",
            *(word for one in command.params for word in one.opts + one.secondary_opts),
        }
        for name, command in get_command(app).commands.items()
    }


@each_page
def test_every_command_and_option_exists(page, options_of_commands):
    code = re.findall(r"`([^`]+)`", prose_of(page))
    code += [line for b in blocks_of(page) if b.language == "sh" for line in b.text.splitlines()]
    for words in code:
        if command := re.match(r"ascsim (\w[\w-]*)", words):
            assert set(OPTION.findall(words)) <= options_of_commands[command[1]], words
    known = set().union(*options_of_commands.values())
    alone = {found[0] for words in code if (found := OPTION.match(words))} - known
    assert [word for word in alone if word not in sources()] == []


def test_every_command_of_dev_exists(run_command):
    commands = re.findall(r"(?m)^  (\w+)", run_command(ROOT / "dev", "--help").stdout)
    for page in PAGES:
        assert set(re.findall(r"\./dev (\w+)", page.read_text())) <= set(commands), page.name
