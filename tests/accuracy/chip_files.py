"""Writes the results of the fit into the architectures' chip files."""

import re
import tomllib
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from pathlib import Path

from ascsim._support.files import write_atomically

FOLDER = Path(__file__).resolve().parents[2] / "models/chips/arch"


def with_values(chip_file: str, values: Mapping[str, float]) -> str:
    """The text of an architecture's file with new values for some of its fitted keys."""
    for key, value in values.items():
        table, *path = key.split(".")
        row = rf"{path[0]} = \{{[^\n]*?" if len(path) > 1 else ""
        before = rf"^\[{table}\]\n(?:.+\n)*?{row}{path[-1]} = \{{ value = "
        place = rf'({before})[\d.]+(, evidence = "fitted")'
        chip_file, count = re.subn(place, rf"\g<1>{value:g}\2", chip_file, flags=re.MULTILINE)
        if count != 1:
            raise ValueError(f"the chip file has no fitted '{key}'")
    return chip_file


def read_value(arch: str, key: str) -> float:
    """From the file, which may be newer than the build."""
    tables = tomllib.loads((FOLDER / f"{arch}.toml").read_text(encoding="utf-8"))
    return float(reduce(getitem, key.split("."), tables)["value"])


def write_values(arch: str, values: Mapping[str, float]) -> None:
    file = FOLDER / f"{arch}.toml"
    text = with_values(file.read_text(encoding="utf-8"), values)
    write_atomically(file, text.encode(), overwrite=True)
