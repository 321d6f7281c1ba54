"""The scalar op's operations that an IR instruction stands for.

Versions of clang spell the same work in different ways, which get the same operations here.
"""

from enum import IntEnum

from .inlining import CONVERSION
from .module import Statement


class ScalarOp(IntEnum):
    """As ScalarOperation in sim/isa/scalar_step.h."""

    INTEGER = 0
    MULTIPLY = 1
    DIVIDE = 2
    FLOAT = 3
    FLOAT_DIVIDE = 4
    CONVERT = 5
    LOAD = 6
    BRANCH = 7
    SPILL = 8


Chain = tuple[ScalarOp, ...]  # each operation needs the result of the one before

_ONE, _TWO = (ScalarOp.INTEGER,), (ScalarOp.INTEGER, ScalarOp.INTEGER)
_CHAINS: dict[str, Chain] = {
    **dict.fromkeys(("add", "sub", "and", "or", "xor", "shl", "lshr", "ashr"), _ONE),
    **dict.fromkeys(("icmp", "select", "fneg", "fabs", "copysign"), _ONE),
    **dict.fromkeys(("ctpop", "ctlz", "cttz", "bswap", "bitreverse"), _ONE),
    **dict.fromkeys(("smin", "smax", "umin", "umax", "abs", "fshl", "fshr"), _TWO),
    **dict.fromkeys(("uadd", "usub", "sadd", "ssub", "scmp", "ucmp"), _TWO),
    **dict.fromkeys(("mul", "umul", "smul"), (ScalarOp.MULTIPLY,)),
    **dict.fromkeys(("udiv", "sdiv", "urem", "srem"), (ScalarOp.DIVIDE,)),
    **dict.fromkeys(("fadd", "fsub", "fmul", "fcmp", "minnum", "maxnum"), (ScalarOp.FLOAT,)),
    **dict.fromkeys(("fma", "fmuladd"), (ScalarOp.FLOAT, ScalarOp.FLOAT)),
    **dict.fromkeys(("fdiv", "frem", "sqrt"), (ScalarOp.FLOAT_DIVIDE,)),
    **dict.fromkeys(
        ("fptosi", "fptoui", "sitofp", "uitofp", "fpext", "fptrunc"), (ScalarOp.CONVERT,)
    ),
    **dict.fromkeys(("floor", "ceil", "round", "rint", "nearbyint"), (ScalarOp.CONVERT,)),
}
_FREE = ("getelementptr", "extractvalue", "insertvalue", "extractelement", "insertelement")
TO_REMAINDER = (ScalarOp.MULTIPLY, ScalarOp.INTEGER)  # from a quotient to the remainder


def _name(statement: Statement) -> str:
    """The opcode, or the name of an intrinsic without its types."""
    if statement.callee.startswith("@llvm."):
        return statement.callee.split(".")[1]
    return "fpext" if CONVERSION.match(statement.callee) else statement.opcode


def is_pure(statement: Statement) -> bool:
    """Whether its result depends on its operands alone, and it does nothing else."""
    return statement.is_cast or statement.opcode in _FREE or _name(statement) in _CHAINS


def division_of(statement: Statement) -> tuple[str, ...] | None:
    """What the quotient and the remainder of the same division have in common."""
    if _CHAINS.get(statement.opcode) != (ScalarOp.DIVIDE,):
        return None
    return statement.opcode[0], *(operand.value for operand in statement.operands)


def _converts_constant(statement: Statement) -> bool:
    if not CONVERSION.match(statement.callee):
        return False
    # The optimiser drops an argument that is the same constant in every call.
    is_variable = any(operand.is_local for operand in statement.operands)
    return not is_variable or any(map(_converts_constant, statement.inputs))


def chain_of(statement: Statement) -> Chain:
    """Of a pure instruction."""
    chain = _CHAINS.get(_name(statement), ())
    # Rounding to odd is a part of the conversion that follows it.
    if _converts_constant(statement) or "round_to_odd" in statement.callee:
        return ()
    if chain != (ScalarOp.DIVIDE,):
        return chain
    is_remainder = statement.opcode.endswith("rem")
    divisor = statement.operands[1].integer
    if divisor is None:
        return chain
    # A compiler divides by a constant with shifts, or by multiplying with its reciprocal.
    if abs(divisor).bit_count() == 1:
        return (*_TWO, *_ONE) + _ONE * is_remainder
    return (ScalarOp.MULTIPLY, ScalarOp.INTEGER) + TO_REMAINDER * is_remainder
