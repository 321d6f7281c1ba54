"""Finds ascsim's routine, in sim/ascendc/triton, for the name of one in the vendor's library."""

import re
from typing import NamedTuple

_FOLDER = "sim/ascendc/triton"
_NAMESPACE = "ascsim::triton"


class Routine(NamedTuple):
    header: str
    function: str  # it takes the arguments of the compiler's call, in their order


_FLOATS = "half|float"
_ARITHMETIC = f"int16_t|int32_t|{_FLOATS}"
_WORDS = f"u?int16_t|u?int32_t|bfloat16_t|{_FLOATS}"
_INTEGERS = "u?int(?:8|16|32|64)_t"
_NUMBERS = f"{_INTEGERS}|bfloat16_t|{_FLOATS}"
_ALL = f"bool|{_NUMBERS}"
_RANK = "[123]d"
_ALIGNMENT = "(?:align|unalign|unknown_align)"
_FOLD = "(?:enablevc_)?reduce_(sum|prod|max|min|andi|ori|xori)"
_SEARCH = "reduce_(max|min)_with_index_(left|right)(?:_with_specified_index)?"
_FACTORS = f"int8_t|bfloat16_t|{_FLOATS}"
_PRODUCT = f"({_FACTORS})_to_(float|int32_t)(|_ta)(|_tb)(|_hf32)"

# The vendor's name; the header; the function; and its template arguments, by the name's groups.
_TABLE = [
    (f"load_gm_to_ubuf_{_RANK}_({_NUMBERS})", "transfer", "load", "{0}"),
    (f"store_ubuf_to_gm_{_RANK}_({_NUMBERS})", "transfer", "store", "{0}"),
    (f"(load)_gm_to_ubuf_{_RANK}_({_NUMBERS})_unmasked", "unmasked", "{0}_unmasked", "{1}"),
    (f"(store)_ubuf_to_gm_{_RANK}_({_NUMBERS})_unmasked", "unmasked", "{0}_unmasked", "{1}"),
    (f"copy_ubuf_to_ubuf_{_RANK}_({_ALL})", "copy", "copy", "{0}"),
    (f"v(add|mul|max|min)(?:s_vs)?_{_RANK}_({_ARITHMETIC})", "elementwise", "binary", "{0}, {1}"),
    (f"v(sub)(?:_vs|_sv)?_{_RANK}_({_ARITHMETIC})", "elementwise", "binary", "{0}, {1}"),
    (f"v(div)(?:_vs|_sv)?_{_RANK}_({_FLOATS})", "elementwise", "binary", "{0}, {1}"),
    (f"v(shl|shr)s_vs_{_RANK}_(u?int16_t|u?int32_t)", "elementwise", "binary", "{0}, {1}"),
    (f"v(and|or|xor)_{_RANK}_({_ALL})", "elementwise", "binary", "{0}, {1}"),
    (f"v(abs|exp|ln|sqrt|rsqrt|rec)_{_RANK}_({_FLOATS})", "elementwise", "unary", "{0}, {1}"),
    (f"v(relu)_{_RANK}_(int32_t|{_FLOATS})", "elementwise", "unary", "{0}, {1}"),
    (f"v(not)_{_RANK}_({_ALL})", "elementwise", "unary", "{0}, {1}"),
    ("vpow_1d_int32_t", "power", "power", ""),
    (f"vcmps?_(lt|gt|le|ge|eq|ne)_1d_({_FLOATS})", "compare", "compare", "{0}, {1}"),
    ("vcmps?_(eq|ne)_1d_(int32_t)", "compare", "compare", "{0}, {1}"),
    (f"vsel_(?:vv_1d_bool|(?:vs|sv|ss)_1d)_({_WORDS}|int64_t)", "select", "select", "{0}"),
    (f"vsel_vv_1d_int8_t_({_WORDS}|int64_t)", "select_by_bytes", "select_by_bytes", "{0}"),
    (f"vcast_({_NUMBERS})_to_({_NUMBERS})_[12]d_with_mode", "cast", "cast", "{0}, {1}"),
    ("vcast_(int64_t)_to_(int32_t)_[12]d_with_overflow", "cast", "cast_wrapping", "{0}, {1}"),
    ("vcast_(int32_t)_to_(int16_t)_[12]d_with_overflow", "cast", "cast_wrapping", "{0}, {1}"),
    (
        "vcast_(int16_t|int32_t)_to_int8_t_[12]d_with_overflow",
        "cast_to_bytes",
        "cast_to_bytes",
        "{0}",
    ),
    (f"vcast_bool_to_({_WORDS})_[12]d_with_temp", "select", "cast_from_bool", "{0}"),
    (f"broadcast_scalar_({_ALL})_to_{_RANK}", "fill", "broadcast_scalar", "{0}"),
    (f"broadcast_1d_({_ALL})", "broadcast", "broadcast_element", "{0}"),
    (
        f"broadcast_(first|middle)_axis_{_ALIGNMENT}_[23]d_({_ALL})",
        "broadcast",
        "broadcast_{0}_axis",
        "{1}",
    ),
    (
        f"broadcast_last_axis_{_ALIGNMENT}_2d_({_NUMBERS})",
        "broadcast",
        "broadcast_last_axis",
        "{0}",
    ),
    ("broadcast_last_axis_align_2d_bool", "broadcast_bits", "broadcast_bit_column", ""),
    (f"arange_{_RANK}_({_ARITHMETIC}|int64_t)", "arange", "arange", "{0}"),
    (f"{_FOLD}_(?:r|ar|aar)_({_NUMBERS})", "reduce_last_axis", "reduce_last_axis", "{0}, {1}"),
    (f"{_FOLD}_(?:ra|ra0a1)_({_NUMBERS})", "reduce_outer_axis", "reduce_first_axis", "{0}, {1}"),
    (f"{_FOLD}_ara_({_NUMBERS})", "reduce_outer_axis", "reduce_middle_axis", "{0}, {1}"),
    (f"{_SEARCH}_(?:r|ar)_({_FLOATS})", "reduce_with_index", "find_in_rows", "{0}, {2}"),
    (f"{_SEARCH}_ra_({_FLOATS})", "reduce_with_index", "find_in_columns", "{0}, {1}, {2}"),
    (f"cum(sum|prod)_a?ra_({_ARITHMETIC})", "scan", "scan", "{0}, false, {1}"),
    (f"cum(sum|prod)_a?ra_reverse_({_ARITHMETIC})", "scan", "scan", "{0}, true, {1}"),
    (
        f"cum(sum|prod)_{_RANK}_({_WORDS}|u?int64_t)_dim([012])",
        "scan_in_registers",
        "scan_axis",
        "{0}, {2}, {1}",
    ),
    (f"sort_(?:with_index_)?1d_({_FLOATS})", "sort", "sort", "{0}"),
    (
        f"transpose_[23]d_(with|without)_last_axis_({_NUMBERS})",
        "transpose",
        "transpose_{0}_last_axis",
        "{1}",
    ),
    (f"gather_1d_({_WORDS})", "gather", "gather", "{0}"),
    (f"flip_1d_({_NUMBERS})", "gather", "flip", "{0}"),
    (f"interleave_1d_({_WORDS})", "interleave", "interleave", "{0}"),
    (
        f"deinterleave_channel_([01])_from_2_channels_1d_({_WORDS})",
        "interleave",
        "deinterleave",
        "{0}, {1}",
    ),
    (
        f"deinterleave_channel_0_from_n_channels_[12]d_({_WORDS})",
        "interleave",
        "deinterleave_blocks",
        "{0}",
    ),
    (f"print_(?:scalar|[1-4]d)_({_ALL})_(?:gm|ubuf)", "print", "print", "{0}"),
    ("assert_(?:scalar|[1-4]d)_(bool|int8_t)_(?:gm|ubuf)", "print", "assert_all", "{0}"),
    ("(?:init|finish)_debug", "print", "prepare_printing", ""),
    ("sync_block_(lock|unlock)", "lock", "{0}_in_order", ""),
    ("free_lock_var", "lock", "pass_lock_on", ""),
    (f"nd2nz(|_forbias)_({_FACTORS}|int32_t)", "cube_tiles", "load_fractals", "{1}, {0}"),
    (f"load_gm_to_cbuf_1d_({_FACTORS}|int32_t)", "cube_tiles", "load_row", "{0}"),
    (f"set_l1_2d_({_FACTORS})", "cube_tiles", "fill_l1", "{0}"),
    (f"mma_tile_{_PRODUCT}", "cube_product", "multiply_tiles", "{0}, {1}, {2}, {3}, {4}"),
    (
        f"mma_tile_with_(half|float|int32_t)_bias_{_PRODUCT}",
        "cube_product",
        "multiply_tiles_with_bias",
        "{0}, {1}, {2}, {3}, {4}, {5}",
    ),
    (
        f"fixpipe_nz2nd_(float)_to_(bfloat16_t|{_FLOATS})_4d_to_2d",
        "cube_tiles",
        "store_sums",
        "{0}, {1}",
    ),
    ("fixpipe_nz2nd_(int32_t)_to_(int32_t)_4d_to_2d", "cube_tiles", "store_sums", "{0}, {1}"),
]

