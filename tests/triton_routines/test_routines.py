"""The routines for Triton, each called alone with the checker on."""

import ascsim
import numpy as np
import pytest
from ascsim._triton.routines import find_routine
from triton_routines import cast_cases, copy_cases, elementwise_cases, layout_cases, reduce_cases  # noqa: F401
from triton_routines.cases import FAMILIES
from triton_routines.rig import Call, Rig


@pytest.fixture(scope="module")
def calls():
    return {name: list(make()) for name, make in FAMILIES.items()}


@pytest.fixture(scope="module")
def rig(compile_text, calls):
    return Rig(compile_text, [call for listed in calls.values() for call in listed])


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_agrees_with_numpy_and_takes_the_vendors_path(rig, calls, family):
    assert calls[family]
    for call in calls[family]:
        try:
            rig.check(call)
        except (AssertionError, ascsim.KernelError) as error:
            pytest.fail(f"{call.name}{call.arguments}\n{error}", pytrace=False)


def test_names_that_the_vendors_library_lacks_are_not_found():
    assert find_routine("vadd_1d_float") is not None
    for name in ("vadd_1d_int64_t", "vadd_4d_float", "vdiv_1d_int32_t", "mma_tile_half"):
        assert find_routine(name) is None


def test_findings_and_time_go_to_the_callers_line(rig):
    values = np.ones(64, np.float32)
    call = Call("vadd_1d_float").source(values, "strided").source(values, "strided")
    call.result(values).scratch("float", 0)
    line = 1 + next(i for i, text in enumerate(rig.text.splitlines()) if call.statement() in text)
    report, _, _ = rig.run(call)
    assert {row[1] for row in report._profile.calls if row[2] in ("GetValue", "SetValue")} == {line}
    call.arguments[2].address = 1 << 20
    with pytest.raises(ascsim.KernelError, match=f"kernel.asc:{line}"):
        rig.run(call)


def test_never_written_data_passes_through_a_scalar_loop_until_it_reaches_gm(rig):
    values = np.ones(64, np.float32)
    call = Call("vadd_1d_float").result(values).source(values, "strided").source(values, "strided")
    result, first, second = call.scratch("float", 0).arguments[:3]
    call.arguments[:3] = first, second, result
    with pytest.raises(ascsim.KernelError) as raised:
        rig.run(call, written=first.end)
    [finding] = raised.value.report.findings
    assert finding.kind == "uninitialized"
    assert "DataCopy" in str(finding).splitlines()[0]
    result.address = second.address  # outside what is copied out
    assert rig.run(call, written=first.end)[0].findings == []


def test_an_atomic_store_that_the_vendors_library_would_drop_is_refused(rig):
    values = np.ones((2, 50), np.float32)
    call = Call("store_ubuf_to_gm_2d_float").source(values, "strided")
    with pytest.raises(ascsim.KernelError, match="atomic store of a tile that is strided"):
        rig.run(call.result(values, in_gm=True).scalar(1))
