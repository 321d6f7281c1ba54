"""Makes a kernel's plain C++ behave on an aarch64 host as it does on x86-64.

C++ and IEEE 754 leave a few results to the processor. A simulation must not depend on its host.
"""

import re
from collections.abc import Sequence

from .module import Function, Module, Statement

_FLOATS = ("float", "double")
_MAKES_NAN = re.compile(r"f(add|sub|mul|div|rem)$|@llvm\.(sqrt|fma|fmuladd)\.")
_DIVISIONS = ("sdiv", "srem", "udiv", "urem")
_NEGATIVE_NAN = "0xFFF8000000000000"  # LLVM spells a float as the double of the same value
_SIGFPE = 8
_PROBE_STEP = 64 << 10  # bytes; less than the guard of sim/support/fiber.cpp

_RAISE_IF = f"""define internal void @ascsim_raise_if(i1 %faults) nounwind uwtable {{
  br i1 %faults, label %fault, label %done
fault:
  call i32 @raise(i32 {_SIGFPE})
  unreachable
done:
  ret void
}}"""
_PROBE = """define internal void @ascsim_probe({pointer} %top, {pointer} %bottom) nounwind {{
entry:
  br label %next
next:
  %last = phi {pointer} [ %top, %entry ], [ %at, %touch ]
  %at = getelementptr i8, {pointer} %last, i64 -{step}
  %inside = icmp uge {pointer} %at, %bottom
  br i1 %inside, label %touch, label %done
touch:
  load volatile i8, {pointer} %at
  br label %next
done:
  ret void
}}"""


def behave_as_x86(module: Module, functions: Sequence[Function]) -> None:
    """This comes after the counting of scalar work, so it adds nothing to a kernel's time."""
    for function in functions:
        for statement in function.statements():
            if statement.opcode in _DIVISIONS:
                _trap_division(module, statement)
            elif statement.opcode in ("fptosi", "fptoui"):
                _convert(module, statement)
            elif _MAKES_NAN.match(statement.callee or statement.opcode):
                _negate_new_nan(module, statement)
        _probe_stack(module, function)


def _add(module: Module, statement: Statement, instruction: str) -> str:
    """Puts an instruction before the statement, and returns its result."""
    name = module.new_name()
    statement.before.append(f"  {name} = {instruction}")
    return name


def _become(statement: Statement, instruction: str) -> None:
    location = f", !dbg !{statement.location}" if statement.location else ""
    statement.text = f"  {statement.result} = {instruction}{location}"


def _declare(module: Module, name: str, declaration: str) -> None:
    if name not in module.functions and f"{name}(" not in module.top_level:
        module.add(declaration)


def _trap_division(module: Module, division: Statement) -> None:
    """Arm gives a quotient even where there is none: for a zero divisor, and on overflow."""
    dividend, divisor = division.operands
    kind = dividend.type
    if divisor.integer or not re.fullmatch(r"i\d+", kind):
        return
    faults = _add(module, division, f"icmp eq {kind} {divisor.text}, 0")
    if division.opcode.startswith("s") and kind != "i128":
        least = _add(module, division, f"icmp eq {dividend.text}, {-(1 << int(kind[1:]) - 1)}")
        negates = _add(module, division, f"icmp eq {kind} {divisor.text}, -1")
        overflows = _add(module, division, f"and i1 {least}, {negates}")
        faults = _add(module, division, f"or i1 {faults}, {overflows}")
    division.before.append(f"  call void @ascsim_raise_if(i1 {faults})")
    module.add(_RAISE_IF)
    _declare(module, "@raise", "declare i32 @raise(i32)")


def _convert(module: Module, conversion: Statement) -> None:
    """Out of range, Arm saturates, whereas x86-64 gives the least 32-bit or 64-bit integer."""
    parts = re.fullmatch(r"(float|double) (.*) to i(8|16|32|64)", conversion.body)
    if parts is None:
        return
    kind, value, bits = parts[1], parts[2], int(parts[3])
    is_signed = conversion.opcode == "fptosi"
    wide = 32 if bits < 32 or (bits == 32 and is_signed) else 64
    limit = 1 << wide - 1

    def add(instruction: str) -> str:
        return _add(module, conversion, instruction)

    def signed(number: str) -> str:
        above = add(f"fcmp ogt {kind} {number}, -{limit}.0")
        below = add(f"fcmp olt {kind} {number}, {limit}.0")
        fits = add(f"and i1 {above}, {below}")
        whole = add(f"fptosi {kind} {number} to i{wide}")
        return add(f"select i1 {fits}, i{wide} {whole}, i{wide} {-limit}")

    result = signed(value)
    if bits == 64 and not is_signed:  # x86-64 reaches the upper half by a second conversion
        upper = signed(add(f"fsub {kind} {value}, {limit}.0"))
        counts = add(f"ashr i64 {result}, 63")
        result = add(f"or i64 {result}, {add(f'and i64 {upper}, {counts}')}")
    _become(conversion, f"{'trunc' if bits < wide else 'bitcast'} i{wide} {result} to i{bits}")


def _negate_new_nan(module: Module, operation: Statement) -> None:
    """A NaN that no operand brought, such as 0 / 0, is positive on Arm and negative on x86-64."""
    kind = operation.operands[0].type
    if kind not in _FLOATS:
        return
    result = _add(module, operation, f"{operation.opcode} {operation.body}")
    is_new = _add(module, operation, f"fcmp uno {kind} {result}, 0.0")
    for operand in operation.operands:
        if operand.is_local:
            is_number = _add(module, operation, f"fcmp ord {kind} {operand.value}, 0.0")
            is_new = _add(module, operation, f"and i1 {is_new}, {is_number}")
    _become(operation, f"select i1 {is_new}, {kind} {_NEGATIVE_NAN}, {kind} {result}")


def _probe_stack(module: Module, function: Function) -> None:
    """Before version 18, clang ignores -fstack-clash-protection on Arm."""
    statements = function.blocks[0].statements
    if not any(one.opcode == "alloca" and one.body[0] in "[%{" for one in statements):
        return
    first, pointer = next(one for one in statements if one.opcode != "alloca"), module.pointer()
    suffix = "p0" if pointer == "ptr" else "p0i8"
    top, bottom = module.new_name(), module.new_name()
    first.before[:0] = [
        f"  {top} = call {pointer} @llvm.frameaddress.{suffix}(i32 0)",
        f'  {bottom} = call {pointer} asm "mov $0, sp", "=r"()',
        f"  call void @ascsim_probe({pointer} {top}, {pointer} {bottom})",
    ]
    module.add(_PROBE.format(pointer=pointer, step=_PROBE_STEP))
    name = f"@llvm.frameaddress.{suffix}"
    _declare(module, name, f"declare {pointer} {name}(i32)")
