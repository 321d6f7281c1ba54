"""Reads and writes source text, and keeps any byte that is not UTF-8."""

from pathlib import Path


def decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def read_text(file: Path) -> str:
    return decoded(file.read_bytes())


def write_text(file: Path, text: str) -> None:
    file.write_bytes(encoded(text))
