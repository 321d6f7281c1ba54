"""What ascsim does to a unit's IR before clang optimises it, and after."""

import re

from ..product import Use
from .accesses import hook_accesses
from .addresses import Addresses
from .annotations import without_annotations
from .arm_behaviour import behave_as_x86
from .arm_host import is_for_arm, mark_struct_parameters
from .callers import track_callers
from .control_flow import ControlFlow
from .counters import count_segment
from .device_code import device_functions, in_vector_functions, scalar_functions
from .gm_arrays import declare_gm_arrays, may_have_gm_arrays
from .inlining import fix_inlining
from .module import Function, Module, Statement
from .narrowed_fields import note_assignments, without_checks
from .offsets import check_offsets
from .operations import is_pure
from .origins import answer_origin_calls
from .places import Places
from .segments import Segmenter
from .ub_arrays import has_ub_arrays, place_dynamic_arrays, place_ub_arrays
from .unused_code import drop_inlined_kernels, drop_unused

_SEQUENCE_FOLDERS = re.compile("/sim/ascendc/(library/(engine|formulas|sequences)|matmul|triton)/")


def prepare(module: Module, places: Places, use: Use) -> str:
    """Takes unoptimised IR. The module's own instructions stay as they are."""
    note_assignments(module, places)
    text = without_checks(module.text())
    if has_ub_arrays(text):
        module = Module(text)
        place_ub_arrays(module, places)
        place_dynamic_arrays(module, places)
        text = module.text()
    if may_have_gm_arrays(text):
        module = Module(text)
        declare_gm_arrays(module)
        text = module.text()
    module = Module(without_annotations(text))
    drop_unused(module, use)
    if is_for_arm(module):
        mark_struct_parameters(device_functions(module))
    kernel_code = list(filter(places.is_users, device_functions(module)))
    fix_inlining(module, kernel_code)
    drop_inlined_kernels(module, use)
    check_offsets(module, places, kernel_code)
    return module.text()


def _plans_a_sequence(function: Function, places: Places) -> bool:
    """The insides of ascsim's libraries touch only their own stack, and are long."""
    frame = places.of_function(function)
    return frame is not None and _SEQUENCE_FOLDERS.search(frame.place.file) is not None


def _give_lines_to_additions(function: Function) -> None:
    """A timeout may find the kernel in the added instructions, and must then name its line."""
    location = None
    for statement in function.statements():
        location = statement.location or location
        if statement.before and location:
            lines = "\n".join(statement.before).split("\n")
            statement.before = [
                line if line.endswith(":") else f"{line}, !dbg !{location}" for line in lines
            ]


def instrument(module: Module, places: Places, *, counts_work: bool) -> str:
    """Takes IR that will not be optimised any further."""
    reached = device_functions(module)
    device = [one for one in reached if not _plans_a_sequence(one, places)]
    for function in device:
        answer_origin_calls(function)
    flows = {function: ControlFlow(function) for function in device}
    addresses = {function: Addresses(function) for function in device}
    vector = {function: in_vector_functions(flows[function]) for function in device}
    scalar = scalar_functions(module, vector)

    if counts_work:
        users = {function.name for function in device if places.is_users(function)}
        for function in scalar:
            segmenter = Segmenter(flows[function], places, addresses[function], users)
            for segment in segmenter.segments(left_out=vector[function]):
                count_segment(module, segment)

    hooks: dict[Statement, list[str]] = {}
    for function in device:
        hooks |= hook_accesses(module, places, function, addresses[function])
    points = {
        function: [
            one
            for one in function.statements()
            if one in hooks or (one.is_call and "@llvm." not in one.callee and not is_pure(one))
            if one not in vector[function]
        ]
        for function in scalar
    }
    track_callers(module, places, points)
    for statement, lines in hooks.items():
        statement.before += lines
    if for_arm := is_for_arm(module):
        behave_as_x86(module, reached)
    for function in reached if for_arm else device:
        _give_lines_to_additions(function)
    return module.text()