_OPERATIONS = "add sub mul div max min shl shr abs relu exp ln sqrt rsqrt rec"
_SPELLINGS = {
    **{name: f"{_NAMESPACE}::Op::{name}" for name in _OPERATIONS.split()},
    **{name: f"{_NAMESPACE}::Op::bit_{name}" for name in ("and", "or", "not", "xor")},
    **{f"{name}i": f"{_NAMESPACE}::Op::bit_{name}" for name in ("and", "or", "xor")},
    **{name: f"{_NAMESPACE}::Comparison::{name}" for name in ("lt", "gt", "le", "ge", "eq", "ne")},
    "sum": f"{_NAMESPACE}::Op::add",
    "prod": f"{_NAMESPACE}::Op::mul",
    "left": "false",
    "right": "true",
    "": "false",  # a suffix that is absent
    **dict.fromkeys(("_forbias", "_ta", "_tb", "_hf32"), "true"),
}


def find_routine(name: str) -> Routine | None:
    """None if ascsim has no such routine."""
    for pattern, header, function, arguments in _TABLE:
        if found := re.fullmatch(pattern, name.removeprefix("_mlir_ciface_")):
            words = [_SPELLINGS.get(word, word) for word in found.groups()]
            template = f"<{arguments.format(*words)}>" if arguments else ""
            return Routine(
                f"{_FOLDER}/{header}.h", f"{_NAMESPACE}::{function.format(*words)}{template}"
            )
    return None
