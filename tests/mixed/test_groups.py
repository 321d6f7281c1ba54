"""Kernel types, the two builds of one source, and the flags between the two kinds of core."""

from pathlib import Path

import ascsim
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("mixed.asc")
CUBE, VECTOR = 7, 3  # what mark() gives in each build
BOTH_MODES = pytest.mark.parametrize("timing", [True, False])


@pytest.fixture(scope="module")
def a2():
    return ascsim.compile(SOURCE, chip="910B1")


@pytest.fixture(scope="module")
def a5():
    return ascsim.compile(SOURCE, chip="950")


def launch(program, kernel, *arguments, blocks=2, **options):
    """The rows of the vector cores, those of the cube cores, and the findings."""
    rows = np.zeros((3 * blocks, 8), np.int64)
    report = program.launch(
        kernel, rows, *arguments, blocks=blocks, raise_on_error=False, **options
    )
    return rows[: 2 * blocks], rows[2 * blocks :], report.findings


def kinds(findings):
    return sorted({(finding.kind, finding.severity) for finding in findings})


@BOTH_MODES
@pytest.mark.parametrize("blocks", [1, 30])  # the chip has 24 groups
@pytest.mark.parametrize(
    ("kernel", "key", "cubes", "vectors"),
    [
        ("one_and_two", 0, 1, 2),
        ("one_and_one", 0, 1, 1),
        ("one_and_none", 0, 1, 0),
        ("cube_only", 0, 1, 0),
        ("vector_only", 0, 0, 1),
        ("undeclared", 0, 0, 1),
        ("by_key", 0, 1, 0),
        ("by_key", 1, 1, 2),
    ],
)
def test_each_type_has_its_cores(a2, kernel, key, cubes, vectors, blocks, timing):
    on_vector, on_cube, findings = launch(a2, kernel, blocks=blocks, tiling_key=key, timing=timing)
    assert not findings
    assert [list(row[:5]) for row in on_vector if row[0]] == [
        [VECTOR, index, blocks, index % vectors, vectors] for index in range(vectors * blocks)
    ]
    assert [list(row[:5]) for row in on_cube if row[0]] == [
        [CUBE, index, blocks, 0, 1] for index in range(cubes * blocks)
    ]


def test_a_template_kernel_and_its_struct_reach_both_builds():
    program = ascsim.compile(SOURCE, chip="910B1", constants={"CUBE_MARK": 9})
    scale = program.struct("Scale")(factor=10)
    on_vector, on_cube, _ = launch(program, "takes_struct<1>", scale, blocks=1)
    assert (on_vector[0, 0], on_cube[0, 0]) == (31, 91)


@BOTH_MODES
@pytest.mark.parametrize("blocks", [2, 50])
def test_mode_2_orders_both_directions(a2, blocks, timing):
    on_vector, _, findings = launch(a2, "round_trip", 0, blocks=blocks, timing=timing)
    assert not findings
    sums = np.arange(1, 2 * blocks + 1).reshape(-1, 2).sum(axis=1)
    np.testing.assert_array_equal(on_vector[:, 1], np.repeat(sums, 2))


@BOTH_MODES
def test_a_missing_wait_races_and_a_missing_set_hangs(a2, timing):
    *_, findings = launch(a2, "round_trip", 1, timing=timing)
    race = next(finding for finding in findings if finding.kind == "race")
    assert "cube block" in str(race)
    assert ("flag-left-set", "warning") in kinds(findings)
    *_, findings = launch(a2, "round_trip", 2, timing=timing)
    assert kinds(findings) == [("deadlock", "error")]
    assert "cross-core flag 1" in str(findings[0])


@BOTH_MODES
def test_sync_all_of_both_kinds(a2, a5, timing):
    for program in (a2, a5):
        on_vector, on_cube, findings = launch(program, "meet_all", blocks=5, timing=timing)
        assert not findings
        assert {*on_vector[:, 1], *on_cube[:, 1]} == {5 * (CUBE + 2 * VECTOR)}


def test_sync_all_of_both_kinds_needs_both_and_room_for_all(a2):
    with pytest.raises(ascsim.KernelError, match="waits for cube cores"):
        a2.launch("meets_no_cube")
    *_, findings = launch(a2, "meet_all", blocks=25)
    assert "launch at most 24" in str(findings[-1])


def test_mode_0_joins_the_cores_of_one_kind(a2):
    on_vector, on_cube, findings = launch(a2, "meet_own_kind", blocks=3)
    assert not findings
    assert (set(on_vector[:, 1]), set(on_cube[:, 1])) == ({sum(range(7))}, {sum(range(4))})


@BOTH_MODES
@pytest.mark.parametrize(
    ("count", "window", "late", "waits", "expected"),
    [
        (15, 99, False, 15, []),
        (15, 99, True, 15, []),
        (40, 15, False, 40, []),
        (40, 16, False, 40, [("event-limit", "warning")]),
        (16, 99, False, 16, [("event-limit", "warning")]),
        (16, 99, True, 16, [("event-limit", "error")]),
        (20, 99, False, 2, [("event-limit", "error")]),
        (3, 99, False, 2, [("flag-left-set", "warning")]),
    ],
)
def test_a_counter_holds_15_sets(a2, count, window, late, waits, expected, timing):
    report = a2.launch("run_ahead", count, window, late, waits, raise_on_error=False, timing=timing)
    assert kinds(report.findings) == expected


@BOTH_MODES
def test_only_the_950_holds_back_a_single_pipe(a2, a5, timing):
    assert not a5.launch("wait_then_set", blocks=2, timing=timing).findings
    with pytest.raises(ascsim.KernelError, match="deadlock"):
        a2.launch("wait_then_set", timing=timing)


def test_the_scalar_unit_works_while_a_pipe_waits(a5):
    idle, busy = (a5.launch("work_while_waiting", cycles).cycles for cycles in (0, 1000))
    assert idle > 8 * 256  # the slow core's repeats
    assert busy == idle


@BOTH_MODES
def test_mode_4_pairs_the_cube_core_with_one_vector_core(a2, a5, timing):
    _, on_cube, findings = launch(a5, "one_partner", timing=timing)
    assert not findings
    np.testing.assert_array_equal(on_cube[:, 2:4], [[20, 22]] * 2)
    assert kinds(launch(a2, "one_partner", timing=timing)[2]) == [("unsupported", "error")]


def test_a_call_for_the_other_kind_of_core_does_nothing(a2):
    on_vector, on_cube, findings = launch(a2, "unguarded", blocks=1)
    assert (on_vector[0].tolist(), on_cube.any(), findings) == ([-1] * 8, False, [])
    assert kinds(launch(a2, "wrongly_guarded")[2]) == [("kernel-type", "warning")]
    *_, findings = launch(a2, "wrongly_declared")
    assert kinds(findings) == [("kernel-type", "error")]
    assert "Duplicate needs a vector core" in str(findings[0])
