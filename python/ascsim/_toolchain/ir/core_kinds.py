"""Joins the two builds of one source, for vector cores and for cube cores, in unoptimised IR.

The vector build is the program. Each of its kernels starts by asking which core it is on, and on a
cube core it calls its twin in the cube build. All else in the cube build is made private to it.
"""

import re
from typing import NamedTuple

from .device_code import reached_from
from .module import Function, Module, Statement

_ENTER = "@ascsim_enter_kernel"
_TWIN = "@ascsim_kernel_on_cube"
_RUNTIME_CALL = re.compile(r"@_ZN6ascsim3abi\d+([a-z_]+)")
_VECTOR_WORK = re.compile(
    "reg|elementwise|apply_function|begin_library_call|broadcast|cast_dequant|compare|copy_lanes"
    "|create_index|extract|gather|interleave|merge_sort|move_by_offsets|reduce|rms_norm|select"
    "|softmax|sort|sum_rows|transpose|sync_all|set_cross_core_flag|wait_cross_core_flag"
    "|become_matmul_client"
)
_LINKAGE = r"(?:(?:linkonce|weak)(?:_odr)? )?(?:dso_local )?(?:hidden |protected )?"
_EXPORTED_FUNCTION = re.compile(rf"^define (?!internal|private|available){_LINKAGE}")
_VARIABLE = r"(?=(?:thread_local\S* )?(?:\w*unnamed_addr )?{kinds} )"
_SHARED_VARIABLE = re.compile(r"^(@.*? = )(?=(?:dso_local |hidden )*global )", re.MULTILINE)
_EXPORTED_VARIABLE = re.compile(
    rf"^(@.*? = )(?!weak ){_LINKAGE}{_VARIABLE.format(kinds='(?:global|constant|alias)')}",
    re.MULTILINE,
)
_COMDAT = re.compile(r"\n\$.* = comdat \w+")
_IN_COMDAT = re.compile(r',? comdat(?:\((?:"[^"]*"|[^)])*\))?(?=[, \n])')
_CONSTRUCTORS = re.compile(r"^@llvm\.global_[cd]tors = .*", re.MULTILINE)


class Cores(NamedTuple):
    """Of each block. A kernel's own declaration of its type overrides this."""

    cube: int
    vector: int


def _kernels(module: Module) -> dict[str, Function]:
    return {name: one for name, one in module.functions.items() if _TWIN in one.references()}


def _runtime_calls(module: Module, kernel: Function) -> set[str]:
    """The functions of sim/abi that it can reach. One in a nested namespace gives its namespace."""
    names = {name for one in reached_from(module, [kernel]) for name in one.references()}
    return {found[1] for name in names if (found := _RUNTIME_CALL.match(name))}


def _implied_cores(on_vector: set[str], on_cube: set[str]) -> Cores | None:
    """As the device's compiler decides. None if the kernel can never need its cube build."""
    if "cube" not in on_vector | on_cube:
        return Cores(0, 1) if "declare_kernel_type" in on_vector else None
    copies_for_itself = "copy" in on_vector and "cube" not in on_vector
    return Cores(1, 2 if copies_for_itself or any(map(_VECTOR_WORK.match, on_vector)) else 0)


def needs_no_cube(code: str) -> bool:
    """Whether each kernel of a vector build does its own work, and waits for no other core."""
    module = Module(code)
    return all(
        "copy" in calls and not {"cube", "wait_cross_core_flag"} & calls
        for calls in (_runtime_calls(module, kernel) for kernel in _kernels(module).values())
    )


def _calls_to(kernel: Function, callee: str) -> list[Statement]:
    return [one for one in kernel.statements() if one.callee == callee]


def _stay(kernel: Function) -> None:
    """Makes the kernel run its own body on every core."""
    for call in _calls_to(kernel, _ENTER):
        call.text = f"  {call.result} = add i32 0, 0"
    for call in _calls_to(kernel, _TWIN):
        call.text = ""


def _dispatch(module: Module, kernel: Function, twin: str, cores: Cores) -> None:
    parameters = ", ".join(parameter.text for parameter in kernel.parameters)
    module.add(f"declare hidden void {twin}({parameters})")
    for call in _calls_to(kernel, _ENTER):
        arguments = f"(i32 {cores.cube}, i32 {cores.vector})"
        call.text = re.sub(r"\([^()]*\)", arguments, call.text, count=1)
    for call in _calls_to(kernel, _TWIN):
        call.text = call.text.replace(f"{_TWIN}()", f"{twin}({parameters})")


def _drop_host_constructors(module: Module, kernels: list[Function]) -> None:
    """The vector build has run them. Only those that set what the kernels use must run again."""
    used = {name for one in reached_from(module, kernels) for name in one.references()}
    variables = {name for name in used if name not in module.functions}
    listed = re.findall(r"@[\w.$]+", "".join(_CONSTRUCTORS.findall(module.top_level)))
    initialisers = [name for name in module.functions if name.startswith("@__cxx_global_var_init")]
    for name in {*listed, *initialisers} & module.functions.keys():
        function = module.functions[name]
        is_ours = "ascsim_name_buffers" in name or name.startswith("@_GLOBAL__")
        targets = {one for one in function.references() if _is_variable(module, one)}
        if not is_ours and not (name in initialisers and targets & variables):
            module.functions[name] = Function(function.header, "  ret void\n")


def _is_variable(module: Module, name: str) -> bool:
    pattern = rf"^{re.escape(name)} = (?!external|private)"
    return re.search(pattern, module.top_level, re.MULTILINE) is not None


def _made_private(module: Module, twins: dict[str, str]) -> str:
    for name, function in module.functions.items():
        if name in twins:
            header = re.sub(f"^define (?:internal )?{_LINKAGE}", "define hidden ", function.header)
            function.header = header.replace(f"{name}(", f"{twins[name]}(", 1)
        else:
            function.header = _EXPORTED_FUNCTION.sub("define internal ", function.header)
    text = _IN_COMDAT.sub("", _COMDAT.sub("", module.text()))
    for name, twin in twins.items():
        text = re.sub(rf"{re.escape(name)}(?![-\w.$])", twin, text)
    # A variable that can change exists once, so the vector build's definition wins.
    return _EXPORTED_VARIABLE.sub(r"\1internal ", _SHARED_VARIABLE.sub(r"\1weak ", text))


def join(vector_code: str, cube_code: str | None, tag: str) -> tuple[str, str | None]:
    """Returns the two modules, or only the first if no kernel needs the second.

    `tag` sets this source's twins apart from those of other sources.
    """
    vector, cube = Module(vector_code), Module(cube_code or "")
    on_cube = _kernels(cube)
    twins: dict[str, str] = {}
    for name, kernel in _kernels(vector).items():
        cores = None
        if name in on_cube:
            calls = _runtime_calls(vector, kernel), _runtime_calls(cube, on_cube[name])
            cores = _implied_cores(*calls)
        if cores is None:
            _stay(kernel)
        else:
            twins[name] = f"@ascsim_cube_build_{len(twins)}_{tag}"
            _dispatch(vector, kernel, twins[name], cores)
    if not twins:
        return vector.text(), None
    for kernel in on_cube.values():
        _stay(kernel)
    _drop_host_constructors(cube, [on_cube[name] for name in twins])
    return vector.text(), _made_private(cube, twins)
