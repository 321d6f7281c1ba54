"""Finds the loops whose counting a device's loop hardware does at no cost."""

from .control_flow import Loop
from .module import Statement
from .registers import Registers


def _without_casts(statement: Statement) -> Statement:
    while statement.is_cast and statement.inputs:
        statement = statement.inputs[0]
    return statement


def _varying_inputs(statement: Statement, loop: Loop, registers: Registers) -> list[Statement]:
    inputs = (one for one in statement.inputs if loop in registers.varies_in.get(one, ()))
    return list(dict.fromkeys(map(_without_casts, inputs)))


def _step_of(counter: Statement, loop: Loop, registers: Registers) -> Statement | None:
    """The instruction that moves a counter by a fixed amount in each iteration, if it is one."""
    if counter.opcode != "phi" or counter.block is not loop.header:
        return None
    updates = _varying_inputs(counter, loop, registers)
    if len(updates) != 1 or updates[0].opcode not in ("add", "sub", "getelementptr"):
        return None
    return updates[0] if _varying_inputs(updates[0], loop, registers) == [counter] else None


def loop_control(loop: Loop, registers: Registers) -> list[Statement]:
    """The step, the comparison and the branch, if the number of iterations is known on entry."""
    steps = {one: _step_of(one, loop, registers) for one in loop.header.statements}
    steps |= {step: step for step in steps.values() if step}  # a test may follow the step
    for block in (*loop.latches, loop.header):
        branch = block.statements[-1]
        leaves = not loop.blocks.issuperset(block.successors)
        if branch.opcode != "br" or not leaves or not branch.inputs:
            continue
        test = _without_casts(branch.inputs[0])
        tested = _varying_inputs(test, loop, registers)
        if test.opcode == "icmp" and len(tested) == 1 and (step := steps.get(tested[0])):
            return [step, test, branch]
    return []
