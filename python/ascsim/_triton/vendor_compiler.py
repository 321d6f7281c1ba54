"""Takes Triton's IR through the vendor's open compiler, up to the last IR that it can give."""

import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ascsim._toolchain.cache import Cache, digest
from ascsim._triton.dropped_masks import dropped_masks
from ascsim._triton.installation import VERSIONS, adapter_program, compiler_program
from ascsim._triton.vendor_tools import VendorTools, notes_in

# Triton's launch options, and the compiler's flags that they set.
_FLAGS = {
    "multibuffer": "enable-auto-multi-buffer",
    "enable_auto_bind_sub_block": "enable-auto-bind-sub-block",
    "enable_hivm_auto_cv_balance": "enable-hivm-auto-cv-balance",
    "sync_solver": "enable-hivm-graph-sync-solver",
    "unit_flag": "enable-hivm-unit-flag-sync",
    "inject_barrier_all": "enable-hivm-inject-barrier-all-sync",
    "inject_block_all": "enable-hivm-inject-block-all-sync",
    **{
        name: name.replace("_", "-")
        for name in (
            "limit_auto_multi_buffer_only_for_local_buffer",
            "limit_auto_multi_buffer_of_local_buffer",
            "set_workspace_multibuffer",
            "tile_mix_vector_loop",
            "tile_mix_cube_loop",
            "disable_auto_inject_block_sync",
        )
    },
}
# Each operation becomes one regular line that carries its place.
PRINTING = ("--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope")
# These leave no subview, reshape or affine operation.
SIMPLIFYING = ("--lower-affine", "--expand-strided-metadata", "--lower-affine", "--cse")
_FILES = ("linalg.mlir", "last.mlir", "mask_places.mlir", "notes")  # in the cache
_LAST_PASS_ON_3510 = "convert-hivmave-to-ave-intrin"
_DUMP = re.compile(r"^// -----// IR Dump [^\n]*\n(.*?^\}\)[^\n]*\n)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class CompilerInput:
    ttir: str  # with the places of the Python source
    arch: str  # as in Chip.arch
    target: str  # the vendor's name for a chip
    options: Mapping[str, object]  # Triton's
    loops_over_programs: bool  # whether each core runs several programs in one block


@dataclass(frozen=True)
class CompilerOutput:
    linalg: str
    last_ir: str
    dropped_masks: str  # IR with an operation at each place
    notes: tuple[str, ...]


def _to_linalg(given: CompilerInput, tools: VendorTools) -> tuple[str, str]:
    """With the dropped masks. Triton-Ascend's own driver runs these passes with no time limit."""

    def settings(*names: str) -> str:
        return " ".join(f"{name.replace('_', '-')}={given.options[name]}" for name in names)

    target = settings("compile_on_910_95", "force_simt_template")
    analyses = settings("enable_nd2nz_on_vector", "enable_select_analysis", "compile_on_910_95")
    (tools.folder / "kernel.ttir.mlir").write_text(given.ttir)
    masks = f"--discrete-mask-access-conversion={target}"
    linalg = tools.output_of(
        [
            *(adapter_program(), "kernel.ttir.mlir", "--mlir-print-debuginfo"),
            *(["--triton-linearize"] if given.options["enable_linearize"] else []),
            *(masks, "--triton-to-annotation"),
            *(f"--triton-to-unstructure={target}", "--triton-to-hivm", "--triton-to-hfusion"),
            *("--triton-to-llvm", "--bubble-up-operation"),
            f"--triton-to-linalg=global-kernel=false named-ops=true {analyses}",
        ]
    )
    return linalg, dropped_masks(tools, masks)


def compiler_flags(given: CompilerInput) -> list[str]:
    chosen = ((flag, given.options[name]) for name, flag in _FLAGS.items())
    return [
        f"--target={given.target}",
        *(f"--{flag}={value}" for flag, value in chosen if value is not None),
        *(["--enable-auto-blockify-loop"] if given.loops_over_programs else []),
        *("--enable-hfusion-compile=true", "--enable-triton-kernel-compile=true"),
        "--enable-debug-info=true",
    ]


def _lower_for_2201(given: CompilerInput, tools: VendorTools) -> tuple[str, str]:
    program = compiler_program("bishengir-compile")
    flags = [*compiler_flags(given), "--enable-hivm-compile=true", f"--save-temps={tools.folder}"]
    ended = tools.run([program, "kernel.mlir", *flags, "-o", "kernel"])
    # It always fails, since its last tool is not open. What it saved for that tool is the result.
    saved = tools.folder / "module.hivm.opt.mlir"
    if not saved.exists():
        raise tools.failure(ended)
    simplify: list[str | Path] = [compiler_program("bishengir-opt"), saved, *SIMPLIFYING, *PRINTING]
    return tools.output_of(simplify), ended.stderr + ended.stdout


def _lower_for_3510(given: CompilerInput, tools: VendorTools) -> tuple[str, str]:
    """What this compiler saves has branches and intrinsics, so the IR is taken from a dump."""
    # It needs to be told the sign of what tl.argmax searches, which this front end does not say.
    source = tools.folder / "kernel.mlir"
    source.write_text(
        re.sub(r'tie_break_left = "\w+"', r'\g<0>, unsigned_src = "false"', source.read_text())
    )
    # If its last tool is missing, it runs four more times with other options.
    tools.stand_in_for("hivmc-a5")
    flags = [*compiler_flags(given), "--enable-hivm-compile=true", "--disable-ffts", *PRINTING]
    flags += [f"--mlir-print-ir-before={_LAST_PASS_ON_3510}", "--mlir-print-ir-module-scope"]
    program = compiler_program("bishengir-compile-a5")
    ended = tools.run([program, "kernel.mlir", *flags, "--mlir-disable-threading", "-o", "kernel"])
    dumps = _DUMP.findall(ended.stderr)
    ended.stderr = _DUMP.sub("", ended.stderr)
    if ended.returncode or not dumps:
        raise tools.failure(ended)
    (tools.folder / "last.mlir").write_text(dumps[-1])
    simplify: list[str | Path] = [
        compiler_program("bishengir-opt-a5"),
        "last.mlir",
        *SIMPLIFYING,
        *PRINTING,
    ]
    return tools.output_of(simplify), ended.stderr + ended.stdout


# By architecture: what takes kernel.mlir, in the tools' folder, to the last IR and a log.
_LOWERINGS: dict[str, Callable[[CompilerInput, VendorTools], tuple[str, str]]] = {
    "dav-2201": _lower_for_2201,
    "dav-3510": _lower_for_3510,
}


def lower(given: CompilerInput, kernel_place: str) -> CompilerOutput:
    """Builds, or finds in the cache. Raises VendorCompileError."""

    def build(draft: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="ascsim-triton-") as folder:
            tools = VendorTools(Path(folder), kernel_place)
            linalg, unmasked = _to_linalg(given, tools)
            # The compiler decides by itself which kinds of core the kernel needs.
            (tools.folder / "kernel.mlir").write_text(re.sub(r', mix_mode = "\w*"', "", linalg))
            last_ir, log = _LOWERINGS[given.arch](given, tools)
        results = linalg, last_ir, unmasked, "\n".join(notes_in(log))
        for name, text in zip(_FILES, results, strict=True):
            (draft / name).write_text(text)

    recipe = [*compiler_flags(given), *SIMPLIFYING, *PRINTING]
    with Cache().result(digest("triton", _FILES, VERSIONS, given, recipe), build) as folder:
        linalg, last_ir, unmasked, notes = ((folder / name).read_text() for name in _FILES)
    return CompilerOutput(linalg, last_ir, unmasked, tuple(notes.splitlines()))
