"""Which kernels have a second vector core whose loads cannot matter."""

import pytest
from ascsim._triton.ir_reader import read_ir
from ascsim._triton.redundant_cores import has_redundant_core
from triton_kernels.ir_text import UB, array_of, constant, kernel_module, store

TILE = f"memref<8xf32, {UB}>"
STORE = store("x", "out", "f32", "zero")
READ_OF_TILE = f'%read = "memref.load"(%tile, %zero) : ({TILE}, index) -> f32\n'
EQUAL, UNEQUAL = 0, 1


def on_core(number, predicate, then, otherwise=""):
    end = '"scf.yield"() : () -> ()\n'
    return (
        constant("zero", 0)
        + constant("number", number)
        + '%core = "hivm.hir.get_sub_block_idx"() : () -> i64\n'
        + '%index = "arith.index_cast"(%core) : (i64) -> index\n'
        + f'%met = "arith.cmpi"(%index, %number) <{{predicate = {predicate} : i64}}>'
        + " : (index, index) -> i1\n"
        + f'"scf.if"(%met) ({{{then}{end}}}, {{{otherwise}{end}}}) : (i1) -> ()\n'
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(on_core(0, EQUAL, STORE), True, id="the first stores"),
        pytest.param(on_core(1, EQUAL, STORE), False, id="the second stores"),
        pytest.param(on_core(0, UNEQUAL, STORE), False, id="the others store"),
        pytest.param(on_core(0, EQUAL, STORE, STORE), False, id="each stores in its branch"),
        pytest.param(on_core(0, EQUAL, STORE) + STORE, False, id="both store afterwards"),
        pytest.param(on_core(0, EQUAL, STORE) + READ_OF_TILE, False, id="both read a number"),
        pytest.param(constant("zero", 0) + STORE, False, id="no condition"),
    ],
)
def test_the_second_core_is_redundant_only_if_it_has_no_effect(body, expected):
    module = read_ir(kernel_module({"out": array_of("f32"), "tile": TILE, "x": "f32"}, body))
    (entry,) = module.regions[0].operations
    assert has_redundant_core(entry) is expected
