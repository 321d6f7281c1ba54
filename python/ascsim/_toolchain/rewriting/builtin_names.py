"""Fits a source to the built-in names that no header can serve alone."""

from collections.abc import Iterator

from ..cpp.tokens import Unit

# sim/ascendc/optional_names.h defines these.
OPTIONAL_TEMPLATES = frozenset({"Complex", "Coord", "Layout", "Shape", "Stride"})
OPTIONAL_FUNCTIONS = frozenset({"Align"})
OPTIONAL_CONSTANTS = frozenset(
    """
    B8_BYTE_SIZE B16_BYTE_SIZE B32_BYTE_SIZE B64_BYTE_SIZE B8_DATA_NUM_PER_BLOCK
    B64_DATA_NUM_PER_BLOCK B8_DATA_NUM_PER_REPEAT B64_DATA_NUM_PER_REPEAT ONE_BLOCK_SIZE
    ONE_REPEAT_FLOAT_SIZE ONE_REPEAT_HALF_SIZE MAX_REPEAT_FLOAT_SIZE MAX_REPEAT_HALF_SIZE
    BRCB_BROADCAST_NUMBER VECTOR_REG_WIDTH BLOCK_CUBE CUBE_MAX_SIZE TMP_UB_SIZE
    TOTAL_VEC_LOCAL_SIZE TOTAL_L1_SIZE TOTAL_L0C_SIZE TWO PI F32_INF F32_NEG_INF F32_NAN
    """.split()  # noqa: SIM905
)
# Before `::`, any other name is a qualifier.
_KEYWORDS_BEFORE_EXPRESSIONS = frozenset(
    "and bitand bitor case compl do else not not_eq or return sizeof throw xor".split()  # noqa: SIM905
)
# The linker defines the two arrays, unless no variable of the section is used.
_DECLARE_BLOCK_LOCALS = """
extern "C" __attribute__((weak, visibility("hidden")))
char __start_ascsim_block_locals[], __stop_ascsim_block_locals[];
__attribute__((constructor)) static void ascsim_declare_block_locals() {
  ::ascsim::abi::declare_block_locals(__start_ascsim_block_locals, __stop_ascsim_block_locals);
}
"""


def adapt(unit: Unit) -> None:
    _unqualify_element_codes(unit)
    _show_optional_names(unit)
    if any(word.startswith("load_cbuf_to_") for word in unit.words):
        modes = "ascsim::address_modes"  # see sim/ascendc/intrinsics/cube.h
        unit.insert_before(0, f"namespace {modes} {{}} using namespace ::{modes}; ")
    if '"ascsim_block_locals"' in unit.words:
        unit.append(_DECLARE_BLOCK_LOCALS)


def _unqualify_element_codes(unit: Unit) -> None:
    """`ge::DT_INT8` has expanded to `ge::(DT_FLOAT + 2)`; see sim/ascendc/element_codes.h."""
    for index, word in enumerate(unit.words):
        if word == "DT_FLOAT" and unit.word(index - 1) == "(" and unit.word(index - 2) == "::":
            first = index - 1
            while unit.word(first - 1) == "::":
                before = unit.word(first - 2)
                qualifies = before.isidentifier() and before not in _KEYWORDS_BEFORE_EXPRESSIONS
                first -= 2 if qualifies else 1
            unit.replace(first, index - 2, " ")


def _show_optional_names(unit: Unit) -> None:
    used = {
        word
        for index, word in enumerate(unit.words)
        if word in OPTIONAL_CONSTANTS
        or (word in OPTIONAL_FUNCTIONS and unit.word(index + 1) in ("<", "("))
        or (word in OPTIONAL_TEMPLATES and unit.word(index + 1) == "<")
    }
    if not used:
        return
    # Host code is built without the header, so each namespace is declared here as well.
    directives = "".join(
        f"namespace ascsim::optional_{name} {{}} "
        f"namespace AscendC {{ using namespace ::ascsim::optional_{name}; }} "
        for name in sorted(used.difference(_declared_in_namespaces(unit)))
    )
    unit.insert_before(0, directives)


def _declared_in_namespaces(unit: Unit) -> Iterator[str]:
    """The names that the source declares outside its classes and functions."""
    scopes = ["namespace"]  # for each open brace: "namespace", "enum" or "other"
    start = 0  # of the declaration that is being read
    for index, word in enumerate(unit.words):
        if word == "{":
            visible = scopes[-1] == "namespace"
            scopes.append(_kind_of_scope(unit.words[start:index]) if visible else "other")
        elif word == "}" and len(scopes) > 1:
            scopes.pop()
        elif _is_declared(unit, index, scopes[-1]):
            yield word
        if word in ("{", "}", ";"):
            start = index + 1


def _is_declared(unit: Unit, index: int, scope: str) -> bool:
    before, after = unit.word(index - 1), unit.word(index + 1)
    if scope != "namespace":
        return scope == "enum" and before in ("{", ",")
    if before == "::":  # as in `using mine::PI;`
        first = index
        while unit.word(first - 1) == "::" and unit.word(first - 2) != "using":
            first -= 2
        is_using = "using" in (unit.word(first - 1), unit.word(first - 2))
        return is_using and unit.word(index - 2) != "AscendC"
    if after in ("=", "{"):  # Nothing is assigned to outside a function.
        return before != "typename"
    return before.isidentifier() and after in ("(", "[", ";", ":")


def _kind_of_scope(head: list[str]) -> str:
    """From the tokens that come before an opening brace."""
    if "namespace" in head or head[-2:] in (["extern", '"C"'], ["extern", '"C++"']):
        return "namespace"
    return "enum" if "enum" in head and not {"class", "struct", "("} & set(head) else "other"
