"""A module of LLVM IR as clang prints it. A function's body is parsed when it is first needed."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from ..text_files import encoded
from .syntax import GLOBAL, LOCAL, REMEMBERED_LINES, Operand, enclosed, operands_in, quoted

_DEFINITION = re.compile(r"^(define .*\{)\n((?:[^}\n].*\n|\n)*)\}$", re.MULTILINE)
_INSTRUCTION = re.compile(rf" +(?:({LOCAL}) = )?(?:(?:must|no)?tail )?(#?\w+) ?")
_CONTINUATION = re.compile(r"   +[^ #]|  \]")
_CALLEE = re.compile(rf"({GLOBAL}|{LOCAL})\(")
_LABEL = re.compile(r'("[^"]*"|[^:]+):')
_LOCATION = re.compile(r" !dbg !(\d+)")
_LOCALS = re.compile(LOCAL)
_GLOBALS = re.compile(GLOBAL)
_INCOMING = re.compile(rf"\[ ({LOCAL}), {LOCAL} \]")
_TARGETS = re.compile(rf"(?<!unwind )label ({LOCAL})")
_GROUP_IN_HEADER = re.compile(r"\) (?:\w+ )*(#\d+)")
_GROUP = re.compile(r"\nattributes (#\d+) = (.*)")


def _location_in(text: str) -> int | None:
    found = _LOCATION.search(text)
    return int(found[1]) if found else None


@lru_cache(maxsize=REMEMBERED_LINES)
def _parts_of(text: str) -> tuple[str, str, str, int | None, re.Match[str] | None]:
    """An instruction's result, opcode, body, location and callee."""
    head = _INSTRUCTION.match(text)
    if head is None:
        raise ValueError(f"ascsim cannot read this line of clang's output: {text}")
    body = text[head.end() :].partition(", !")[0]
    callee = _CALLEE.search(body) if head[2] in ("call", "invoke") else None
    return head[1] or "", head[2], body, _location_in(text), callee


class Statement:
    """One instruction. Assign to `text` to replace it, and add to `before` to insert others."""

    def __init__(self, text: str, block: "BasicBlock") -> None:
        self.text, self.block = text, block
        self.before: list[str] = []
        self.result, self.opcode, self.body, self.location, self._callee = _parts_of(text)
        self.is_call = self.opcode in ("call", "invoke")
        self.callee = self._callee[1] if self._callee else ""  # with its @ or %

    @cached_property
    def operands(self) -> Sequence[Operand]:
        """The arguments of a call, and otherwise what stands between the commas."""
        if self._callee:
            return operands_in(enclosed(self.body, self._callee.end() - 1))
        return operands_in(self.body.partition(" to ")[0] if self.is_cast else self.body)

    @property
    def is_cast(self) -> bool:
        return self.opcode in ("bitcast", "zext", "sext", "trunc", "ptrtoint", "inttoptr", "freeze")

    @cached_property
    def inputs(self) -> list["Statement"]:
        """The instructions whose results it uses."""
        known = self.block.function.definitions
        return [known[name] for name in _LOCALS.findall(self.body) if name in known]

    def incoming(self) -> list[str]:
        """The values that a phi chooses from, but for constants."""
        return _INCOMING.findall(self.body)

    def without_bitcasts(self) -> "Statement":
        """The instruction that made its result. Before clang 15, each pointer type needs a cast."""
        is_copy = self.opcode == "bitcast" and self.inputs
        return self.inputs[0].without_bitcasts() if is_copy else self


class BasicBlock:
    def __init__(self, header: str, function: "Function") -> None:
        self.header, self.function = header, function
        label = _LABEL.match(header)
        self.label = f"%{label[1]}" if label else ""  # the entry's is not printed
        self.statements: list[Statement] = []

    def replace(self, old: Statement, text: str) -> None:
        """Unlike an assignment to `old.text`, this is seen by the analyses that follow."""
        new = self.statements[self.statements.index(old)] = Statement(text, self)
        self.function.definitions[new.result] = new

    @cached_property
    def successors(self) -> list["BasicBlock"]:
        """Without those that only an exception reaches."""
        labels = dict.fromkeys(_TARGETS.findall(self.statements[-1].body))
        return [self.function.labels[label] for label in labels]


