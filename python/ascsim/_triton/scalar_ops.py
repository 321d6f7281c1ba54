"""Translates arithmetic on single numbers, to the functions of sim/ascendc/triton/arith.h."""

import math

from ascsim._triton.ir import IrOperation, IrValue
from ascsim._triton.writer import Handler, KernelWriter

_SAME_TYPE = {
    "arith": "addi subi muli andi ori xori shli shrui shrsi minui maxui minsi maxsi divui remui "
    "divsi remsi ceildivui ceildivsi floordivsi addf subf mulf divf remf minnumf maxnumf "
    "minimumf maximumf negf",
    "math": "absi absf sqrt rsqrt floor ceil round roundeven copysign",
}
_CONVERSIONS = (
    "extsi extui trunci index_cast index_castui sitofp uitofp fptosi fptoui extf truncf bitcast"
)
# By the number of the predicate.
_INTEGER_TESTS = ("==", "!=", "<", "<=", ">", ">=", "<", "<=", ">", ">=")
_SIGNED_TESTS = range(2, 6)
_FLOAT_TESTS = (
    *("false", "{a} == {b}", "{a} > {b}", "{a} >= {b}", "{a} < {b}", "{a} <= {b}"),
    *("__builtin_islessgreater({a}, {b})", "!__builtin_isunordered({a}, {b})"),
    *("!__builtin_islessgreater({a}, {b})", "!({a} <= {b})", "!({a} < {b})", "!({a} >= {b})"),
    *("!({a} > {b})", "{a} != {b}", "__builtin_isunordered({a}, {b})", "true"),
)


def arith_call(writer: KernelWriter, name: str, types: list[str], operands: list[str]) -> str:
    writer.listing.headers.add("sim/ascendc/triton/arith.h")
    return f"arith::{name}<{', '.join(types)}>({', '.join(operands)})"


def _float_literal(number: float) -> str:
    if math.isnan(number):
        return '__builtin_nanf("")'
    return f"{number!r}F".replace("infF", "__builtin_inff()")


def _constant(writer: KernelWriter, operation: IrOperation) -> None:
    """Each use spells the number out. One of another type than int32_t or float says which."""
    (result,), number = operation.results, operation.attributes["value"]
    cpp_type = writer.cpp_type(result.type)
    if cpp_type == "bool":
        literal = "true" if number else "false"
    elif isinstance(number, float):
        literal = _float_literal(number)
    else:
        literal = "INT64_MIN" if number == -(2**63) else str(number)
    is_plain = cpp_type in ("bool", "float", "int32_t", "int64_t")
    writer.values[result] = literal if is_plain else f"{cpp_type}({literal})"


def _call(writer: KernelWriter, name: str, typed: list[IrValue], operands: list[IrValue]) -> str:
    types = [writer.cpp_type(one.type) for one in typed]
    return arith_call(writer, name, types, [writer.scalar(one) for one in operands])


def _same_type(writer: KernelWriter, operation: IrOperation) -> None:
    name = operation.name.partition(".")[2]
    writer.define(operation.results[0], _call(writer, name, operation.results, operation.operands))


def _conversion(writer: KernelWriter, operation: IrOperation) -> None:
    name, typed = operation.name.partition(".")[2], operation.results + operation.operands
    writer.define(operation.results[0], _call(writer, name, typed, operation.operands))


def _wide_product(writer: KernelWriter, operation: IrOperation) -> None:
    upper = "mulhisi" if operation.name == "arith.mulsi_extended" else "mulhiui"
    for name, result in zip(("muli", upper), operation.results, strict=True):
        writer.define(result, _call(writer, name, [result], operation.operands))


def _fused_multiply_add(writer: KernelWriter, operation: IrOperation) -> None:
    operands = ", ".join(map(writer.scalar, operation.operands))
    writer.define(operation.results[0], f"__builtin_fmaf({operands})")


def _compare_integers(writer: KernelWriter, operation: IrOperation) -> None:
    predicate = operation.attributes["predicate"]
    reading = "as_signed" if predicate in _SIGNED_TESTS else "as_unsigned"
    a, b = (_call(writer, reading, [one], [one]) for one in operation.operands)
    if predicate < _SIGNED_TESTS.stop and operation.operands[0].type != "i1":
        a, b = map(writer.scalar, operation.operands)  # C++ compares these in the same way.
    writer.define(operation.results[0], f"{a} {_INTEGER_TESTS[predicate]} {b}")


def _compare_floats(writer: KernelWriter, operation: IrOperation) -> None:
    a, b = (f"float({writer.scalar(one)})" for one in operation.operands)
    test = _FLOAT_TESTS[operation.attributes["predicate"]]
    writer.define(operation.results[0], test.format(a=a, b=b))


def _select(writer: KernelWriter, operation: IrOperation) -> None:
    """Of numbers, or of views, as for double buffering."""
    condition, first, second = operation.operands
    pairs = iter(zip(writer.parts([first]), writer.parts([second]), strict=True))

    def chosen(cpp_type: str) -> str:
        (_, a), (_, b) = next(pairs)
        return a if a == b else writer.constant(cpp_type, f"{writer.scalar(condition)} ? {a} : {b}")

    writer.bind(operation.results, chosen)


HANDLERS: dict[str, Handler] = {
    **{
        f"{dialect}.{n}": _same_type for dialect, names in _SAME_TYPE.items() for n in names.split()
    },
    **{f"arith.{name}": _conversion for name in _CONVERSIONS.split()},
    "arith.constant": _constant,
    "llvm.mlir.constant": _constant,
    "arith.mulsi_extended": _wide_product,
    "arith.mului_extended": _wide_product,
    "math.fma": _fused_multiply_add,
    "arith.cmpi": _compare_integers,
    "arith.cmpf": _compare_floats,
    "arith.select": _select,
}
