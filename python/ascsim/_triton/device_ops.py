"""Translates calls of the routine library, flags between pipes, and what a core knows of itself."""

from ascsim._triton.ir import IrOperation, IrValue, MemRef
from ascsim._triton.listing import string_literal
from ascsim._triton.routines import find_routine
from ascsim._triton.view_ops import VIEW_HEADER
from ascsim._triton.writer import Handler, KernelWriter

_CORE_NUMBERS = {
    "hivm.hir.get_block_idx": "get_block_idx()",
    "hivm.hir.get_block_num": "get_block_num()",
    "hivm.hir.get_sub_block_idx": "get_subblockid()",
    "hivm.hir.get_sub_block_num": "get_subblockdim()",
    "hivm.hir.get_sys_cnt": "AscendC::GetSystemCycle()",
}
# Flags between cores need no address here, and the other two only guide the compiler.
_WITHOUT_EFFECT = ("hivm.hir.set_ffts_base_addr", "annotation.mark", "llvm.intr.assume")
# The modes of CrossCoreSetFlag. The default is between a cube core and its vector cores.
_SCOPES = {"INTER_BLOCK_SYNCHRONIZATION": 0, "INTER_SUBBLOCK_SYNCHRONIZATION": 1}


def _argument(writer: KernelWriter, value: IrValue) -> str:
    if not isinstance(value.type, MemRef):
        return writer.scalar(value)
    writer.listing.headers.add(VIEW_HEADER)
    view = writer.view(value)
    axes = [f"{{{', '.join(numbers)}}}" for numbers in (view.sizes, view.strides) if numbers]
    kind = {"gm": "Gm", "ub": "Ub"}.get(value.type.space, "Fractals")
    return f"triton::{kind}({', '.join([view.base, view.offset, *axes])})"


def _call(writer: KernelWriter, operation: IrOperation) -> None:
    name = operation.attributes["callee"]
    routine = find_routine(name)
    if writer.listing.place in writer.unmasked_lines:
        routine = find_routine(f"{name}_unmasked") or routine
    if routine is None or len(operation.results) > 1:
        writer.refuse(f"the vendor's routine {name}, which this line compiles to")
    writer.listing.headers.add(routine.header)
    arguments = ", ".join(_argument(writer, one) for one in operation.operands)
    call = f"{routine.function.replace('ascsim::triton::', 'triton::')}({arguments})"
    if operation.results:
        writer.define(operation.results[0], call)
    else:
        writer.listing.add(f"{call};")


def _flag(writer: KernelWriter, operation: IrOperation) -> None:
    given = operation.attributes
    event = given.get("static_event_id") or writer.scalar(operation.operands[0])
    call = operation.name.rpartition(".")[2]
    writer.listing.add(f"{call}({given['set_pipe']}, {given['wait_pipe']}, {event});")


def _cross_core_id(writer: KernelWriter, operation: IrOperation) -> str:
    known = operation.attributes.get("static_flag_id")
    return writer.scalar(operation.operands[0]) if known is None else str(known)


def _set_cross_core_flag(writer: KernelWriter, operation: IrOperation) -> None:
    given = operation.attributes
    mode = _SCOPES.get(given.get("tsync_instr_mode", ""), 2)
    flag = _cross_core_id(writer, operation)
    if given["tpipe"] == "PIPE_S":
        writer.listing.headers.add("sim/abi/scalar_signal.h")
        writer.listing.add(f"ascsim::abi::set_cross_core_flag_on_scalar_pipe({mode}, {flag});")
    else:
        writer.listing.add(f"AscendC::CrossCoreSetFlag<{mode}, {given['tpipe']}>({flag});")


def _wait_cross_core_flag(writer: KernelWriter, operation: IrOperation) -> None:
    writer.listing.add(f"AscendC::CrossCoreWaitFlag({_cross_core_id(writer, operation)});")


def _barrier(writer: KernelWriter, operation: IrOperation) -> None:
    writer.listing.add(f"pipe_barrier({operation.attributes['pipe']});")


def _reset_modes(writer: KernelWriter, operation: IrOperation) -> None:
    writer.listing.add("AscendC::InitSocState();")


def _core_number(writer: KernelWriter, operation: IrOperation) -> None:
    writer.define(operation.results[0], _CORE_NUMBERS[operation.name])


def _text(writer: KernelWriter, operation: IrOperation) -> None:
    """The prefix of a print, or the message of an assertion."""
    constant = writer.symbols[operation.attributes["global_name"]]
    writer.values[operation.results[0]] = string_literal(constant.attributes["value"])


def _start_of_text(writer: KernelWriter, operation: IrOperation) -> None:
    if any(operation.attributes["rawConstantIndices"]):
        writer.refuse("arithmetic on an LLVM pointer")
    writer.values[operation.results[0]] = writer.scalar(operation.operands[0])


HANDLERS: dict[str, Handler] = {
    "func.call": _call,
    "hivm.hir.set_flag": _flag,
    "hivm.hir.wait_flag": _flag,
    "hivm.hir.pipe_barrier": _barrier,
    "hivm.hir.sync_block_set": _set_cross_core_flag,
    "hivm.hir.sync_block_wait": _wait_cross_core_flag,
    "hivm.hir.set_mask_norm": _reset_modes,
    "llvm.mlir.addressof": _text,
    "llvm.getelementptr": _start_of_text,
    **dict.fromkeys(_CORE_NUMBERS, _core_number),
    **dict.fromkeys(_WITHOUT_EFFECT, lambda writer, operation: None),
}
