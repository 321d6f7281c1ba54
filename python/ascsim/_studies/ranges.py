"""Reads the NAME=VALUES options of `ascsim sweep`."""

import re

Values = list[int | str]

_RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)(?::([x*]?)(\d+))?")
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d*")  # 010 is octal to the compiler, so it stays text
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")
_MOST_VALUES = 100_000


def _expand(item: str) -> Values:
    if ".." not in item:
        return [int(item) if _PLAIN_INTEGER.fullmatch(item) else item]
    match = _RANGE.fullmatch(item)
    if not match:
        raise ValueError(f"'{item}' is not a range such as 1..4, 8..48:8 or 64..4096:x2")
    first, last, multiplies, step = int(match[1]), int(match[2]), match[3], int(match[4] or 1)
    if last < first or step < 1 or (multiplies and (step < 2 or first < 1)):
        raise ValueError(f"the range {item} never reaches its end")
    values: Values = []
    while first <= last:
        if len(values) == _MOST_VALUES:
            raise ValueError(f"the range {item} has more than {_MOST_VALUES:,} values")
        values.append(first)
        first = first * step if multiplies else first + step
    return values


def parse_ranges(options: list[str]) -> dict[str, Values]:
    """Ranges include their ends. NAME alone is NAME=1."""
    ranges: dict[str, Values] = {}
    for option in options:
        name, assigned, text = option.partition("=")
        items = [item.strip() for item in _COMMA_OUTSIDE_BRACKETS.split(text if assigned else "1")]
        if name in ranges:
            raise ValueError(f"{name} is given twice; list its values as {name}=1,2")
        if len(items) > 1 and not all(items):
            raise ValueError(f"{option} has an empty value")
        ranges[name] = [value for item in items for value in _expand(item)]
    return ranges
