"""Builds the page as a tree of elements, so that no text of a user's is ever read as markup."""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

Content = Element | str | None | Iterable["Content"]

# HTML cannot hold these: control characters other than white space, and half a surrogate pair.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")


def _printable(text: str) -> str:
    """Unicode has a picture for each control character."""
    return _UNPRINTABLE.sub(
        lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text
    )


def _append(parent: Element, content: Content) -> None:
    if isinstance(content, Element):
        parent.append(content)
    elif isinstance(content, str) and len(parent):
        parent[-1].tail = (parent[-1].tail or "") + _printable(content)
    elif isinstance(content, str):
        parent.text = (parent.text or "") + _printable(content)
    elif content is not None:
        for part in content:
            _append(parent, part)


def tag(selector: str, /, *content: Content, **attributes: str | None) -> Element:
    """tag("td.number.hot", "1.5", data_line="7") has the classes "number" and "hot"."""
    name, *classes = selector.split(".")
    given = attributes | {"class": " ".join(classes) or None}
    element = Element(name)
    for key, value in given.items():
        if value is not None:
            element.set(key.replace("_", "-"), _printable(value))
    _append(element, content)
    return element


def section(anchor: str, title: str, *content: Content) -> Element:
    return tag("section", tag("h2", title), content, id=anchor)


def table(titles: Sequence[str], rows: Iterable[Iterable[Content]], numbers: int = 0) -> Element:
    """The first `numbers` columns are aligned to the right."""

    def row(name: str, cells: Iterable[Content]) -> Element:
        return tag("tr", (tag(name + ".number" * (at < numbers), c) for at, c in enumerate(cells)))

    body = tag("tbody", (row("td", cells) for cells in rows))
    return tag("div.scrolls", tag("table.plain", tag("thead", row("th", titles)), body))


def bar(share: float, colour: str) -> Element:
    filled = tag("span", style=f"width:{100 * min(max(share, 0), 1):.1f}%;background:{colour}")
    return tag("span.bar", filled)


def note(*content: Content) -> Element:
    return tag("p.note", content)


def left_out(count: int, things: str) -> Element | None:
    return note(f"{count:,} more {things} are not shown.") if count > 0 else None


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} … ({len(text) - most:,} more characters)"


def us_text(us: float) -> str:
    """A number of microseconds, without its unit."""
    return f"{us:,.0f}" if us >= 1000 else f"{us:.2f}"


def size_text(size: float) -> str:
    for unit, least in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= least:
            return f"{size / least:,.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:.0f} B"


def counted(count: int, thing: str, plural: str = "s") -> str:
    return f"{count:,} {thing}{plural * (count != 1)}"
