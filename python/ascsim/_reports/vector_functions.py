"""What happened inside a kernel's vector functions on the 950."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class FunctionLine:
    """One call inside a vector function. Its figures are sums over the function's runs."""

    __module__ = "ascsim"

    file: str
    line: int
    call: str
    instructions: int
    cycles: float  # how much this line delayed the function's end
    dependence_cycles: float  # the ports' idle time while this line waited for an input
    spills: int  # stores of its results to UB, and loads of its inputs from there
    chain_instructions: int  # on the function's longest chain


@dataclass(frozen=True, kw_only=True)
class VectorFunction:
    """The time inside one vector function.

    All figures except the longest chain are sums over the function's runs on all cores.
    """

    __module__ = "ascsim"

    file: str
    line: int
    runs: int
    cycles: float  # the cycles of its lines, plus the cycles to start the function
    port_cycles: dict[str, float]  # the busy cycles of each port
    chain_cycles: float  # of the longest chain of dependent instructions in any one run
    lines: list[FunctionLine]

    @property
    def dependence_cycles(self) -> float:
        return sum(line.dependence_cycles for line in self.lines)

    @property
    def spills(self) -> int:
        return sum(line.spills for line in self.lines)
