"""Makes a function count how often each of its segments runs, and how its branches go.

sim/abi/instrumentation.h has the structs that these tables and instructions match.
"""

import re

from .module import BasicBlock, Module, Statement
from .operations import ScalarOp
from .places import site_arguments
from .segments import ScalarStep, Segment

_MOST_INPUTS = 4
_FARTHEST_INPUT = 0xFFFF
_LIKELY = '!prof !{!"branch_weights", i32 1000, i32 1}'
_STATE = "[5 x i64]"  # the fields of a Segment that change: runs, outcome and three more


def count_segment(module: Module, segment: Segment) -> None:
    pointer, end = module.pointer(), segment.end
    module.add(f"declare void @ascsim_count({module.pointer('i64')}, i64) nounwind")
    step_type = f"{{ {pointer}, i32, i32, [{_MOST_INPUTS} x i16] }}"
    rows = ", ".join(
        f"{step_type} {_row(module, step, index)}" for index, step in enumerate(segment.steps)
    )
    steps = module.constant(f"[{len(segment.steps)} x {step_type}]", f"[{rows}]")
    name, kind = module.new_name("@"), f"{{ {_STATE}, {pointer}, i64 }}"
    value = f"{{ {_STATE} zeroinitializer, {steps}, i64 {len(segment.steps)} }}"
    module.add(f"{name} = private global {kind} {value}")

    runs, last = (
        f"{module.pointer('i64')} getelementptr ({kind}, {module.pointer(kind)} {name}, "
        f"i32 0, i32 0, i32 {field})"
        for field in range(2)
    )
    outcome = _outcome(module, end) if segment.predicted else "1"
    call = f"  call void @ascsim_count({runs}, i64 {outcome})"
    if not segment.in_loop or end.opcode not in ("br", "switch"):
        end.before.append(call)
        return
    # In a loop, a run that ends as the last one did is counted without the runtime.
    at = module.new_name()
    end.before += [
        f"  {at}.last = load i64, {last}",
        f"  {at}.same = icmp eq i64 {at}.last, {outcome}",
        f"  br i1 {at}.same, label {at}.again, label {at}.other, {_LIKELY}",
        f"{at[1:]}.other:\n{call}\n  br label {at}.done",
        f"{at[1:]}.again:",
        f"  {at}.runs = load i64, {runs}",
        f"  {at}.more = add i64 {at}.runs, 1",
        f"  store i64 {at}.more, {runs}",
        f"  br label {at}.done\n{at[1:]}.done:",
    ]
    _rename_in_phis(end.block, f"{at}.done")


def _row(module: Module, step: ScalarStep, index: int) -> str:
    """An input is given by how many steps back it lies."""
    inputs = list(step.inputs) if step.op is ScalarOp.SPILL else [index - at for at in step.inputs]
    kept = [one for one in inputs if one <= _FARTHEST_INPUT][-_MOST_INPUTS:]
    listed = ", ".join(f"i16 {one}" for one in [*kept, *[0] * (_MOST_INPUTS - len(kept))])
    site = site_arguments(module, step.place)
    return f"{{ {site}, i32 {step.op.value}, [{_MOST_INPUTS} x i16] [{listed}] }}"


def _outcome(module: Module, branch: Statement) -> str:
    """Adds instructions that number the way that the branch takes, from 1. Returns the result."""
    condition = branch.operands[0].text
    if branch.opcode == "br":
        result = module.new_name()
        branch.before.append(f"  {result} = select {condition}, i64 2, i64 1")
        return result
    result, labels = "1", ["", *(block.label for block in branch.block.successors)]
    for case, label in re.findall(r"\n +i\d+ (\S+), label (.+)", branch.body):
        chosen = module.new_name()
        branch.before += [
            f"  {chosen}.is = icmp eq {condition}, {case}",
            f"  {chosen} = select i1 {chosen}.is, i64 {labels.index(label)}, i64 {result}",
        ]
        result = chosen
    return result


def _rename_in_phis(block: BasicBlock, label: str) -> None:
    for successor in block.successors:
        for statement in successor.statements:
            if statement.opcode == "phi":
                statement.text = statement.text.replace(f", {block.label} ]", f", {label} ]")
