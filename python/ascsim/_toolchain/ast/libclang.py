"""The few functions of libclang that ascsim calls.

The library must be that of the compiler, since it reads the compiler's precompiled header. The
published bindings fit one version each, whereas this part of the C interface never changes.
"""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_uint, c_void_p
from typing import Any


class Cursor(Structure):
    _fields_ = (("kind", c_int), ("xdata", c_int), ("data", c_void_p * 3))


class ClangType(Structure):
    _fields_ = (("kind", c_int), ("data", c_void_p * 2))


class _ClangString(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Location(Structure):
    _fields_ = (("data", c_void_p * 2), ("number", c_uint))


class _Extent(Structure):
    _fields_ = (("data", c_void_p * 2), ("begin", c_uint), ("end", c_uint))


_ChildVisitor = ctypes.CFUNCTYPE(c_int, Cursor, Cursor, c_void_p)
_FieldVisitor = ctypes.CFUNCTYPE(c_int, Cursor, c_void_p)
_CONTINUE = 1
_SKIP_BODIES, _KEEP_GOING = 0x40, 0x200
_RESULTS = {
    "createIndex": c_void_p,
    "parseTranslationUnit": c_void_p,
    "getTranslationUnitCursor": Cursor,
    "Cursor_getTranslationUnit": c_void_p,
    "getCursorSpelling": _ClangString,
    "getCString": c_char_p,
    "getCursorLocation": _Location,
    "getCursorExtent": _Extent,
    "getRangeStart": _Location,
    "getRangeEnd": _Location,
    "getCursorSemanticParent": Cursor,
    "getSpecializedCursorTemplate": Cursor,
    "getTypeDeclaration": Cursor,
    "getCursorType": ClangType,
    "getCanonicalType": ClangType,
    "getPointeeType": ClangType,
    "getArrayElementType": ClangType,
}


class Libclang:
    """An attribute is the C function of that name, without `clang_`."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)
        for name, result in _RESULTS.items():
            getattr(self, name).restype = result

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, f"clang_{name}")

    def parse(self, arguments: Sequence[bytes], with_bodies: bool) -> Cursor | None:
        """The root, without what a precompiled header declares. Errors in the text are passed."""
        index = c_void_p(self.createIndex(1, 0))
        words = (c_char_p * len(arguments))(*arguments)
        options = _KEEP_GOING | (0 if with_bodies else _SKIP_BODIES)
        unit = self.parseTranslationUnit(index, None, words, len(words), None, 0, options)
        root: Cursor | None = self.getTranslationUnitCursor(c_void_p(unit)) if unit else None
        return root

    def has_diagnostics(self, root: Cursor) -> bool:
        return bool(self.getNumDiagnostics(c_void_p(self.Cursor_getTranslationUnit(root))))

    def children(self, parent: Cursor) -> list[Cursor]:
        found: list[Cursor] = []
        self.visitChildren(parent, _ChildVisitor(lambda one, *_: _keep(found, one)), None)
        return found

    def fields(self, record: ClangType) -> list[Cursor]:
        found: list[Cursor] = []
        self.Type_visitFields(record, _FieldVisitor(lambda one, _: _keep(found, one)), None)
        return found

    def name(self, cursor: Cursor) -> str:
        text: bytes | None = self.getCString(self.getCursorSpelling(cursor))
        return (text or b"").decode(errors="replace")

    def offset(self, cursor: Cursor) -> int:
        """Of its name, in bytes."""
        return self._offset_of(self.getCursorLocation(cursor))

    def span(self, cursor: Cursor) -> tuple[int, int]:
        extent = self.getCursorExtent(cursor)
        start, end = self.getRangeStart(extent), self.getRangeEnd(extent)
        return self._offset_of(start), self._offset_of(end)

    def _offset_of(self, location: _Location) -> int:
        offset, unused = c_uint(), POINTER(c_uint)()
        self.getExpansionLocation(location, None, unused, unused, byref(offset))
        return offset.value


def _keep(found: list[Cursor], cursor: Cursor) -> int:
    found.append(Cursor.from_buffer_copy(cursor))
    return _CONTINUE
