"""Registered operators, through their own host code."""

import pickle

import ascsim
import ml_dtypes
import numpy as np
import pytest
from ascsim._operators.folder import OperatorFolder, snake_case

RNG = np.random.default_rng(0)
X, BIAS = RNG.standard_normal((2, 50, 1001), np.float32)


def test_the_tiling_function_chooses_the_key_and_the_blocks(scale_add):
    r = scale_add(X, BIAS, scale=3)
    np.testing.assert_array_equal(r.outputs[0], X * np.float32(3) + BIAS)
    tile = 192 * 1024 // 16 // 4
    assert dict(r.tiling) == {"length": X.size, "tile": tile, "scale": 3}
    assert (r.tiling.key, r.tiling.workspace_bytes) == (1, 16 << 20)
    assert r.tiling.blocks == r.report.blocks == -(-X.size // tile)
    assert r.report.findings == []


def test_the_types_and_a_missing_input_choose_another_kernel(scale_add):
    x = X.astype(np.float16)
    r = scale_add(x)
    assert (r.outputs[0].dtype, r.tiling.key) == (np.float16, 0)
    np.testing.assert_array_equal(r.outputs[0], x)


def test_host_code_sees_a_changed_chip(scale_add):
    chip = scale_add.chip.replace({"core.count": 4, "ub.bytes": 64 << 10})
    r = scale_add(X, bias=BIAS, chip=chip)
    assert (r.tiling.blocks, r.tiling["tile"]) == (4, 1024)
    np.testing.assert_array_equal(r.outputs[0], X + BIAS)


def test_a_study_overrides_fields_blocks_and_the_key(scale_add):
    y = np.empty_like(X)
    usual = scale_add(X, BIAS)
    r = scale_add(X, BIAS, outputs=[y], tiling={"tile": 128, "scale": 2}, blocks=2)
    assert r.outputs[0] is y
    np.testing.assert_array_equal(y, 2 * X + BIAS)
    assert (r.report.blocks, r.tiling["length"]) == (2, X.size)
    assert r.report.task_us > 2 * usual.report.task_us
    with pytest.raises(ascsim.KernelError, match=r"scale_add\.cpp:\d+: error"):
        scale_add(X, tiling_key=1)  # which reads the bias
    with pytest.raises(TypeError, match="no field 'tiles'"):
        scale_add(X, BIAS, tiling={"tiles": 1})


def test_nothing_is_launched_for_empty_outputs(scale_add):
    r = scale_add(np.zeros((0, 3), np.float32))
    assert (r.outputs[0].shape, r.report.launches, r.tiling) == ((0, 3), 0, None)


def test_an_operator_pickles_for_a_sweeps_workers(scale_add):
    copy = pickle.loads(pickle.dumps(scale_add))
    assert copy(X, BIAS).report.cycles == scale_add(X, BIAS).report.cycles


@pytest.mark.parametrize(
    ("inputs", "keywords", "error", "message"),
    [
        ((), {}, TypeError, "input 'x' of ScaleAdd is required"),
        ((X, X, 2.0), {}, TypeError, "takes 2 inputs .* attributes go by name"),
        ((X,), {"x": X}, TypeError, "given twice"),
        ((X,), {"scales": 2}, TypeError, "the attributes of ScaleAdd are: scale"),
        ((X,), {"scale": "2"}, TypeError, "attribute 'scale' of ScaleAdd must be a number"),
        ((X, X.astype("f2")), {}, TypeError, "does not take x=DT_FLOAT, bias=DT_FLOAT16"),
        ((X.T,), {}, ValueError, "input 'x' of ScaleAdd is not contiguous"),
        ((X,), {"outputs": X}, TypeError, "outputs= takes a list"),
        ((X,), {"chip": "950"}, ValueError, "compiled for dav-2201"),
        ((X, X[1:]), {}, ValueError, r"(?s)GRAPH_FAILED.*cpp:\d+: error: bias must have the shape"),
    ],
)
def test_a_bad_call_is_refused(scale_add, inputs, keywords, error, message):
    with pytest.raises(error, match=message):
        scale_add(*inputs, **keywords)


def run_probe(probe, extra=None, **keywords):
    total, marks = np.ones(1, np.float32), np.zeros(1, np.int32)
    return probe(total, extra, outputs=[None, marks], **{"axes": [], **keywords}), total


def test_attributes_of_every_kind_reach_the_kernel_through_nested_structs(probe):
    r, total = run_probe(probe)
    lists = {"flags": 0b101, "weights": [0.25, 0.5, 0.75], "rows": 32}
    assert dict(r.tiling) == {"letters": 4, "lists": lists, "slot": 0, "cores": 48}
    assert r.outputs[0] is total
    assert total[0] == 1 + 0.5 + 32 + 4
    assert r.outputs[1][0] == 50000 + 100 * 9 + 8  # InitValue, and the first type of `extra`

    given = {"how": "finely", "flags": [0, True], "weights": np.arange(3), "rows": [[5], [0, -7]]}
    r, total = run_probe(probe, **given, axes=(1, 2), tiling={"lists": {"flags": 9}})
    assert r.tiling["lists"] == {"flags": 9, "weights": [0, 1, 2], "rows": -2}
    assert (r.tiling["slot"], total[0]) == (2, 1 + 1 - 2 + 6)


@pytest.mark.slow
def test_an_optional_input_sets_its_type_macros(probe):
    r, _ = run_probe(probe, np.ones((), ml_dtypes.bfloat16))
    assert r.outputs[1][0] == 50000 + 100 * 27 + 2


def test_the_kernel_gets_the_workspace_without_the_systems_part(probe):
    assert run_probe(probe, tiling={"slot": 255})[0].tiling.workspace_bytes == (16 << 20) + 1024
    with pytest.raises(ascsim.KernelError, match="out-of-bounds"):
        run_probe(probe, tiling={"slot": 256})


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("log", r"returned GRAPH_FAILED. Its log:\nprinted .+\n\S+cpp:\d+: error: 7 is too many$"),
        ("throw", "threw an exception: out of ideas"),
        ("null", "used a null pointer"),
        ("data", "read a tensor's data, .* ValueDepend"),
        ("abort", "aborted"),
        ("idle", "asks for 0 blocks"),
    ],
)
def test_a_tiling_function_that_fails_raises(probe, capfd, how, message):
    with pytest.raises(ValueError, match=f"the tiling function of Probe {message}"):
        run_probe(probe, how=how)
    assert capfd.readouterr() == ("", "")


