import math

import ascsim
import pytest
from ascsim._triton.ir import DYNAMIC, MemRef
from ascsim._triton.ir_reader import read_ir
from triton_kernels.ir_text import GM, UB, at, kernel_module

LIBRARY = '"/venv/site-packages/triton/language/standard.py":7:0'


def operations(body, arguments=None):
    return read_ir(kernel_module(arguments or {}, body)).regions[0].operations[0].regions[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("index", "index"),
        (f"memref<4x8xbf16, {UB}>", MemRef("bf16", "ub", 0, (4, 8), (8, 1))),
        (f"memref<3x?x2xi1, {UB}>", MemRef("i1", "ub", 0, (3, None, 2), (None, 2, 1))),
        (f"memref<f32, {GM}>", MemRef("f32", "gm", 0, (), ())),
        (
            f"memref<?x5xi8, strided<[?, -1], offset: ?>, {GM}>",
            MemRef("i8", "gm", None, (None, 5), (None, -1)),
        ),
    ],
)
def test_types(text, expected):
    assert operations("", {"x": text}).arguments[0].type == expected


def test_attributes_become_plain_values():
    body = f""""x.y"() <{{callee = @f, pipe = #hivm.pipe<PIPE_V>,
        sizes = array<i64: 3, {DYNAMIC}>}}>
        {{mark, low = 0xFF800000 : f32, n = -1 : i8, list = [{{text = "a\\22b"}}]}} : () -> ()"""
    assert operations(body).operations[0].attributes == {
        "callee": "f",
        "pipe": "PIPE_V",
        "sizes": [3, DYNAMIC],
        "mark": True,
        "low": -math.inf,
        "n": -1,
        "list": [{"text": 'a"b'}],
    }


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        (at(5), ("/src/kernel.py", 5)),
        (at(5, "/\\E5\\86\\85\\E6\\A0\\B8 1.py"), ("/内核 1.py", 5)),
        ('loc(callsite("/a.py":3:0 at "/b.py":9:0))', ("/a.py", 3)),
        (f'loc(callsite(callsite({LIBRARY} at {LIBRARY}) at "/b.py":9:0))', ("/b.py", 9)),
        ('loc(fused[unknown, "name"("/a.py":3:0)])', ("/a.py", 3)),
        ('loc("/tmp/module.hivm.opt.mlir":72:5)', None),
        ("loc(unknown)", None),
    ],
)
def test_the_place_is_the_innermost_line_of_the_users(location, expected):
    assert operations(f'"x.y"() : () -> () {location}').operations[0].place == expected


def test_a_use_is_the_value_that_was_defined():
    region = operations(
        """%pair:2 = "x.make"(%x) : (i32) -> (i32, i32)
        "x.loop"() ({ "x.use"(%pair#1, %x) <{operandSegmentSizes = array<i32: 0, 2>}>
                      : (i32, i32) -> () }, {}) : () -> ()""",
        {"x": "i32"},
    )
    make, loop, _ = region.operations
    assert [one.name for one in loop.walk()] == ["x.loop", "x.use"]
    use = loop.regions[0].operations[0]
    assert use.operand_groups() == [[], [make.results[1], region.arguments[0]]]


@pytest.mark.parametrize("text", ["", "not IR", kernel_module({}, "")[:-30], "%0 = %1"])
def test_other_text_is_a_compile_error(text):
    with pytest.raises(ascsim.CompileError, match="cannot read"):
        read_ir(text)
