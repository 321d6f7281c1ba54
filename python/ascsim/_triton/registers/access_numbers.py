"""Numbers the loads and stores of a vector function, and finds which loads each value needs."""

from collections.abc import Iterable

from ascsim._triton.ir import IrOperation, IrRegion, IrValue, MemRef

# The vendor's library keeps 64 lanes of 64 bits in two registers, which the IR points at.
REGISTER_PAIR = "!llvm.ptr"


def _is_access(operation: IrOperation) -> bool:
    takes_view = any(isinstance(operand.type, MemRef) for operand in operation.operands)
    return takes_view and operation.name.startswith(("ave.hir.", "func.call"))


class AccessNumbers:
    def __init__(self, body: IrRegion):
        self.count = 0
        self._needed: dict[IrValue, frozenset[int]] = {}
        self._follow(body)
        self._written = 0

    def next(self) -> int:
        """The number of the next access, in the order of the IR."""
        self._written += 1
        return self._written - 1

    def needed_by(self, values: Iterable[IrValue]) -> frozenset[int]:
        return frozenset().union(*(self._needed.get(value, ()) for value in values))

    def _follow(self, region: IrRegion) -> None:
        for operation in region.operations:
            needed = self.needed_by(operation.operands)
            if _is_access(operation):
                needed |= {self.count}
                self.count += 1
            for inner in operation.regions:
                self._needed |= dict.fromkeys(inner.arguments, needed)
                self._follow(inner)
                for last in inner.operations[-1:]:
                    needed |= self.needed_by(last.operands)
            pairs = [operand for operand in operation.operands[:1] if operand.type == REGISTER_PAIR]
            self._needed |= dict.fromkeys(operation.results or pairs, needed)
