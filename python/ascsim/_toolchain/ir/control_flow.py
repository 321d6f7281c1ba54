"""The order, the dominators and the loops of a function's basic blocks."""

from collections import defaultdict
from dataclasses import dataclass, field

from .module import BasicBlock, Function


@dataclass(eq=False)
class Loop:
    header: BasicBlock
    latches: list[BasicBlock] = field(default_factory=list)  # the blocks that jump back to it
    blocks: set[BasicBlock] = field(default_factory=set)  # with those of the loops inside it


class ControlFlow:
    """Blocks that only an exception reaches are left out, since a kernel never runs them."""

    def __init__(self, function: Function) -> None:
        self.order = _reverse_postorder(function.blocks[0])
        self._rank = {block: rank for rank, block in enumerate(self.order)}
        self.predecessors: dict[BasicBlock, list[BasicBlock]] = defaultdict(list)
        for block in self.order:
            for successor in block.successors:
                self.predecessors[successor].append(block)
        self.dominator = self._immediate_dominators()
        self.loops = self._natural_loops()
        self.nest: dict[BasicBlock, tuple[Loop, ...]] = dict.fromkeys(self.order, ())
        for loop in self.loops:  # outermost first
            for block in loop.blocks:
                self.nest[block] += (loop,)

    def _immediate_dominators(self) -> dict[BasicBlock, BasicBlock]:
        """By the iterative method of Cooper, Harvey and Kennedy."""
        dominator = {self.order[0]: self.order[0]}
        changed = True
        while changed:
            changed = False
            for block in self.order[1:]:
                common, *others = (one for one in self.predecessors[block] if one in dominator)
                for predecessor in others:
                    other = predecessor
                    while other is not common:
                        if self._rank[other] > self._rank[common]:
                            other = dominator[other]
                        else:
                            common = dominator[common]
                changed |= dominator.get(block) is not common
                dominator[block] = common
        return dominator

    def _dominates(self, first: BasicBlock, second: BasicBlock) -> bool:
        while self._rank[second] > self._rank[first]:
            second = self.dominator[second]
        return first is second

    def _natural_loops(self) -> list[Loop]:
        loops = []
        for header in self.order:
            latches = [one for one in self.predecessors[header] if self._dominates(header, one)]
            if latches:
                loop, pending = Loop(header, latches, {header}), list(latches)
                while pending:
                    if (block := pending.pop()) not in loop.blocks:
                        loop.blocks.add(block)
                        pending += self.predecessors[block]
                loops.append(loop)
        return loops


def _reverse_postorder(entry: BasicBlock) -> list[BasicBlock]:
    order, seen, stack = [], {entry}, [(entry, iter(entry.successors))]
    while stack:
        block, successors = stack[-1]
        unseen = next((one for one in successors if one not in seen), None)
        if unseen is None:
            order.append(block)
            stack.pop()
        else:
            seen.add(unseen)
            stack.append((unseen, iter(unseen.successors)))
    return order[::-1]
