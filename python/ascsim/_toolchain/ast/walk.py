"""Lists a unit's declarations. It runs as a process of its own, which reads a query and writes the
answer as JSON, so that clang's signal handlers and its copy of LLVM stay out of the user's process.

A place is a byte offset in the query, and the index of a token in the answer.
"""

import bisect
import json
import os
import sys
from typing import Any

from .libclang import ClangType, Cursor, Libclang

ASKED_TYPE = "ascsim_asked"  # an alias, whose members are wanted even if a header declares them

# Kinds of cursor, from clang-c/Index.h.
_UNEXPOSED, _FIELD, _VARIABLE, _PARAMETER, _NAMESPACE, _LINKAGE, _BASE = 1, 6, 9, 10, 22, 23, 44
_FUNCTION_TEMPLATE, _BLOCK, _DECLARATION_STATEMENT = 30, 202, 231
_RECORDS = (2, 3, 4, 31, 32)
_ALIASES = (20, 36, 601)
_FUNCTIONS = (8, 21, 24, 25, 26, _FUNCTION_TEMPLATE)
_SCOPES = (_NAMESPACE, *_RECORDS)
_REFERENCE_TYPE = 103


class _Walk:
    def __init__(self, clang: Libclang, query: dict[str, Any]) -> None:
        self._clang, self._lists_members = clang, query["lists_members"]
        self._tokens: list[int] = query["tokens"]  # where each starts
        self._spans: list[int] = query["spans"]  # the starts and ends of the user's text, in turn
        self._wanted: list[int] = query["wanted"]  # a function's body is read only around these
        self._records: set[int] = set()
        self.found: dict[str, list[Any]] = {
            kind: [] for kind in ("functions", "constants", "types", "members")
        }

    def scope(self, parent: Cursor, in_namespaces: bool = True) -> None:
        clang = self._clang
        for cursor in clang.children(parent):
            kind = cursor.kind
            if kind in _ALIASES and clang.name(cursor) == ASKED_TYPE:
                self._add_members(clang.getCursorType(cursor))
            if bisect.bisect(self._spans, clang.offset(cursor)) % 2 == 0:
                continue
            if kind in _ALIASES or (kind in _RECORDS and clang.isCursorDefinition(cursor)):
                self.found["types"].append(self._full_name(cursor))
            if self._lists_members and kind in (_FIELD, _BASE):
                self._add_members(clang.getCursorType(cursor))
            if kind in (*_SCOPES, _LINKAGE, _UNEXPOSED):
                self.scope(cursor, in_namespaces and kind not in _RECORDS)
            elif kind in _FUNCTIONS:
                self._add_function(cursor, in_namespaces)
                self._body(cursor, parent)
            elif kind in (_VARIABLE, _FIELD):
                self._add_if_constant(cursor, self._full_name(cursor))
                self.found["members"] += [clang.name(cursor)] * (kind == _FIELD)

    def _token_at(self, offset: int) -> int:
        return bisect.bisect(self._tokens, offset) - 1

    def _first_and_last(self, cursor: Cursor) -> tuple[int, int]:
        start, end = self._clang.span(cursor)
        return self._token_at(start), self._token_at(end - 1)

    def _full_name(self, cursor: Cursor, prefix: str = "") -> str:
        names = [prefix + self._clang.name(cursor)]
        while not self._clang.Cursor_isNull(cursor := self._clang.getCursorSemanticParent(cursor)):
            name = self._clang.name(cursor) if cursor.kind in _SCOPES else ""
            names += [name] * name.isidentifier()
        return "::".join(reversed(names))

    def _add_function(self, cursor: Cursor, in_namespaces: bool) -> None:
        clang = self._clang
        is_template = cursor.kind == _FUNCTION_TEMPLATE
        if is_template or clang.Cursor_isNull(clang.getSpecializedCursorTemplate(cursor)):
            parameters = (one for one in clang.children(cursor) if one.kind == _PARAMETER)
            self.found["functions"].append(
                {
                    "name": self._full_name(cursor),
                    "at": self._token_at(clang.offset(cursor)),
                    "parameters": [
                        (clang.name(one), *self._first_and_last(one)) for one in parameters
                    ],
                    "is_template": is_template,
                    "in_namespaces": in_namespaces,
                }
            )

    def _add_if_constant(self, cursor: Cursor, name: str) -> None:
        clang = self._clang
        kind = clang.getCanonicalType(clang.getCursorType(cursor))
        if clang.isConstQualifiedType(
            clang.getPointeeType(kind) if kind.kind == _REFERENCE_TYPE else kind
        ):
            named_at, last = self._token_at(clang.offset(cursor)), self._first_and_last(cursor)[1]
            self.found["constants"].append((name, named_at, last))

    def _body(self, cursor: Cursor, parent: Cursor) -> None:
        start, end = self._clang.span(cursor)
        if bisect.bisect_left(self._wanted, start) == bisect.bisect_left(self._wanted, end):
            return
        is_statement = (cursor.kind, parent.kind) == (_DECLARATION_STATEMENT, _BLOCK)
        for child in self._clang.children(cursor):
            if child.kind == _VARIABLE and (is_statement or cursor.kind in _RECORDS):
                self._add_if_constant(child, self._full_name(child, "(local)::"))
            self._body(child, cursor)

    def _add_members(self, kind: ClangType) -> None:
        clang = self._clang
        kind = clang.getCanonicalType(kind)
        if (element := clang.getArrayElementType(kind)).kind != 0:
            return self._add_members(element)
        if kind.data[0] in self._records:
            return None
        self._records.add(kind.data[0])
        fields, record = clang.fields(kind), clang.getTypeDeclaration(kind)
        self.found["members"] += map(clang.name, fields)
        for part in (*fields, *(one for one in clang.children(record) if one.kind == _BASE)):
            self._add_members(clang.getCursorType(part))
        return None


def main() -> None:
    query = json.load(sys.stdin)
    clang = Libclang(query["library"])
    root = clang.parse(list(map(os.fsencode, query["arguments"])), bool(query["wanted"]))
    if root is None:
        sys.exit("libclang could not read the unit")
    walk = _Walk(clang, query)
    walk.scope(root)
    print(json.dumps(walk.found | {"has_errors": clang.has_diagnostics(root)}), flush=True)
    os._exit(0)  # freeing the tree would only take time
