"""From a @triton.jit function and its signature to the last IR of the vendor's compiler."""

from collections.abc import Mapping
from typing import Any

from triton._C.libtriton import ir
from triton.backends.ascend.compiler import AscendBackend, make_ttir
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.compiler.compiler import filter_traceback
from triton.compiler.errors import MLIRCompilationError
from triton.runtime.jit import get_jit_fn_file_line

from ascsim._toolchain.errors import CompileError
from ascsim._triton.vendor_compiler import CompilerInput, CompilerOutput, lower
from ascsim._triton.vendor_tools import VendorCompileError

# Triton-Ascend's defaults for these depend on the device that it finds, so they are set here.
_OPTIONS_BY_ARCHITECTURE: dict[str, dict[str, object]] = {
    "dav-2201": {},
    "dav-3510": {"compile_on_910_95": True, "enable_select_analysis": True, "multibuffer": False},
}


class TritonCompileError(CompileError, MLIRCompilationError):  # type: ignore[misc]
    """With its second base, triton.autotune skips the configuration."""

    def __init__(self, message: str) -> None:
        self.args, self.message, self.stage_name = (message,), message, "ascsim"


def place_of(source: ASTSource) -> str:
    return "{}:{}".format(*get_jit_fn_file_line(source.fn))


def compiler_input(
    source: ASTSource, options: Mapping[str, Any], arch: str, target: str, looped: bool
) -> CompilerInput:
    backend = AscendBackend(GPUTarget("npu", target, 0))
    parsed = backend.parse_options({**options, **_OPTIONS_BY_ARCHITECTURE[arch], "stream": None})
    context = ir.context()
    context.disable_multithreading()
    ir.load_dialects(context)
    try:
        module = source.make_ir(parsed, backend.get_codegen_implementation(), {}, context)
    except Exception as error:
        filter_traceback(error)
        raise
    # With `debug`, the passes would only write their results to the user's home as well.
    ttir = str(make_ttir(module, {"hash": ""}, backend.parse_options({})))
    return CompilerInput(ttir, arch, target, vars(parsed), looped)


def compiler_output(given: CompilerInput, source: ASTSource) -> CompilerOutput:
    try:
        return lower(given, place_of(source))
    except VendorCompileError as error:
        raise TritonCompileError(str(error)) from None