def test_what_a_tiling_function_prints_is_not_lost(probe, capfd):
    run_probe(probe, how="chat")
    assert capfd.readouterr().out == "all is well\n"


def test_an_output_without_shape_inference_must_be_given(probe):
    with pytest.raises(ValueError, match="no shape for output 'marks'"):
        probe(np.ones(1, np.float32), axes=[])
    with pytest.raises(TypeError, match="attribute 'axes' of Probe is required"):
        probe(np.ones(1, np.float32))


def test_a_template_kernel_with_a_list_of_inputs_and_a_computed_shape(keep_above):
    parts = [RNG.integers(-50, 50, shape, np.int32) for shape in [(7, 9), (), (0,), (31,)]]
    r = keep_above(parts, 10, step=2, negate=True)
    taken = np.concatenate([part.reshape(-1)[::2] for part in parts])
    np.testing.assert_array_equal(r.outputs[0], -taken[taken > 10])
    assert r.tiling.key == 3 | 1 << 8 | 1 << 12  # DT_INT32, the second declared step, and true
    assert dict(r.tiling) == {"threshold": 10}


def test_an_instance_that_the_device_would_lack_is_refused(keep_above):
    parts = [np.zeros(4, np.int64)]
    with pytest.raises(ValueError, match="Element=int64_t, kStep=3, kNegate=0, which ASCENDC_TPL"):
        keep_above(parts, 0, step=3)
    with pytest.raises(ValueError, match="does not allow the value 4 for kStep"):
        keep_above(parts, 0, step=4)
    with pytest.raises(ValueError, match=r"is 0\.5, which int64 does not hold"):
        keep_above(parts, 0.5, step=2)


def test_a_folder_that_is_not_one_operator_says_so(project_folder, tmp_path):
    with pytest.raises(ValueError, match="several operators; name one of KeepAbove, Probe"):
        ascsim.load_op(project_folder)
    with pytest.raises(ascsim.CompileError, match="there is no op_host"):
        ascsim.load_op(tmp_path)
    for part in ("op_host", "op_kernel"):
        (tmp_path / part).mkdir()
    (tmp_path / "op_host" / "a.cpp").write_text("int broken = ;")
    with pytest.raises(ascsim.CompileError, match=r"a\.cpp:1:\d+: error"):
        ascsim.load_op(tmp_path)


def test_files_are_chosen_by_architecture_and_by_operator(tmp_path):
    files = {
        "op_host/pool.cpp": "OP_ADD(BEVPool);",
        "op_host/pool_grad.cpp": "OP_ADD(BEVPoolGrad);",
        "op_host/helpers.cpp": "",
        "op_host/arch35/pool.cpp": "OP_ADD(BEVPool);",
        "op_host/op_api/aclnn_pool.cpp": "",
        "op_kernel/bev_pool.cpp": "",
        "op_kernel/arch35/bev_pool.cpp": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for arch, own in [("dav-2201", ""), ("dav-3510", "arch35/")]:
        folder = OperatorFolder(tmp_path, arch)
        found = [*folder.host_sources("bev_pool"), folder.kernel_file(snake_case("BEVPool"))]
        expected = ["op_host/helpers.cpp", f"op_host/{own}pool.cpp", f"op_kernel/{own}bev_pool.cpp"]
        assert set(found) == {tmp_path / name for name in expected}
