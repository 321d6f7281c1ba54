"""Dependencies point one way, as docs/development.md lays out."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# What each folder may include of the project, beside itself and sim/isa.
# The longest folder that holds a file decides.
FINDING = "sim/check/finding.h"
MODEL_RESULTS = [
    "models/chip.h",
    "models/chip_change.h",
    "models/events.h",
    "models/timing.h",
    "models/vector_work.h",
]
BELOW_EXEC = ["sim/abi/", "sim/check/", "sim/lowering/", "sim/machine/", "sim/support/"]
EXEC = [*BELOW_EXEC, *MODEL_RESULTS, "models/workload.h", "sim/report/", "sim/exec/"]
MAY_INCLUDE = {
    "sim/isa": [],
    "sim/abi": [],
    "sim/ascendc": ["sim/abi/"],
    "sim/check": [],
    "sim/lowering": [],
    "sim/support": ["sim/abi/", FINDING],
    "sim/report": [FINDING, *MODEL_RESULTS],
    "sim/advice": [
        *MODEL_RESULTS,
        "models/simulator.h",
        "models/workload.h",
        "models/workload_settings.h",
        "sim/lowering/",
        "sim/report/",
        "sim/support/",
    ],
    "sim/machine": ["sim/abi/", "sim/support/", "sim/report/report.h"],
    "sim/watch": [
        "sim/check/findings.h",
        "sim/exec/execution_listener.h",
        "sim/machine/",
        "sim/report/value_history.h",
    ],
    "sim/exec": EXEC,
    "sim/calls": EXEC,
    "sim/streams": [FINDING, "sim/check/access.h", "sim/machine/", "sim/support/"],
    "sim/runtime": [
        *EXEC,
        "sim/advice/",
        "sim/calls/",
        "sim/streams/",
        "sim/watch/",
        "models/simulator.h",
        "models/vcd_writer.h",
        "models/workload_settings.h",
    ],
    "sim/host": [*EXEC, "sim/runtime/", "sim/ascendc/"],
    "sim/platform": [*EXEC, "sim/runtime/", "sim/host/device_selector.h", "models/"],
    "models": ["sim/lowering/"],
    "ops": [],
}
# Kernels include these, so they must compile fast and need nothing installed.
KERNEL_FACING = ("sim/ascendc", "sim/abi", "ops")
SOURCES = [
    path.relative_to(ROOT).as_posix()
    for folder in ("sim", "models", "ops")
    for path in sorted((ROOT / folder).rglob("*"))
    if path.suffix in (".h", ".cpp", ".asc")
]


def forbidden_includes(source, text):
    folder = max((f for f in MAY_INCLUDE if source.startswith(f + "/")), key=len)
    for name in re.findall(r'^#include [<"](.*)[>"]', text, re.MULTILINE):
        if name.startswith(("sim/", "models/", "ops/", "python/")):
            allowed = folder != "ops" and name.startswith(
                (f"{folder}/", "sim/isa/", *MAY_INCLUDE[folder])
            )
        elif name.startswith(("systemc", "tlm")):
            allowed = folder in ("models", "sim/platform")
        else:
            allowed = folder not in KERNEL_FACING or not name.startswith(("boost/", "fmt/", "toml"))
        if not allowed:
            yield f"{source} includes {name}"


def test_each_folder_includes_only_what_lies_below_it():
    assert [f for s in SOURCES for f in forbidden_includes(s, (ROOT / s).read_text())] == []


@pytest.mark.parametrize(
    ("source", "name"),
    [("sim/isa/a.h", "models/chip.h"), ("sim/runtime/a.h", "systemc"), ("ops/a.h", "fmt/core.h")],
)
def test_an_include_that_points_upward_is_caught(source, name):
    assert list(forbidden_includes(source, f"#include <{name}>"))


def test_the_ops_use_no_name_of_ascsim():
    code = {s: re.sub(r"//.*", "", (ROOT / s).read_text()) for s in SOURCES if s.startswith("ops/")}
    assert code
    assert [source for source, text in code.items() if "ascsim" in text.lower()] == []


def test_no_two_classes_share_a_name():
    """The kernel headers are left out, since they must use the vendor's names."""
    texts = [(ROOT / s).read_text() for s in SOURCES if not s.startswith(("sim/ascendc", "ops"))]
    names = Counter(
        re.findall(r"^(?:class|struct) (\w+)(?: final| : .*)* \{", "".join(texts), re.M)
    )
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
