"""A row's last load runs on into what follows the row. Only the lanes that are used can race."""

import numpy as np
import pytest
from reg.registers import VectorFunctions

snippet = VectorFunctions()
ROW = 80  # floats: the second load covers 48 more
TWICE = "for (uint16_t i = 0; i < 2; ++i)"
LOAD = "R::LoadAlign(x, a + 64 * i)"
GM = "GlobalTensor<T> gm; gm.SetGlobalBuffer((T*)home)"
BARRIER = "R::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()"

# The results follow the row, in a scratch tensor. p[0] of them are then kept.
ONTO_RESULTS = snippet(
    f"{TWICE} {{ R::LoadAlign(x, g + 64 * i); R::Add(z, x, x, all); "
    f"R::StoreAlign(g + {ROW} + 64 * i, z, all); }}",
    before=f"DataCopy(G(T), A(T), {ROW})",
    after=f"Adds(C(T), G(T)[{ROW}], 0.0f, p[0])",
)


def test_lanes_that_overtake_a_store_race_only_if_they_reach_gm(run):
    a = np.arange(ROW, dtype=np.float32)
    np.testing.assert_array_equal(run(ONTO_RESULTS, p=[ROW], a=a).c.view(np.float32)[:ROW], 2 * a)
    (finding,) = run(ONTO_RESULTS, p=[ROW + 1], faults=True).report.findings
    assert (finding.kind, finding.severity) == ("race", "error")
    assert "LocalMemBar" in str(finding)


# m covers the first p[0] elements. Whether each use of x keeps to them.
USES = {
    "masked store": ("R::Abs(z, x, all); R::StoreAlign(c + 64 * i, z, m)", True),
    "masked arithmetic": ("R::Abs(z, x, m); R::StoreAlign(c + 64 * i, z, all)", True),
    "masked sum": ("R::Reduce(z, x, m); R::StoreAlign(c + 64 * i, z, all)", True),
    "in place": ("R::Abs(z, x, m); R::StoreAlign(a + 64 * i, z, m)", True),
    "before a barrier": (f"R::StoreAlign(c + 64 * i, x, m); {BARRIER}", True),
    "counted store": ("R::Store(c + 64 * i, x, i == 0 ? 64 : p[0] - 64)", True),
    "whole store": ("R::StoreAlign(b, x, m); R::StoreAlign(c + 64 * i, x, all)", False),
    "whole sum": ("R::Reduce(z, x, all); R::StoreAlign(c + 64 * i, z, m)", False),
    "moved lanes": ("R::DeInterleave(z, y, x, x); R::StoreAlign(c + 64 * i, z, m)", False),
    "selected": ("R::Duplicate(y, 0); R::Select(z, y, x, m); R::StoreAlign(c, z, all)", False),
    "merged": (
        "R::Duplicate(y, 0); R::Add<T, MERGING>(x, y, y, m); R::StoreAlign(c, x, all)",
        False,
    ),
}
COPY = f"{GM}; DataCopy(A(T)[{ROW}], gm, {ROW})"
CASES = [
    pytest.param(
        snippet(
            f"uint32_t left = p[0]; {TWICE} {{ m = R::UpdateMask<T>(left); {LOAD}; {use}; }}",
            **{when: COPY},
        ),
        keeps_to_mask,
        id=f"{name}, copy {when}",
    )
    for name, (use, keeps_to_mask) in USES.items()
    for when in ("before", "after")
]


@pytest.mark.parametrize(("text", "keeps_to_mask"), CASES)
def test_a_copy_into_the_next_row_races_only_with_lanes_in_use(run, text, keeps_to_mask):
    assert set(run(text, p=[ROW], faults=True).kinds) == (set() if keeps_to_mask else {"race"})
    assert set(run(text, p=[ROW + 1], faults=True).kinds) == {"race"}
