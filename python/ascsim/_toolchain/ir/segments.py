"""Lists a function's own scalar work, in segments: the stretches of a block between two calls.

A segment says what its operations are and which need which. The runtime prices it from the chip.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .addresses import Addresses, Storage
from .control_flow import ControlFlow, Loop
from .counted_loops import loop_control
from .module import BasicBlock, Statement
from .offsets import CHECK
from .operations import TO_REMAINDER, Chain, ScalarOp, chain_of, division_of, is_pure
from .places import Places, SourceLine
from .registers import Registers

_FEWEST_REGISTERS = 8  # that a chip file may give


class ScalarStep(NamedTuple):
    op: ScalarOp
    place: SourceLine
    inputs: tuple[int, ...]  # indices of earlier steps; for SPILL, the number of live values


@dataclass(eq=False)
class Segment:
    end: Statement  # the call or the terminator that follows it
    in_loop: bool
    steps: list[ScalarStep] = field(default_factory=list)
    predicted: bool = False  # whether `end` is a branch that the predictor must guess


def _is_bookkeeping(statement: Statement) -> bool:
    """Whether it is there for the optimiser, the debugger or a check, and not for the kernel."""
    is_intrinsic = statement.callee.startswith("@llvm.") and not statement.result
    is_marker = is_intrinsic and not statement.callee.startswith("@llvm.mem")
    return is_marker or statement.callee == CHECK or statement.opcode.startswith("#")


def _own_work(flow: ControlFlow, places: Places) -> dict[Statement, SourceLine]:
    """The kernel's instructions that have an effect, each with its line."""
    statements = [statement for block in flow.order for statement in block.statements]
    has_no_effect = ("phi", "load", "alloca")
    pending: list[tuple[Statement, SourceLine | None]] = [
        (one, None)
        for one in statements
        if not (is_pure(one) or _is_bookkeeping(one) or one.opcode in has_no_effect)
    ]
    lines: dict[Statement, SourceLine | None] = {}
    while pending:
        statement, users_line = pending.pop()
        line = places.own_line(statement.location)
        # An instruction that the optimiser has made or moved belongs to the one that needs it.
        if statement.location is None or (line and not line.line and users_line):
            line = users_line
        if statement not in lines or (line and not lines[statement]):
            lines[statement] = line
            pending += [(source, line) for source in statement.inputs]
    own, last = {}, None
    for statement in statements:
        if line := lines.get(statement):
            own[statement] = last = line if line.line else last or line
    return own


class Segmenter:
    def __init__(
        self, flow: ControlFlow, places: Places, addresses: Addresses, users_functions: set[str]
    ) -> None:
        self._flow, self._addresses = flow, addresses
        self._own = _own_work(flow, places)
        self._registers = Registers(flow, addresses, self._own, users_functions)
        self._free = {one for loop in flow.loops for one in loop_control(loop, self._registers)}
        self._divisions: dict[tuple[BasicBlock, tuple[str, ...]], Statement] = {}
        self._computed_with = {
            source
            for block in flow.order
            for user in block.statements
            for source in (user.inputs[1:] if user.opcode == "store" else user.inputs)
        }
        self._last_of: dict[BasicBlock, Segment] = {}
        self._results: dict[Statement, tuple[Segment, tuple[int, ...]]] = {}

    def segments(self, left_out: set[Statement]) -> list[Segment]:
        """Those that hold any work, which the instructions of `left_out` do not add to."""
        found: list[Segment] = []
        for block in self._flow.order:
            for segment, statements in self._split(block):
                found.append(segment)
                self._last_of[block] = segment
                for statement in statements:
                    if statement not in left_out:
                        self._add(statement, segment)
        for loop in self._flow.loops:
            self._add_spills(loop)
        return [segment for segment in found if segment.steps]

    def _split(self, block: BasicBlock) -> Iterator[tuple[Segment, list[Statement]]]:
        statements = []
        for statement in block.statements:
            statements.append(statement)
            if statement is block.statements[-1] or self._enters_runtime(statement):
                yield Segment(statement, bool(self._flow.nest[block])), statements
                statements = []

    def _enters_runtime(self, statement: Statement) -> bool:
        if statement.is_call:
            is_intrinsic = statement.callee.startswith("@llvm.")
            return not (is_intrinsic or is_pure(statement) or _is_bookkeeping(statement))
        address = self._addresses.accessed_by(statement)
        return address is not None and address.storage is Storage.UNKNOWN

    def _add(self, statement: Statement, segment: Segment) -> None:
        home = self._registers.home(statement)
        if home is not statement.block:
            segment = self._last_of[home]
        sources = [] if statement.opcode == "phi" else statement.inputs
        chain = self._chain(statement) if statement in self._own else ()
        if division := division_of(statement):
            first = self._divisions.setdefault((home, division), statement)
            if chain and first is not statement:  # one division gives both results
                sources, chain = [first], TO_REMAINDER
        results = (self._results[one] for one in sources if one in self._results)
        needed = tuple(sorted({step for at, steps in results if at is segment for step in steps}))
        for op in chain:
            segment.steps.append(ScalarStep(op, self._own[statement], needed))
            segment.predicted |= op is ScalarOp.BRANCH
            needed = (len(segment.steps) - 1,)
        if needed:
            self._results[statement] = segment, needed

    def _chain(self, statement: Statement) -> Chain:
        if statement in self._free:
            return ()
        if is_pure(statement):
            return chain_of(statement)
        if statement.opcode in ("br", "switch"):
            return (ScalarOp.BRANCH,) if statement.operands[0].text[0] == "i" else ()
        address = self._addresses.accessed_by(statement)
        if address is None or address.storage is Storage.UNKNOWN:
            return ()  # the runtime times an access to UB or GM
        if statement.opcode == "load":
            # A load that is only stored again copies a struct, most often one of ascsim's tensors.
            is_reload = statement in self._registers.reloads and statement in self._computed_with
            return (ScalarOp.LOAD,) if address.path is None or is_reload else ()
        is_computed = any(one in self._own and is_pure(one) for one in statement.inputs[:-1])
        return (ScalarOp.INTEGER,) if address.path is None or is_computed else ()

    def _add_spills(self, loop: Loop) -> None:
        """Counts the values that the loop's own arithmetic keeps from one iteration to the next."""
        varies_in = self._registers.varies_in
        parameters = {parameter.value for parameter in loop.header.function.parameters}
        live: set[str] = set()
        for statement in (one for block in loop.blocks for one in block.statements):
            is_here = varies_in[statement][-1:] == (loop,) and statement in self._results
            if is_here and statement in self._own:
                live |= parameters.intersection(operand.value for operand in statement.operands)
                live |= {
                    one.result
                    for one in statement.inputs
                    if loop not in varies_in.get(one, ())
                    or (one.opcode == "phi" and one.block is loop.header)
                    if one.opcode not in ("alloca", "getelementptr", "bitcast")
                }
        places = (self._own[one] for one in loop.header.statements if one in self._own)
        if len(live) > _FEWEST_REGISTERS and (place := next(places, None)):
            self._last_of[loop.header].steps.append(ScalarStep(ScalarOp.SPILL, place, (len(live),)))
