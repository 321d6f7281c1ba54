"""The Python package's imports point one way, also those inside functions."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

import ascsim
import pytest

SOURCES = Path(__file__).parent.parent / "python"
# The parts of the package, from the bottom up. A part may import only those before it.
ORDER = [
    "_toolchain",  # a C++ installation has it without the rest
    "_core",
    "_support",
    "_chip",
    "_plots",
    "_reports",
    "_profiles",
    "_check",
    "_launch",
    "_triton",
    "triton",
    "_unchanged_programs",
    "_operators",
    "ops",
    "_validation",
    "_studies",
    "_board",
    "_cli",
    "_pytest_plugin",
    "__main__",
]
FILES = {
    ".".join(path.relative_to(SOURCES).with_suffix("").parts): path.read_text()
    for path in sorted((SOURCES / "ascsim").rglob("*.py"))
    if path != SOURCES / "ascsim" / "__init__.py"
}


def home_of(name):
    """The module that defines a dotted name, or None if the name is not part of the package."""
    parts = name.split(".")
    if parts[0] != "ascsim" or len(parts) == 1:
        return None
    if parts[1] not in ORDER and parts[1] in ascsim._HOMES:
        return home_of(f"ascsim.{ascsim._HOMES[parts[1]]}")
    for length in range(len(parts), 1, -1):
        for module in (".".join(parts[:length]), ".".join([*parts[:length], "__init__"])):
            if module in FILES or module == "ascsim._core":
                return module
    return None


def imports_of(module, text):
    """Counts `ascsim.compile` after `import ascsim` as an import of the module that defines it."""
    names = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = module.split(".")[: -node.level] if node.level else []
            start = ".".join(filter(None, [*package, node.module]))
            names += [f"{start}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "ascsim":
            names.append(f"ascsim.{node.attr}")
    return set(map(home_of, names)) - {None, module}


def upward_imports(module, text):
    def height(name):
        return ORDER.index(name.split(".")[1])

    return [(module, other) for other in imports_of(module, text) if height(other) > height(module)]


def test_each_part_imports_only_those_below_it():
    assert [found for module in FILES for found in upward_imports(module, FILES[module])] == []


@pytest.mark.parametrize(
    "text",
    [
        "def f():\n    from ascsim._launch.program import compile",
        "if TYPE_CHECKING:\n    from ascsim import Program",
        "from .._launch import program",
        "import ascsim._launch.program",
        "import ascsim\nascsim.compile('a.asc')",
    ],
)
def test_an_import_that_points_upward_is_caught(text):
    module = "ascsim._reports.report"
    assert upward_imports(module, text) == [(module, "ascsim._launch.program")]


def test_modules_import_each_other_without_a_cycle():
    graph = {module: imports_of(module, text) for module, text in FILES.items()}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("ascsim._reports.line_table") < order.index("ascsim._reports.report")


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, text in FILES.items():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    assert "Report" in homes
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
