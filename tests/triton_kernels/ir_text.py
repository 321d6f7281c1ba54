"""Writes IR as the vendor's compiler prints it, for tests that do without that compiler."""

GM = "#hivm.address_space<gm>"
UB = "#hivm.address_space<ub>"


def at(line, file="/src/kernel.py"):
    return f'loc("{file}":{line}:4)'


def kernel_module(arguments, body):
    """`arguments` are types by name. The three sizes of the grid follow them."""
    arguments = {**arguments, "gx": "i32", "gy": "i32", "gz": "i32"}
    declared = ", ".join(f"%{name}: {kind}" for name, kind in arguments.items())
    return f""""builtin.module"() ({{
  "func.func"() <{{function_type = ({", ".join(arguments.values())}) -> (), sym_name = "k"}}> ({{
  ^bb0({declared}):
    {body}
    "func.return"() : () -> ()
  }}) {{hacc.entry}} : () -> () {at(1)}
}}) : () -> ()
"""


def constant(name, number, kind="index"):
    return f'%{name} = "arith.constant"() <{{value = {number} : {kind}}}> : () -> {kind}\n'


def array_of(element):
    return f"memref<?x{element}, {GM}>"


def load(name, array, element, index):
    return (
        f'%{name} = "memref.load"(%{array}, %{index}) : ({array_of(element)}, index) -> {element}\n'
    )


def store(name, array, element, index):
    types = f"{element}, {array_of(element)}, index"
    return f'"memref.store"(%{name}, %{array}, %{index}) : ({types}) -> ()\n'
