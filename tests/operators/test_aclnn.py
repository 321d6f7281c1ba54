"""The generated aclnn calls, as a binding uses them: through dlsym, on the host's own memory."""

import ctypes
import json
from ctypes import byref, c_bool, c_double, c_int64, c_uint64, c_void_p

import ascsim
import numpy as np
import pytest
from ascsim._operators import packaged_kernel
from ascsim._operators.aclnn import write_package

TYPES = {"float32": 0, "float16": 1, "int32": 3, "int64": 9}
INVALID = 161002
RNG = np.random.default_rng(1)


class Caller:
    def __init__(self, library):
        self.library = ctypes.CDLL(str(library))
        for kind in ("Tensor", "TensorList", "Scalar", "IntArray", "FloatArray", "BoolArray"):
            getattr(self.library, f"aclCreate{kind}").restype = c_void_p
        self.library.aclGetRecentErrMsg.restype = ctypes.c_char_p

    def tensor(self, array, shape=None):
        dims = (c_int64 * array.ndim)(*(shape or array.shape))
        strides = (c_int64 * array.ndim)(*(s // array.itemsize for s in array.strides))
        rank, data = c_uint64(array.ndim), c_void_p(array.ctypes.data)
        facts = (dims, rank, TYPES[array.dtype.name], strides, c_int64(0), 2, dims, rank, data)
        return c_void_p(self.library.aclCreateTensor(*facts))

    def array(self, kind, element, values):
        create = getattr(self.library, f"aclCreate{kind}")
        return c_void_p(create((element * len(values))(*values), c_uint64(len(values))))

    def prepare(self, name, *arguments):
        size, executor = c_uint64(), c_void_p()
        function = getattr(self.library, f"aclnn{name}GetWorkspaceSize")
        return function(*arguments, byref(size), byref(executor)), size, executor

    def run(self, name, size, executor):
        return getattr(self.library, f"aclnn{name}")(c_void_p(8), size, executor, None)

    def __call__(self, name, *arguments):
        status, size, executor = self.prepare(name, *arguments)
        return status or self.run(name, size, executor)


@pytest.fixture(scope="module")
def package(tmp_path_factory, scale_add, probe, keep_above):
    projects = [operator._project for operator in (scale_add, probe, keep_above)]
    return write_package(tmp_path_factory.mktemp("it's a package"), projects)


@pytest.fixture(scope="module")
def aclnn(package):
    return Caller(package)


def test_strided_tensors_are_made_contiguous_and_the_time_is_that_of_python(aclnn, scale_add):
    x, bias = RNG.standard_normal((2, 90, 70), np.float32)
    y = np.zeros((70, 180), np.float32)
    with ascsim.Session() as session:
        tensors = aclnn.tensor(x.T), aclnn.tensor(bias.reshape(70, 90)), aclnn.tensor(y[:, ::2])
        assert aclnn("ScaleAdd", *tensors[:2], c_double(2), tensors[2]) == 0
    np.testing.assert_array_equal(y[:, ::2], 2 * x.T + bias.reshape(70, 90))
    assert not y[:, 1::2].any()
    assert session.report.task_us == pytest.approx(scale_add(x, bias).report.task_us, rel=0.05)


def test_the_first_phase_refuses_with_a_reason(aclnn):
    x = np.zeros((4, 8), np.float32)
    whole, part, other = aclnn.tensor(x), aclnn.tensor(x[1:]), aclnn.tensor(x.view(np.int32))
    refusals = {
        "'x' is required, but it is null": (None, None, whole),
        "bias must have the shape of x": (whole, part, whole),
        "'bias' is not contiguous": (whole, aclnn.tensor(x.T), whole),
        "does not take x=DT_FLOAT, y=DT_INT32": (whole, None, other),
    }
    with ascsim.Session() as session:
        for message, (first, bias, out) in refusals.items():
            assert aclnn("ScaleAdd", first, bias, c_double(1), out) == INVALID
            assert message in aclnn.library.aclGetRecentErrMsg().decode()
    assert session.reports == []


def test_a_misuse_of_the_second_phase_is_a_finding(aclnn):
    x = np.zeros(64, np.float32)
    fits, too_long = aclnn.tensor(x), aclnn.tensor(x, shape=[65])
    with pytest.raises(ascsim.KernelError) as raised, ascsim.Session():
        _, size, executor = aclnn.prepare("ScaleAdd", fits, fits, c_double(1), fits)
        assert aclnn.run("ScaleAdd", c_uint64(size.value - 1), executor) == INVALID
        assert aclnn.run("ScaleAdd", size, executor) == INVALID
        assert aclnn("ScaleAdd", too_long, too_long, c_double(1), too_long) == INVALID
    expected = ["the operator needs 16777216", "has been used up", "is 260 bytes at offset 0"]
    for text, finding in zip(expected, raised.value.report.findings, strict=True):
        assert text in finding.message


def test_versions_defaults_scalars_and_initial_values(aclnn):
    total, marks = np.ones(1, np.float32), np.zeros(1, np.int32)
    axes, weights = aclnn.array("IntArray", c_int64, [1]), np.float32([0, 8, 0])
    attributes = (b"ok", None, aclnn.array("FloatArray", ctypes.c_float, weights), axes)
    scalar = c_void_p(aclnn.library.aclCreateScalar(byref(c_int64(5)), TYPES["int64"]))
    with ascsim.Session() as session:
        assert aclnn("Probe", aclnn.tensor(total), *attributes, aclnn.tensor(marks)) == 0
        arguments = (aclnn.tensor(total), scalar, *attributes, aclnn.tensor(marks))
        _, size, executor = aclnn.prepare("ProbeV1", *arguments)
        aclnn.library.aclSetAclOpExecutorRepeatable(executor)
        assert [aclnn.run("ProbeV1", size, executor) for _ in range(2)] == [0, 0]
        assert aclnn.library.aclDestroyAclOpExecutor(executor) == 0
    assert (total[0], marks[0]) == (1 + 3 * (8 + 32 + 2), 50000 + 100 * 9 + 8)
    assert session.report.launches == 3


def test_a_list_of_tensors_a_host_array_and_a_computed_shape(aclnn):
    parts = [np.arange(9, dtype=np.int32).reshape(3, 3), np.int32([20, 21, 3])]
    kept = np.zeros(12, np.int32)
    listed = aclnn.array("TensorList", c_void_p, [aclnn.tensor(part).value for part in parts])
    threshold, out = aclnn.array("IntArray", c_int64, [4]), aclnn.tensor(kept)
    with ascsim.Session():
        assert aclnn("KeepAbove", listed, threshold, c_int64(2), c_bool(True), out) == 0
    dims, rank = ctypes.POINTER(c_int64)(), c_uint64()
    aclnn.library.aclGetViewShape(out, byref(dims), byref(rank))
    assert kept[: dims[0]].tolist() == [-6, -8, -20]
    assert rank.value == 1


def test_python_and_aclnn_lay_out_a_list_of_tensors_alike(aclnn, keep_above):
    parts = [np.ones(shape, np.int32) for shape in [(2, 3), (), (0,), (5,)]]
    # As sim/ascendc/base/tensor_list.h describes them: each tensor's index and rank, then extents.
    shapes = [2, 2, 3, 1 << 32, 0, 2 << 32 | 1, 0, 3 << 32 | 1, 5]
    listed = aclnn.array("TensorList", c_void_p, [aclnn.tensor(part).value for part in parts])
    threshold, kept = aclnn.array("IntArray", c_int64, [0]), np.zeros(12, np.int32)
    with ascsim.Session() as session:
        status = aclnn("KeepAbove", listed, threshold, c_int64(2), c_bool(True), aclnn.tensor(kept))
    from_python = keep_above(parts, 0, step=2, negate=True)
    for report in (session.report, from_python.report):
        assert list(map(int, report.stdout.split())) == [8 * (1 + len(shapes)), *shapes]
    assert status == 0
    assert kept[kept != 0].tolist() == from_python.outputs[0].tolist() == [-1] * (3 + 1 + 3)


def test_a_package_notices_damage_and_changed_host_code(package, tmp_path):
    facts = json.loads((package.parent / "ascsim" / "Probe.json").read_text())
    contents = {
        "damaged": "[",
        "another release": "{}",
        "has changed": json.dumps(facts | {"host_code": ""}),
    }
    for message, content in contents.items():
        (tmp_path / "Probe.json").write_text(content)
        with pytest.raises(ValueError, match=f"{message}.*build-op"):
            packaged_kernel.main(tmp_path / "Probe.json", "0")


def test_a_real_package_is_not_replaced(scale_add, tmp_path):
    (tmp_path / "op_api" / "lib").mkdir(parents=True)
    (tmp_path / "op_api" / "lib" / "libcust_opapi.so").write_text("for a device")
    with pytest.raises(FileExistsError, match="was not made by ascsim"):
        write_package(tmp_path, [scale_add._project])
    assert [path.name for path in (tmp_path / "op_api").iterdir()] == ["lib"]
    assert (tmp_path / "op_api" / "lib" / "libcust_opapi.so").read_text() == "for a device"
