"""Reads and writes source text, and keeps any byte that is not UTF-8."""

from pathlib import Path


def read_text(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


def write_text(file: Path, text: str) -> None:
    file.write_bytes(text.encode(errors="surrogateescape"))
