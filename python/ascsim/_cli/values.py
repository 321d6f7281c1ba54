"""Reads a launch's arguments from words on a command line."""

import ast
import re
from pathlib import Path
from typing import Any

import numpy as np

import ascsim
from ascsim._support.dtypes import numpy_dtype

_ARRAY = re.compile(r"(zeros|random):(\w+):(\d+(?:x\d+)*)(?::(\d+))?")


def _made_array(kind: str, type_name: str, extents: str, below: str | None, seed: int) -> Any:
    try:
        dtype = numpy_dtype(type_name)
    except TypeError:
        raise ValueError(
            f"'{type_name}' is not a type such as float32, bfloat16 or int32"
        ) from None
    if below is not None and int(below) < 1:
        raise ValueError(f"no random integer is below {below}; the last field must be at least 1")
    shape = [int(extent) for extent in extents.split("x")]
    random = np.random.default_rng(seed)
    if kind == "zeros":
        return np.zeros(shape, dtype)
    if below is not None or dtype.kind in "biu":
        return random.integers(int(below or (2 if dtype.kind == "b" else 100)), size=shape).astype(
            dtype
        )
    return random.standard_normal(shape, np.float32).astype(dtype)


def parse_value(word: str, seed: int, program: "ascsim.Program | None") -> object:
    """A word that is none of the forms in `ascsim export --help` stays text."""
    if word.endswith(".npy"):
        try:
            return np.ascontiguousarray(np.load(word))
        except (EOFError, ValueError) as error:
            raise ValueError(f"{word} is not a whole NumPy file: {error}") from None
    if word.endswith(".bin"):
        return bytearray(Path(word).read_bytes())
    if array := _ARRAY.fullmatch(word):
        return _made_array(array[1], array[2], array[3], array[4], seed)
    if size := re.fullmatch(r"workspace:(\d+)", word):
        return ascsim.workspace(int(size[1]))
    if word.startswith(("zeros:", "random:", "workspace:")):
        raise ValueError(
            f"'{word}' is not of a form such as zeros:float32:64x128, random:int32:100:50 "
            "or workspace:4096"
        )
    try:
        if program is not None and (struct := re.fullmatch(r"([\w:]+)(\(.*\))", word)):
            call = ast.parse(f"f{struct[2]}", mode="eval").body
            if not isinstance(call, ast.Call) or call.args:
                raise TypeError(f"give the fields of {struct[1]} by name")
            fields = {str(field.arg): ast.literal_eval(field.value) for field in call.keywords}
        else:
            return ast.literal_eval(
                {"null": "None", "true": "True", "false": "False"}.get(word, word)
            )
    except (SyntaxError, ValueError):
        return word
    return program.struct(struct[1])(**fields)
