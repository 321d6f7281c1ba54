"""Writes the C++ through which Python finds a unit's kernels and structs.

sim/ascendc/reflection.h holds the other half.
"""

from collections import Counter
from collections.abc import Sequence

from .declarations import KernelDefinition

_EXPORT = 'extern "C" __attribute__((visibility("default")))'


def plain_kernels(kernels: Sequence[KernelDefinition]) -> list[str]:
    """Those whose name alone is a function."""
    counts = Counter(kernel.name for kernel in kernels)
    return [k.name for k in kernels if not k.is_template and counts[k.name] == 1]


def entry_table(names: Sequence[str]) -> str:
    entries = "".join(f"  ::ascsim::reflection::entry<&::{n}>(&::{n}),\n" for n in names)
    return (
        f"{_EXPORT} const ::ascsim::reflection::Entry ascsim_entries[] = {{\n{entries}  {{}}}};\n"
    )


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
        f"{_EXPORT} void ascsim_describe(::ascsim::reflection::FieldSink ascsim_sink) {{\n"
        f"  ::ascsim::reflection::describe<ascsim_Fields, {name}>(ascsim_sink);\n"
        "}\n"
    )
