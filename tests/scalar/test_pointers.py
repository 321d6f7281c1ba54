"""What clang lets ascsim see: accesses through pointers, UB arrays, callers and offsets."""

from pathlib import Path

import ascsim
import numpy as np
import pytest
from marked_lines import marked_line

SOURCE = Path(__file__).with_name("pointers.asc")
WRITERS = [
    *("store", "add", "add_by_tensor", "add_half", "add_member", "copy_struct", "clear"),
    "add_by_reference",
]

pytestmark = pytest.mark.usefixtures("needs_clang")


@pytest.fixture(scope="module")
def program():
    return ascsim.compile(SOURCE, "910B1")


def line_of(mark):
    return marked_line(SOURCE.read_text(), mark)


def findings(program, kernel, *arguments, **keywords):
    return program.launch(kernel, *arguments, raise_on_error=False, **keywords).findings


@pytest.mark.parametrize("kernel", WRITERS)
def test_every_store_is_checked(program, kernel):
    y = np.zeros(128, np.int32)
    assert findings(program, kernel, y) == []
    assert "race" in [finding.kind for finding in findings(program, kernel, y, blocks=2)]
    frozen = np.arange(128, dtype=np.int32)
    frozen.flags.writeable = False
    for checks in (True, False):
        assert program.launch(kernel, frozen, checks=checks, raise_on_error=False).errors
    np.testing.assert_array_equal(frozen, np.arange(128))


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize("way", ["pointer", "element"])
@pytest.mark.parametrize("memory", ["ub", "gm"])
def test_a_pointer_is_timed_as_the_calls_are(program, memory, way, checks):
    def run(kernel):
        x, y = np.arange(4096, dtype=np.int32), np.zeros(4096, np.int32)
        report = program.launch(kernel, x, y, 4096, checks=checks)
        np.testing.assert_array_equal(y, x + 1)
        return report

    by_call, other = run(f"{memory}_by_call"), run(f"{memory}_by_{way}")
    assert other.task_us == pytest.approx(by_call.task_us, rel=0.01)
    assert other.traffic == by_call.traffic


def test_ubuf_arrays_are_each_blocks_own_and_in_the_budget(program):
    y = np.zeros((4, 16), np.int32)
    report = program.launch("arrays", y, blocks=4)
    np.testing.assert_array_equal(y[:, :2], [[sum(range(100)), 5 * block] for block in range(4)])
    buffers = sorted(report.ub_buffers, key=lambda buffer: buffer.address)
    places = [(buffer.address, buffer.bytes) for buffer in buffers]
    assert places == [(0, 32), (32, 416), (448, 1024), (1472, 64)]
    assert buffers[1].line == line_of("outer")


def test_extern_arrays_share_the_rest_of_ub(program):
    y = np.zeros(2, np.int32)
    report = program.launch("dynamic_array", y)
    assert y.tolist() == [5, 7]
    places = [(buffer.address, buffer.bytes) for buffer in report.ub_buffers]
    assert sorted(places) == [(0, 32), (32, 192 * 1024 - 32)]


def test_ubuf_arrays_are_checked(program):
    y = np.zeros(8, np.int32)
    assert findings(program, "unwritten_array", y, 0) == []
    for kernel, kind, mark in [
        ("unwritten_array", "uninitialized", "unwritten"),
        ("large_array", "ub-overflow", "too large"),
    ]:
        [finding] = findings(program, kernel, y, 1)
        assert (finding.kind, finding.line) == (kind, line_of(mark))
    assert findings(program, "tensor_on_array", y, 64) == []
    [overlap] = findings(program, "tensor_on_array", y, 32)
    assert (overlap.kind, overlap.severity) == ("operand-overlap", "warning")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((3, 8, 8), [["in Scale", "inner call", "first call"]]),
        ((8, 3, 8), [["in Scale", "inner call", "second call"]]),
        ((3, 3, 8), [["in Scale", "inner call", call] for call in ("first call", "second call")]),
        ((8, 8, 3), [["in ScaleOnce"]]),
    ],
)
def test_a_fault_in_a_shared_function_names_the_calls(program, arguments, expected):
    found = [one for one in findings(program, "callers", *arguments) if one.kind == "misaligned"]
    lines = [[one.line, *(note.line for note in one.notes if note.line)] for one in found]
    assert lines == [[line_of(mark) for mark in marks] for marks in expected]


@pytest.mark.parametrize(("left", "mark"), [(1, "left call"), (0, "right call")])
def test_calls_in_two_branches_are_told_apart(program, left, mark):
    finding = findings(program, "either_caller", left, 3)[0]
    assert [note.line for note in finding.notes if note.line] == [line_of(mark)]


def test_a_race_names_the_caller_of_its_earlier_access(program):
    [race] = findings(program, "race_with_callee", np.zeros(8, np.int32))
    lines = [race.line, *(note.line for note in race.notes if note.line)]
    assert lines == [line_of(at) for at in ("unordered add", "in Fill", "unordered fill")]


@pytest.mark.parametrize("mark", ["by pointer", "before widening", "by narrowing", "in a member"])
def test_an_offset_that_wraps_gets_a_warning(program, mark):
    kernel, table = f"wraps_{mark.replace(' ', '_')}", np.zeros(1 << 21, np.uint8)
    assert findings(program, kernel, table, 1, 1 << 20) == []
    [wrap] = findings(program, kernel, table, 4097, 1 << 20)
    assert (wrap.kind, wrap.severity) == ("offset-overflow", "warning")
    assert wrap.line == line_of(mark)
    assert f"{4097 << 20} does not fit in 32 bits, and wraps to {1 << 20}" in wrap.message


def test_a_hash_and_a_negative_step_may_wrap(program):
    assert findings(program, "meant_to_wrap", np.zeros(64, np.uint8), 4097, 1 << 20) == []
