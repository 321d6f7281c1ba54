"""Each kind of argument that a launch takes."""

import struct
import sys
from types import SimpleNamespace

import ascsim
import ml_dtypes
import numpy as np
import pytest

SCALARS = {"a": -128, "b": 2**63, "c": 0.1, "d": 0.1, "e": 3, "f": True, "g": np.uint8(1)}


def test_scalars_are_converted_to_the_parameters_types(program):
    out = np.zeros(7)
    program.launch("scalars", out, *SCALARS.values())
    assert out.tolist() == [-128, 2**63, float(np.float32(0.1)), float(np.float16(0.1)), 3, 1, 1]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("a", 128, ValueError),
        ("a", 1.0, TypeError),
        ("a", np.zeros(2, np.int8), TypeError),
        ("b", -1, ValueError),
        ("b", 2**64, ValueError),
        ("c", 1e39, ValueError),
        ("c", 10**400, ValueError),
        ("c", "1", TypeError),
        ("c", None, TypeError),
        ("d", 65520, ValueError),
        ("f", 2, ValueError),
        ("g", 256, ValueError),
    ],
)
def test_a_scalar_that_does_not_fit_is_refused_by_name(program, name, value, error):
    with pytest.raises(error, match=f"argument '{name}' of scalars"):
        program.launch("scalars", np.zeros(7), *(SCALARS | {name: value}).values())


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ([0.0] * 7, TypeError, "not list"),
        (4096, TypeError, "not int"),
        (np.zeros(14, np.float32), TypeError, "points to float64, but the array holds float32"),
        (np.zeros(14)[::2], ValueError, "not contiguous"),
        (np.zeros(7, ">f8"), ValueError, "byte order"),
        (np.zeros(7, object), TypeError, "Python objects"),
    ],
)
def test_what_cannot_be_gm_is_refused(program, value, error, words):
    with pytest.raises(error, match=f"argument 'out' of scalars.*{words}"):
        program.launch("scalars", value, *SCALARS.values())


def test_a_wrong_count_shows_the_signature(program):
    with pytest.raises(TypeError, match=r"add\(.* x, .* count\) takes 4 arguments, not 1"):
        program.launch("add", None)


def test_overlapping_arrays_share_an_allocation(program):
    data = np.arange(768, dtype=np.float32)
    expected = data[:512] + data[256:]
    program.launch("add", data[:512], data[256:], data[:512], 512)
    np.testing.assert_array_equal(data[:512], expected)


def test_none_is_a_null_pointer_and_one_workspace_is_one_buffer(program):
    out, scratch = np.ones(1, np.int64), ascsim.workspace(64)
    program.launch("distance", out, b"bytes", None)
    assert out[0] == -1
    program.launch("distance", out, scratch, scratch)
    assert out[0] == 0


def test_an_empty_array_holds_nothing_even_inside_another(program):
    data = np.zeros(256, np.float32)
    with pytest.raises(ascsim.KernelError, match="argument 'x'"):
        program.launch("add", data[:0], data, data, 256)


def test_a_read_only_array_may_be_read_but_not_written(program):
    frozen, out = np.ones(256, np.float32), np.zeros(256, np.float32)
    frozen.flags.writeable = False
    program.launch("add", frozen, frozen, out, 256)
    with pytest.raises(ascsim.KernelError, match="read-only"):
        program.launch("add", out, out, frozen, 256)
    assert (out == 2).all() and (frozen == 1).all()


@pytest.fixture(scope="module")
def tiling_type(program):
    return program.struct("shapes::Tiling")


@pytest.fixture(scope="module")
def tiling(tiling_type):
    return tiling_type(flag=1, rows=2**40, sizes=[4, 5, 6], spans=[{}, {"last": -7}])


def test_a_struct_has_the_compilers_layout_and_its_own_defaults(tiling):
    assert bytes(tiling) == struct.pack("=B7xQf3i4h", 1, 2**40, 1.5, 4, 5, 6, 0, 0, 0, -7)


def test_a_packed_struct_is_packed(program):
    assert bytes(program.struct("Packed")(tag=1, length=2)) == struct.pack("=BI", 1, 2)


def test_a_struct_is_passed_by_value(program, tiling):
    out = np.zeros(5)
    program.launch("by_value", out, tiling)
    assert out.tolist() == [1, 2**40, 1.5, 6, -7]
    with pytest.raises(ValueError, match="has 3 bytes, but a shapes::Tiling has 40"):
        program.launch("by_value", out, b"abc")


@pytest.mark.parametrize(("key", "expected"), [(7, 2**40), (9, -1), (0, -2)])
def test_a_registered_operator_gets_its_tiling_key_and_workspace(program, tiling, key, expected):
    out = np.zeros(2)
    program.launch("registered", out, ascsim.workspace(8), tiling, tiling_key=key)
    assert out.tolist() == [expected, 6 - 7 + 1.5]


@pytest.mark.parametrize(
    ("fields", "error", "words"),
    [
        ({"row": 1}, TypeError, "no field 'row'; its fields are: .*rows"),
        ({"kRank": 1}, TypeError, "no field 'kRank'"),
        ({"sizes": [1] * 4}, ValueError, "sizes holds 3 elements"),
        ({"spans": [{"first": 2**15}]}, ValueError, r"spans\[0\]\.first is 32768"),
    ],
)
def test_a_bad_field_is_named(tiling_type, fields, error, words):
    with pytest.raises(error, match=words):
        tiling_type(**fields)


def test_an_unknown_struct_is_refused(program):
    with pytest.raises(ValueError, match="no struct 'Nothing'"):
        program.struct("Nothing")


class FakeTensor:
    """The part of torch.Tensor that ascsim uses. As there, numpy() refuses bfloat16."""

    def __init__(self, array):
        self.array, self.dtype, self.device = array, array.dtype, SimpleNamespace(type="cpu")

    def detach(self):
        return self

    def view(self, dtype):
        return FakeTensor(self.array.view(dtype))

    def numpy(self):
        assert self.dtype != ml_dtypes.bfloat16
        return self.array


def test_a_tensor_is_changed_in_place(program, monkeypatch):
    fake = SimpleNamespace(Tensor=FakeTensor, bfloat16=ml_dtypes.bfloat16, int16=np.int16)
    monkeypatch.setitem(sys.modules, "torch", fake)
    tensor = FakeTensor(np.zeros(2, ml_dtypes.bfloat16))
    program.launch("store", tensor, 1)
    assert tensor.array.tolist() == [0, 2.5]


def test_a_real_torch_tensor_is_changed_in_place(program):
    torch = pytest.importorskip("torch")
    tensor = torch.zeros(2, dtype=torch.bfloat16, requires_grad=True)
    program.launch("store", tensor, torch.tensor(1))
    assert tensor.tolist() == [0, 2.5]
