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
_STATE = "[5 x i64]"  # the fields of a Segment that change: runs, changes, outcome and two more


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

    runs, changes, last = (
        f"{module.pointer('i64')} getelementptr ({kind}, {module.pointer(kind)} {name}, "
        f"i32 0, i32 0, i32 {field})"
        for field in range(3)
    )
    outcome = _outcome(module, end) if segment.predicted else "0"
    call = f"  call void @ascsim_count({runs}, i64 {outcome})"
    if not segment.in_loop or end.opcode not in ("br", "switch"):
        end.before.append(call)
        return
    # A loop may go round many times between two calls, so only its first count needs the runtime.
    at = module.new_name()
    end.before += [
        f"  {at}.runs = load i64, {runs}",
        f"  {at}.new = icmp eq i64 {at}.runs, 0",
        f"  br i1 {at}.new, label {at}.first, label {at}.again, "
        '!prof !{!"branch_weights", i32 1, i32 1000}',
        f"{at[1:]}.first:\n{call}\n  br label {at}.done",
        f"{at[1:]}.again:\n  {at}.more = add i64 {at}.runs, 1\n  store i64 {at}.more, {runs}",
    ]
    if segment.predicted:
        end.before += [
            f"  {at}.last = load i64, {last}\n  store i64 {outcome}, {last}",
            f"  {at}.differs = icmp ne i64 {at}.last, {outcome}",
            f"  {at}.change = zext i1 {at}.differs to i64",
            f"  {at}.changes = load i64, {changes}",
            f"  {at}.sum = add i64 {at}.changes, {at}.change\n  store i64 {at}.sum, {changes}",
        ]
    end.before.append(f"  br label {at}.done\n{at[1:]}.done:")
    _rename_in_phis(end.block, f"{at}.done")


def _row(module: Module, step: ScalarStep, index: int) -> str:
    """An input is given by how many steps back it lies."""
    inputs = list(step.inputs) if step.op is ScalarOp.SPILL else [index - at for at in step.inputs]
    kept = [one for one in inputs if one <= _FARTHEST_INPUT][-_MOST_INPUTS:]
    listed = ", ".join(f"i16 {one}" for one in [*kept, *[0] * (_MOST_INPUTS - len(kept))])
    site = site_arguments(module, step.place)
    return f"{{ {site}, i32 {step.op.value}, [{_MOST_INPUTS} x i16] [{listed}] }}"


def _outcome(module: Module, branch: Statement) -> str:
    """Adds instructions that number the way that the branch takes, and returns their result."""
    condition = branch.operands[0].text
    if branch.opcode == "br":
        result = module.new_name()
        branch.before.append(f"  {result} = zext {condition} to i64")
        return result
    result, labels = "0", [block.label for block in branch.block.successors]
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
