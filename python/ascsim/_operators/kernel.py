"""Makes the source that a device's build would compile for one combination of types and one key."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ascsim import _core
from ascsim._launch.source import describe_source, stored_source
from ascsim._operators.folder import same_name, snake_case
from ascsim._operators.project import Project
from ascsim._operators.prototype import Combination
from ascsim._operators.templates import Instance
from ascsim._toolchain.sources import Source

LAUNCHER = "ascsim_launch_operator"

_ENTRY = """\
// The kernel of the operator {operator}, with what the operator's build generates for it.
#include "kernel_operator.h"

{prologue}#include "{file}"

#ifdef __ASCSIM__
extern "C" __attribute__((visibility("default"))) void {launcher}(
    uint32_t ascsim_blocks, void* ascsim_stream, uint8_t* const* ascsim_gm) {{
  {preparation}{kernel}<<<ascsim_blocks, nullptr, ascsim_stream>>>({arguments});  // {roles}
}}
#endif
"""
_STRUCT_FOR_KEY = """\
#if {condition}
#undef GET_TILING_DATA
#define GET_TILING_DATA(name, from) GET_TILING_DATA_WITH_STRUCT({struct}, name, from)
#endif
"""
# A device's build sets the system's workspace before the kernel starts. No modelled call uses that
# memory, so the user's part stands for it, as GetUserWorkspace expects.
_SYSTEM_WORKSPACE = """\
#ifdef __ASCSIM__
#include <mutex>
static std::mutex ascsim_one_launch;
static GM_ADDR ascsim_workspace;
namespace AscendC {
__aicore__ inline GM_ADDR ascsim_system_workspace() { return ascsim_workspace; }
}
using AscendC::ascsim_system_workspace;
#define GetSysWorkSpacePtr ascsim_system_workspace
#endif
"""
_SET_SYSTEM_WORKSPACE = """\
const std::lock_guard<std::mutex> ascsim_lock(ascsim_one_launch);
  ascsim_workspace = ascsim_gm[{position}];
  """
_KEYED_STRUCT = re.compile(
    r'^\s*REGISTER_TILING_FOR_TILINGKEY\s*\(\s*"([^"\n]*)"\s*,\s*([\w:]+)', re.MULTILINE
)
_DEFAULT_STRUCT = re.compile(r"^\s*REGISTER_TILING_DEFAULT\s*\(\s*([\w:]+)", re.MULTILINE)
_KEY_IN_DIRECTIVE = re.compile(
    r"^\s*#\s*(?:el)?if\b.*?TILING_KEY_(?:VAR|IS)(?:\s*(?:==|\()\s*(\d+))?", re.MULTILINE
)


@dataclass(frozen=True)
class KernelVariant:
    source: Source
    kernel: str  # with its template arguments
    tiling_struct: str | None  # as far as the sources say


def _macros(project: Project, combination: Combination, key: int) -> dict[str, str]:
    macros = {"TILING_KEY_VAR": f"{key}ULL"}
    facts = zip(project.prototype.tensors, combination.types, combination.formats, strict=True)
    for tensor, code, layout in facts:
        name = tensor.name.upper()
        macros[f"ORIG_DTYPE_{name}"], macros[f"DTYPE_{name}"] = _core.element_type(code)
        macros[f"FORMAT_{name}"] = str(layout)
    return macros


def parameter_names(project: Project) -> list[str]:
    """What an operator's kernel is given, in order."""
    prototype = project.prototype
    shapes = ["shapes"] * any(output.shape_is_computed for output in prototype.outputs)
    return [*(tensor.name for tensor in prototype.tensors), *shapes, "workspace", "tiling"]


def _tiling_structs(
    project: Project, file: Path, key: int, instance: Instance
) -> tuple[str, str | None]:
    """The C++ that gives GET_TILING_DATA its struct, and the name of that struct."""
    text = file.read_text(errors="replace")
    if own := _DEFAULT_STRUCT.search(text):  # Then the kernel has the structs from its own headers.
        code, struct = "", own[1]
    else:
        code, struct = project.tiling_declarations(), project.tiling_class(key)
        code += f"REGISTER_TILING_DEFAULT({struct});\n" if struct else ""
    selected = [("1", instance.tiling_struct)] if instance.tiling_struct else []
    for condition, name in [*_KEYED_STRUCT.findall(text), *selected]:
        code += _STRUCT_FOR_KEY.format(condition=condition, struct=name)
    return code, instance.tiling_struct or struct


def kernel_variant(project: Project, combination: Combination, key: int) -> KernelVariant:
    prototype, settings = project.prototype, project.settings
    usual = snake_case(prototype.name)
    file = project.folder.kernel_file(prototype.settings.get("opFile.value", usual))
    function = file.stem if same_name(file.stem, usual) else usual
    template = project.template()
    instance = template.instance(key) if template else Instance("", None)
    kernel = prototype.settings.get("opInterface.value", function) + instance.arguments

    prologue, struct = _tiling_structs(project, file, key, instance)
    names, preparation = parameter_names(project), ""
    kernel_dir = project.folder.include_dirs[0]
    sources = (path for path in kernel_dir.rglob("*") if path.is_file())
    if any(b"GetSysWorkSpacePtr" in path.read_bytes() for path in sources):
        prologue += _SYSTEM_WORKSPACE
        preparation = _SET_SYSTEM_WORKSPACE.format(position=len(names) - 2)
    entry = _ENTRY.format(
        operator=prototype.name,
        prologue=prologue,
        preparation=preparation,
        file=f"op_kernel/{file.relative_to(kernel_dir)}",
        launcher=LAUNCHER,
        kernel=kernel,
        arguments=", ".join(f"ascsim_gm[{at}]" for at in range(len(names))),
        roles=", ".join(names),
    )
    source = describe_source(
        stored_source(entry, f"{usual}_entry.asc"),
        project.chip,
        {**_macros(project, combination, key), **settings.defines},
        [project.folder.path, *settings.include_dirs, *project.folder.include_dirs],
        settings.auto_sync,
        vf_fusion=settings.vf_fusion,
    )
    return KernelVariant(source, kernel, struct)


def representative_source(project: Project, code: str) -> Source:
    """For the first combination of types and the first instance of a template.

    It is for any key, unless the kernel's `code` tests the key with #if. Then it is for the first.
    """
    combination = project.prototype.combination([None] * len(project.prototype.tensors))
    template, tested = project.template(), _KEY_IN_DIRECTIVE.search(code)
    key = template.first_key() if template else int(tested[1] or 0) if tested else 0
    source = kernel_variant(project, combination, key).source
    macros = tuple(macro for macro in source.defines if tested or macro[0] != "TILING_KEY_VAR")
    return replace(source, defines=macros)
