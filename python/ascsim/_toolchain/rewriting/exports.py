"""Writes the C++ through which Python finds a unit's kernels and structs.

sim/ascendc/reflection.h holds the other half.
"""

from collections import Counter
from collections.abc import Sequence

from ..cpp.declarations import KernelDefinition
from ..cpp.tokens import Unit

EXPORT = 'extern "C" __attribute__((visibility("default")))'


def plain_kernels(kernels: Sequence[KernelDefinition]) -> list[KernelDefinition]:
    """Those that are no template, and share their name with no other kernel."""
    counts = Counter(kernel.name for kernel in kernels)
    return [kernel for kernel in kernels if not kernel.is_template and counts[kernel.name] == 1]


def address_of(kernel: KernelDefinition, unit: Unit) -> str:
    """It tells the kernel from a host function of the same name, by a type added to the unit."""
    if kernel.end is None:
        return f"&::{kernel.name}"
    scope, joint, _ = kernel.name.rpartition("::")
    alias = f"ascsim_kernel_{kernel.end}"
    parameters = ", ".join(parameter.declaration for parameter in kernel.parameters)
    unit.insert_after(kernel.end, f" using {alias} = void({parameters});")
    return f"static_cast<::{scope}{joint}{alias}*>(&::{kernel.name})"


def entry_table(addresses: Sequence[str]) -> str:
    entries = "".join(f"  ::ascsim::reflection::entry<{at}>({at}),\n" for at in addresses)
    return f"{EXPORT} const ::ascsim::reflection::Entry ascsim_entries[] = {{\n{entries}  {{}}}};\n"


def struct_description(name: str, member_names: Sequence[str]) -> str:
    """Tries every name as a member of every struct reached, and lets the compiler say which are."""
    probes = "".join(
        f"  template <class ascsim_T, class ascsim_V>\n"
        f"  static auto try_{member}(ascsim_T& object, ascsim_V& visit, int)"
        f' -> decltype(visit("", &object.{member}), void(sizeof(object.{member}))) {{\n'
        f'    visit("{member}", &object.{member});\n'
        f"  }}\n"
        f"  template <class ascsim_T, class ascsim_V>\n"
        f"  static void try_{member}(ascsim_T&, ascsim_V&, long) {{}}\n"
        for member in member_names
    )
    calls = "".join(f"    try_{member}(object, visit, 0);\n" for member in member_names)
    return (
        f"struct ascsim_Fields {{\n{probes}"
        "  template <class ascsim_T, class ascsim_V>\n"
        f"  static void visit(ascsim_T& object, ascsim_V visit) {{\n{calls}  }}\n"
        "};\n"
        f"{EXPORT} void ascsim_describe(::ascsim::reflection::FieldSink ascsim_sink) {{\n"
        f"  ::ascsim::reflection::describe<ascsim_Fields, {name}>(ascsim_sink);\n"
        "}\n"
    )
