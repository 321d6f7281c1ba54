"""Translates loops and conditions. The values that they carry or give become variables."""

from ascsim._triton.ir import IrOperation, IrValue
from ascsim._triton.writer import Handler, KernelWriter


def _declare(writer: KernelWriter, values: list[IrValue]) -> None:
    def variable(cpp_type: str) -> str:
        name = writer.new_name()
        writer.listing.add(f"{cpp_type} {name}{{}};")
        return name

    writer.bind(values, variable)


def _assign(writer: KernelWriter, variables: list[IrValue], values: list[IrValue]) -> None:
    """All at once, since a loop may swap what it carries."""
    targets = [name for _, name in writer.parts(variables)]
    sources = [
        writer.constant(cpp_type, part) if part in targets and part != target else part
        for target, (cpp_type, part) in zip(targets, writer.parts(values), strict=True)
    ]
    for target, source in zip(targets, sources, strict=True):
        if target != source:
            writer.listing.add(f"{target} = {source};")


def _alias(writer: KernelWriter, values: list[IrValue], same_as: list[IrValue]) -> None:
    for value, other in zip(values, same_as, strict=True):
        writer.values[value] = writer.values[other]


def is_element_loop(loop: IrOperation) -> bool:
    """Whether it only computes elements from elements, as a vector instruction would have.

    It then also covers the lanes that a masked load has left unwritten, which is no fault.
    """
    inside = {operation.name for operation in loop.walk() if operation is not loop}
    has_other_work = not inside.isdisjoint({"func.call", "scf.for", "scf.while"})
    return "memref.store" in inside and not has_other_work and not loop.results


def _for(writer: KernelWriter, operation: IrOperation) -> None:
    (body,) = operation.regions
    start, stop, step = map(writer.scalar, operation.operands[:3])
    _declare(writer, operation.results)
    _assign(writer, operation.results, operation.operands[3:])
    _alias(writer, body.arguments[1:], operation.results)
    counter = writer.values[body.arguments[0]] = writer.new_name()
    declared = f"{writer.cpp_type(body.arguments[0].type)} {counter} = {start}"
    with writer.listing.block(f"for ({declared}; {counter} < {stop}; {counter} += {step})"):
        if is_element_loop(operation):
            writer.provenance = writer.new_name()
            writer.listing.add(f"triton::Provenance {writer.provenance};")
        _assign(writer, operation.results, writer.write(body))
        writer.provenance = None


def _if(writer: KernelWriter, operation: IrOperation) -> None:
    _declare(writer, operation.results)
    openings = (f"if ({writer.scalar(operation.operands[0])})", "else")
    for opening, region in zip(openings, operation.regions, strict=True):
        if region.operations:
            with writer.listing.block(opening):
                _assign(writer, operation.results, writer.write(region))


def _while(writer: KernelWriter, operation: IrOperation) -> None:
    test, body = operation.regions
    _declare(writer, test.arguments + operation.results)
    _assign(writer, test.arguments, operation.operands)
    _alias(writer, body.arguments, operation.results)
    with writer.listing.block("while (true)"):
        condition, *passed = writer.write(test)
        _assign(writer, operation.results, passed)
        writer.listing.add(f"if (!{writer.scalar(condition)}) break;")
        _assign(writer, test.arguments, writer.write(body))


def _scope(writer: KernelWriter, operation: IrOperation) -> None:
    _alias(writer, operation.results, writer.write(operation.regions[0]))


HANDLERS: dict[str, Handler] = {
    "scf.for": _for,
    "scf.if": _if,
    "scf.while": _while,
    "scf.execute_region": _scope,
    "scope.scope": _scope,
}
