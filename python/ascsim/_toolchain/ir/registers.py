"""Works out what a device's compiler would keep in registers.

To clang, each call into ascsim may change any member of the kernel's class. So it loads members
again, and repeats the arithmetic on them. On a device those calls are inlined, and only the
kernel's own stores and calls have that effect.
"""

from collections import defaultdict
from collections.abc import Mapping

from .addresses import Address, Addresses, Storage
from .control_flow import ControlFlow, Loop
from .module import BasicBlock, Statement
from .operations import is_pure
from .places import SourceLine

_SET_VALUE = "@_ZN6ascsim3abi9set_value"


class Registers:
    def __init__(
        self,
        flow: ControlFlow,
        addresses: Addresses,
        own: Mapping[Statement, SourceLine],
        users_functions: set[str],
    ) -> None:
        """`own` holds the instructions that are the kernel's work rather than ascsim's."""
        self._flow, self._addresses, self._own = flow, addresses, own
        statements = [statement for block in flow.order for statement in block.statements]
        self._accessed = {
            statement: address
            for statement in statements
            if (address := addresses.accessed_by(statement))
        }
        self._clobbers = {
            one
            for one in statements
            if one.callee.startswith(_SET_VALUE)
            or one.callee in users_functions
            or (one.opcode == "store" and self._accessed[one].storage is Storage.UNKNOWN)
        }
        self._clobbered_loops = {loop for one in self._clobbers for loop in flow.nest[one.block]}
        self._changed: dict[Loop, set[Address]] = defaultdict(set)
        for statement in statements:
            for loop in flow.nest[statement.block]:
                self._changed[loop].update(self._written_by(statement))
        self.reloads = self._reloads()
        # The loops in which each result changes. The work is done outside any other.
        self.varies_in: dict[Statement, tuple[Loop, ...]] = {}
        for statement in statements:
            self.varies_in[statement] = flow.nest[statement.block][: self._depth(statement)]

    def home(self, statement: Statement) -> BasicBlock:
        """The block that does an instruction's work."""
        nest, depth = self._flow.nest[statement.block], len(self.varies_in[statement])
        return self._flow.dominator[nest[depth].header] if depth < len(nest) else statement.block

    def _written_by(self, statement: Statement) -> list[Address]:
        if statement.is_call and statement.inputs and not statement.callee.startswith("@llvm.life"):
            return [self._addresses.of(one) for one in statement.operands if one.is_local]
        address = self._accessed.get(statement)
        return [address] if address and statement.opcode != "load" else []

    def _depth(self, statement: Statement) -> int:
        nest = self._flow.nest[statement.block]
        if not nest:
            return 0
        if statement.opcode == "load" and "volatile" not in statement.body:
            depth = sum(self._may_change(statement, loop) for loop in nest)
        else:
            depth = 0 if is_pure(statement) else len(nest)
        for source in statement.inputs if depth < len(nest) else ():
            shared = zip(nest, self.varies_in.get(source, nest), strict=False)
            depth = max(depth, sum(ours is theirs for ours, theirs in shared))
        return depth

    def _may_change(self, load: Statement, loop: Loop) -> bool:
        address = self._accessed[load]
        if address.path is None or (load in self._own and loop in self._clobbered_loops):
            return True
        covering = (address, address._replace(path=()), address._replace(path=None))
        return not self._changed[loop].isdisjoint(covering)

    def _reloads(self) -> set[Statement]:
        """The loads of a fixed address that may follow a clobber with no access to it between."""
        fixed = {one: at for one, at in self._accessed.items() if at.path is not None}
        bits = {address: 1 << index for index, address in enumerate(dict.fromkeys(fixed.values()))}
        relevant = {
            block: [one for one in block.statements if one in fixed or one in self._clobbers]
            for block in self._flow.order
        }
        stale_after = dict.fromkeys(self._flow.order, 0)
        reloads: set[Statement] = set()
        changed = bool(self._clobbers)
        while changed:
            changed = False
            for block in self._flow.order:
                stale = 0
                for predecessor in self._flow.predecessors[block]:
                    stale |= stale_after[predecessor]
                for statement in relevant[block]:
                    if statement in self._clobbers:
                        stale = -1
                    elif stale & (bit := bits[fixed[statement]]):
                        reloads.add(statement)
                        stale &= ~bit
                changed |= stale != stale_after[block]
                stale_after[block] = stale
        return reloads
