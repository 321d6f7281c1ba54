"""Reads a CSV table as it is after any spreadsheet has saved it."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

_DELIMITERS = ",;\t|"
_ABSENT = {"", "-", "n/a", "na", "#n/a", "nan", "null", "none"}
_TOTALS = {"total", "totals", "grandtotal", "合计", "总计"}
_GROUP_SPACES = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NUMBER = {
    decimal: re.compile(
        rf"\+?(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{decimal}]\d*)?([eE][-+]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}


def column_key(title: str) -> str:
    """What the spellings of one title share: `Task Duration (µs)` gives `taskdurationus`."""
    folded = unicodedata.normalize("NFKC", title).casefold().replace("\u03bc", "u")
    return re.sub(r"[\W_]", "", folded)


def _decode(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{path} is a workbook or an archive; save the table as CSV")
    encodings = [name for mark, name in _MARKED_ENCODINGS.items() if data.startswith(mark)][:1]
    if not encodings and data.count(0) > len(data) // 4:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "gb18030", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\ufeff", "").rstrip("\x1a")
    raise ValueError(f"{path} is not text in UTF-8, UTF-16 or GBK; it is damaged or not a CSV file")


def _plain(cell: str) -> str:
    return _GROUP_SPACES.sub("", unicodedata.normalize("NFKC", cell).strip().lstrip("'"))


def _read_as(decimal: str, text: str) -> float | None:
    if not _NUMBER[decimal].fullmatch(text) or not re.match(r"\+?[.,]?\d", text):
        return None
    number = float(text.replace("," if decimal == "." else ".", "").replace(",", "."))
    return number if number < float("inf") else None


@dataclass(frozen=True)
class CsvRow:
    table: "CsvTable"
    line: int
    cells: list[str]

    def text(self, *keys: str) -> str | None:
        """The cell in the first of these columns that the table has."""
        index = self.table.index(*keys)
        return None if index is None else self.cells[index]

    def number(self, *keys: str) -> float | None:
        """None where the column or the value is absent. No number here is negative."""
        cell = self.text(*keys)
        if cell is None or cell.casefold() in _ABSENT:
            return None
        readings = {_read_as(mark, _plain(cell)) for mark in ".,"} - {None}
        if len(readings) > 1:
            readings = {_read_as(mark, _plain(cell)) for mark in self.table.decimal_marks(*keys)}
        if len(readings) > 1:
            raise self.error(
                f"'{cell}' could have a decimal mark or a thousands separator, and no other "
                "number tells which; save the file without thousands separators and with points"
            )
        if not readings:
            raise self.error(f"'{cell}' under '{self.table.title(*keys)}' is not a valid number")
        return readings.pop()

    def count(self, *keys: str) -> int | None:
        number = self.number(*keys)
        if number is not None and not number.is_integer():
            raise self.error(f"{number} under '{self.table.title(*keys)}' is not a whole number")
        return None if number is None else int(number)

    def error(self, cause: str) -> ValueError:
        return ValueError(f"{self.table.path}:{self.line}: {cause}")


class CsvTable:
    """The rows under the first line whose column keys `is_header` accepts."""

    def __init__(self, path: Path, is_header: Callable[[Collection[str]], bool], sought: str):
        self.path = path
        lines = io.StringIO(_decode(path), newline=None).readlines()
        found = (
            (number, delimiter, titles)
            for number, line in enumerate(lines[:100], 1)
            for delimiter in _DELIMITERS
            if len(line) < csv.field_size_limit()
            for titles in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            if is_header([column_key(title) for title in titles])
        )
        header = next(found, None)
        if header is None:
            cause = f"has no header with {sought}" if "".join(lines).strip() else "is empty"
            raise ValueError(f"{path} {cause}")
        header_line, self._delimiter, self._titles = header
        self._keys = [column_key(title) for title in self._titles]
        self._marks: dict[tuple[str, ...], str] = {}
        self.rows = self._read_rows(lines[header_line:], header_line)

    def index(self, *keys: str) -> int | None:
        key = next((key for key in keys if key in self._keys), None)
        if key is not None and self._keys.count(key) > 1:
            title = self._titles[self._keys.index(key)]
            raise ValueError(f"{self.path} has two columns '{title}'; remove one")
        return None if key is None else self._keys.index(key)

    def title(self, *keys: str) -> str:
        return self._titles[self.index(*keys) or 0].strip()

    def decimal_marks(self, *keys: str) -> str:
        """Those that a column may use: by its own numbers, or else by all times and ratios."""
        if keys not in self._marks:
            reals = [i for i, key in enumerate(self._keys) if key.endswith(("us", "ratio", "rate"))]
            column = self.index(*keys) or 0
            proven = self._proven_mark([column]) or self._proven_mark(reals)
            # The profiler writes three decimals, so points alone need no other proof.
            has_commas = any("," in row.cells[column] for row in self.rows)
            self._marks[keys] = proven or (".," if has_commas or self._delimiter == ";" else ".")
        return self._marks[keys]

    def _proven_mark(self, columns: list[int]) -> str:
        votes = Counter(
            "".join(mark for mark in ".," if _read_as(mark, _plain(row.cells[column])) is not None)
            for row in self.rows[:1000]
            for column in columns
        )
        return "" if votes["."] == votes[","] else max(".,", key=votes.__getitem__)

    def _read_rows(self, lines: list[str], lines_before: int) -> list[CsvRow]:
        width = max(index for index, key in enumerate(self._keys) if key) + 1
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        rows, first = [], 0
        try:
            for cells in reader:
                further = lines[first + 1 : reader.line_num]
                if any(line.count(self._delimiter) >= width - 1 for line in further):
                    raise ValueError(
                        f"{self.path}:{lines_before + first + 1}: a quote is not closed, "
                        "and takes in the rows after it"
                    )
                first = reader.line_num
                row = CsvRow(self, lines_before + reader.line_num, [cell.strip() for cell in cells])
                if not any(row.cells) or (row.cells[0].startswith("#") and len(cells) < width):
                    continue
                if (
                    column_key(cells[0]) == self._keys[0]
                    and list(map(column_key, cells)) == self._keys
                ):
                    continue  # the header again, where two files were joined
                if len(cells) < width or any(row.cells[len(self._keys) :]):
                    cause = "it is cut short" if len(cells) < width else "a cell lacks its quotes"
                    raise row.error(
                        f"the row has {len(cells)} cells and the header {width}; {cause}"
                    )
                rows.append(row)
        except csv.Error as error:
            raise ValueError(f"{self.path}:{lines_before + reader.line_num}: {error}") from None
        if len(rows) > 1 and column_key(rows[-1].cells[0]) in _TOTALS:
            rows.pop()
        if rows and not re.search(r"\d", "".join(rows[0].cells)) and not rows[0].cells[0]:
            rows.pop(0)  # units, under their titles
        return rows
