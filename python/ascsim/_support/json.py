"""Reads back ascsim's JSON files. A damaged value is named by its file and its place."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn


@dataclass(frozen=True)
class Json:
    """A value in a file. Each accessor raises ValueError for one of another kind."""

    value: Any
    file: Path
    place: str = ""  # such as launches[0].task_us

    def refuse(self, wanted: str) -> NoReturn:
        found = json.dumps(self.value, ensure_ascii=False)[:40]
        raise ValueError(f"{self.file} is damaged: {self.place} must be {wanted}, not {found}")

    def __contains__(self, key: str) -> bool:
        if not isinstance(self.value, dict):
            self.refuse("an object")
        return key in self.value

    def __getitem__(self, key: str) -> "Json":
        place = f"{self.place}.{key}".removeprefix(".")
        if key not in self:
            raise ValueError(f"{self.file} is damaged: it lacks {place}")
        return Json(self.value[key], self.file, place)

    def keys(self) -> list[str]:
        if not isinstance(self.value, dict):
            self.refuse("an object")
        return list(self.value)

    def elements(self) -> list["Json"]:
        if not isinstance(self.value, list):
            self.refuse("a list")
        return [Json(item, self.file, f"{self.place}[{at}]") for at, item in enumerate(self.value)]

    def text(self, choices: Sequence[str] = ()) -> str:
        if not isinstance(self.value, str) or (choices and self.value not in choices):
            self.refuse(" or ".join(map(json.dumps, choices)) or "text")
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.refuse("true or false")
        return self.value

    def number(self, least: int = 0) -> float:
        if type(self.value) not in (int, float) or not least <= self.value <= sys.float_info.max:
            self.refuse(f"a number from {least}")
        return float(self.value)

    def whole(self, least: int = 0) -> int:
        if not self.number(least).is_integer():
            self.refuse("a whole number")
        return int(self.value)


def read_versioned(path: Path, newest: int) -> Json:
    """A JSON object that ascsim wrote."""
    try:
        content = Json(json.loads(path.read_bytes()), path)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(content.value, dict) or "format" not in content:
        raise ValueError(f"{path} was not written by ascsim: it has no format number")
    if (version := content["format"].whole(1)) > newest:
        raise ValueError(
            f"{path} has format {version}; this ascsim reads up to {newest}, so upgrade it"
        )
    return content