class Function:
    def __init__(self, header: str, body: str) -> None:
        self.header, self._body = header, body
        name = _CALLEE.search(header, header.index("@"))
        assert name
        self.name, self._parameters_at = name[1], name.end() - 1
        self.subprogram = _location_in(header)

    @cached_property
    def parameters(self) -> Sequence[Operand]:
        return operands_in(enclosed(self.header, self._parameters_at))

    @cached_property
    def blocks(self) -> list[BasicBlock]:
        texts: list[str] = []
        for line in self._body.split("\n"):
            if _CONTINUATION.match(line):
                texts[-1] += f"\n{line}"
            elif line:
                texts.append(line)
        blocks = [BasicBlock("", self)] if texts[0][0] == " " else []
        for text in texts:
            if text[0] == " ":
                blocks[-1].statements.append(Statement(text, blocks[-1]))
            else:
                blocks.append(BasicBlock(text, self))
        return blocks

    @cached_property
    def labels(self) -> dict[str, BasicBlock]:
        return {block.label: block for block in self.blocks}

    @cached_property
    def definitions(self) -> dict[str, Statement]:
        return {one.result: one for one in self.statements() if one.result}

    def statements(self) -> Iterator[Statement]:
        return (statement for block in self.blocks for statement in block.statements)

    def references(self) -> Sequence[str]:
        """The functions and global variables that it names, once for each time."""
        return _GLOBALS.findall(self._body)

    def add_attribute(self, attribute: str) -> None:
        """Of a function that has a group of attributes."""
        self.header = _GROUP_IN_HEADER.sub(rf"\g<0> {attribute}", self.header, count=1)

    def text(self) -> str:
        if "blocks" not in self.__dict__:
            return f"{self.header}\n{self._body}}}"
        lines = [self.header]
        for block in self.blocks:
            lines.append(block.header)
            for statement in block.statements:
                lines += statement.before
                lines.append(statement.text)
        return "\n".join([*lines, "}"])


class Module:
    def __init__(self, text: str) -> None:
        pieces = _DEFINITION.split(text)
        self._between = pieces[::3]
        functions = map(Function, pieces[1::3], pieces[2::3])
        self.functions = {function.name: function for function in functions}
        self.top_level = "".join(self._between)  # types, globals, declarations and metadata
        self._is_opaque = not re.search(r"\bi8\*", text) and bool(re.search(r"\bptr\b", text))
        self._added: dict[str, None] = {}
        self._strings: dict[str, str] = {}
        self._names = max(map(int, re.findall(r"ascsim_(\d+)", text)), default=0)

    @cached_property
    def attribute_groups(self) -> dict[str, str]:
        return dict(_GROUP.findall(self.top_level))

    def attributes_of(self, function: Function) -> str:
        group = _GROUP_IN_HEADER.search(function.header)
        return self.attribute_groups[group[1]] if group else ""

    def pointer(self, to: str = "i8") -> str:
        """The type of a pointer. From clang 15 on, there is only one."""
        return "ptr" if self._is_opaque else f"{to}*"

    def new_name(self, sigil: str = "%") -> str:
        self._names += 1
        return f"{sigil}ascsim_{self._names}"

    def add(self, line: str) -> None:
        """Adds a declaration or a definition, unless it was added before."""
        self._added[line] = None

    def constant(self, kind: str, value: str) -> str:
        """Adds a constant of this type, and returns a typed pointer to its bytes."""
        name = self.new_name("@")
        self.add(f"{name} = private unnamed_addr constant {kind} {value}")
        return f"{self.pointer()} bitcast ({self.pointer(kind)} {name} to {self.pointer()})"

    def string(self, text: str) -> str:
        if text not in self._strings:
            data = encoded(text) + b"\0"
            self._strings[text] = self.constant(f"[{len(data)} x i8]", f"c{quoted(data)}")
        return self._strings[text]

    def size_of(self, kind: str) -> str:
        """A constant i64: the bytes that a value of this type takes."""
        if bits := re.fullmatch(r"i(\d+)", kind):
            return str((int(bits[1]) + 7) // 8)
        pointer = self.pointer(kind)
        return f"ptrtoint ({pointer} getelementptr ({kind}, {pointer} null, i32 1) to i64)"

    def text(self) -> str:
        bodies = [*(function.text() for function in self.functions.values()), ""]
        parts = [part for pair in zip(self._between, bodies, strict=True) for part in pair]
        return "\n".join(["".join(parts), *self._added, ""])
