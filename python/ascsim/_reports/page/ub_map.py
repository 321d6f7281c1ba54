"""Where each buffer lies in UB."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from xml.etree.ElementTree import Element

from ascsim._reports.page.markup import left_out, note, section, size_text, table, tag
from ascsim._reports.page.places import SourceIndex
from ascsim._reports.parts import UbBuffer, used_bytes

_MOST_SHOWN = 64
_MOST_PARTS = 16  # A queue with more buffers is drawn in one piece.
_TICKS = 4
_COLOURS = ("#9ecae1", "#fdd0a2", "#a1d99b", "#dadaeb", "#fcbba1", "#c7e9e4", "#f5e6a3", "#d9d9d9")


def _blocks(buffer: UbBuffer, colour: str, ub_bytes: int) -> Iterator[Element]:
    count = buffer.count if 0 < buffer.count <= _MOST_PARTS else 1
    size = buffer.bytes * buffer.count / count
    title = f"{buffer.name}: {buffer.count} x {size_text(buffer.bytes)} from {buffer.address:#x}"
    for part in range(count):
        left, width = 100 * (buffer.address + part * size) / ub_bytes, 100 * size / ub_bytes
        style = f"left:{left:.3f}%;width:{width:.3f}%;background:{colour}"
        yield tag("div", buffer.name if width > 4 else None, style=style, title=title)


def _strips(buffers: Sequence[tuple[UbBuffer, str]], ub_bytes: int) -> Iterator[Element]:
    """Buffers that overlap are drawn on different strips."""
    strips: list[list[Element]] = []
    ends: list[int] = []
    for buffer, colour in buffers:
        at = next((at for at, end in enumerate(ends) if end <= buffer.address), len(ends))
        if at == len(ends):
            strips.append([])
            ends.append(0)
        strips[at] += _blocks(buffer, colour, ub_bytes)
        ends[at] = buffer.address + buffer.bytes * buffer.count
    return (tag("div.strip", strip) for strip in strips)


def ub_section(buffers: Sequence[UbBuffer], ub_bytes: int, places: SourceIndex) -> Element | None:
    if not buffers or not ub_bytes:
        return None
    largest = sorted(buffers, key=lambda buffer: -buffer.bytes * buffer.count)[:_MOST_SHOWN]
    shown = list(zip(sorted(largest, key=lambda buffer: buffer.address), cycle(_COLOURS)))
    rows = (
        (
            f"{buffer.address:#x}",
            f"{buffer.count} x {size_text(buffer.bytes)}",
            f"{buffer.bytes * buffer.count / ub_bytes:.1%}",
            (tag("span.swatch", style=f"background:{colour}"), buffer.name),
            places.link(buffer.file, buffer.line),
        )
        for buffer, colour in shown
    )
    used = used_bytes(buffers)
    ticks = (tag("span", size_text(ub_bytes * at / _TICKS)) for at in range(_TICKS + 1))
    return section(
        "ub",
        "UB map",
        note(
            f"The block that used most takes {size_text(used)} of {size_text(ub_bytes)}, "
            f"which is {used / ub_bytes:.0%}."
        ),
        _strips(shown, ub_bytes),
        tag("div.ticks", ticks),
        table(["Address", "Size", "Share", "Buffer", "Line"], rows, numbers=3),
        left_out(len(buffers) - len(shown), "buffers"),
    )
