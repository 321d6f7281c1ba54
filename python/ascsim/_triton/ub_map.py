"""Declares the parts of UB that a kernel uses, for its report. That takes no simulated time."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ascsim._triton.ir import IrOperation, MemRef, PythonLine
from ascsim._triton.listing import CppListing


@dataclass
class _UbSpan:
    start: int
    end: int
    place: PythonLine | None


def _buffers(entry: IrOperation) -> Iterator[_UbSpan]:
    constants = {
        one.results[0]: one.attributes["value"]
        for one in entry.walk()
        if one.name == "arith.constant"
    }
    for operation in (one for one in entry.walk() if one.name == "hivm.hir.pointer_cast"):
        view, start = operation.results[0].type, constants.get(operation.operands[0])
        if isinstance(view, MemRef) and view.space == "ub" and start is not None:
            element_bits = int(next(iter(re.findall(r"\d+", view.element)), 64))
            if bits := math.prod(size or 0 for size in view.sizes) * element_bits:
                yield _UbSpan(start, start + math.ceil(bits / 8), operation.place)


def declare_ub_buffers(listing: CppListing, entry: IrOperation) -> None:
    """The compiler reuses memory, so buffers that overlap count as one, at the first one's line."""
    merged: list[_UbSpan] = []
    for span in sorted(_buffers(entry), key=lambda one: one.start):
        if merged and span.start < merged[-1].end:
            merged[-1].end = max(merged[-1].end, span.end)
        else:
            merged.append(span)
    start = listing.place
    for span in merged:
        listing.place = span.place or start
        arguments = f"AscendC::TPosition::VECCALC, {span.start}, {span.end - span.start}"
        listing.add(f"AscendC::LocalTensor<uint8_t>({arguments});")
    listing.place = start
