"""Describes what users rely on in whichever version of ascsim is installed."""

import inspect
from pathlib import Path

import ascsim
import ascsim._core
import ascsim.ops
import numpy as np
import typer
from ascsim._cli import app


def signatures():
    """For each public function and method, its parameters as [name, kind, has a default]."""
    found = {}
    for module in (ascsim, ascsim.ops):
        for name in module.__all__:
            found[f"{module.__name__}.{name}"] = value = getattr(module, name)
            for member in vars(value) if inspect.isclass(value) else ():
                if not member.startswith("_") or (name, member) == ("Chip", "__init__"):
                    found[f"{module.__name__}.{name}.{member}"] = getattr(value, member)
    return {
        name: [
            [one.name, one.kind.name, one.default is not one.empty]
            for one in inspect.signature(function).parameters.values()
        ]
        for name, function in found.items()
        if inspect.isfunction(function) or inspect.ismethod(function)
    }


def flags():
    """For each subcommand, its flags."""
    commands = typer.main.get_command(app).commands
    return {
        name: [
            flag
            for option in command.params
            for flag in (*option.opts, *option.secondary_opts)
            if flag.startswith("-")
        ]
        for name, command in commands.items()
    }


def installation():
    return Path(ascsim._core.__file__).parent


def headers():
    """The installed headers, as an #include names them. The ops' headers start with ops/."""
    roots = (installation() / "include" / "ascsim", installation() / "share" / "ascsim")
    return sorted(path.relative_to(root).as_posix() for root in roots for path in root.rglob("*.h"))


def checkpoint_space(stored, tiling):
    """It has a value of each kind that a checkpoint identifies in a way of its own."""
    chips = [ascsim.Chip(stored / "910B3.toml"), ascsim.Chip(stored / "950DT.toml")]
    return {
        "chip": [*chips, chips[0].replace({"core.count": 8}), "A2"],
        "columns": [64, -1],
        "dtype": [np.float16],
        "op": [ascsim.ops.softmax],
        "other": [(2.5, float("inf"), None, {"a": [True]}, np.dtype("int8"), Path("a/b"))],
        "tiling": [tiling],
        "workspace": [ascsim.workspace(64)],
    }
