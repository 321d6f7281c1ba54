"""The tables that the compiler keeps in GM, as it does for the 950's sine and cosine."""

from ascsim._triton.ir import IrOperation, MemRef
from ascsim._triton.writer import Handler, KernelWriter, View


def _cpp_name(writer: KernelWriter, symbol: str) -> str:
    return f"table_{list(writer.symbols).index(symbol)}"


def declare_tables(writer: KernelWriter, module: IrOperation) -> None:
    """Those that the kernel uses, outside any function."""
    uses = {one.attributes["name"]: one for one in module.walk() if one.name in HANDLERS}
    start = writer.listing.place
    for symbol, use in uses.items():
        writer.listing.place, view = use.place or start, use.results[0].type
        values = writer.symbols[symbol].attributes.get("initial_value")
        assert isinstance(view, MemRef)
        if view.element != "i32" or not isinstance(values, list) or view.sizes != (len(values),):
            writer.refuse("this table of constants")
        numbers = ", ".join(map(str, values))
        name = _cpp_name(writer, symbol)
        writer.listing.add(f"const __gm__ int32_t {name}[{len(values)}] = {{{numbers}}};")
    writer.listing.place = start


def _table(writer: KernelWriter, operation: IrOperation) -> None:
    symbol = operation.attributes["name"]
    size = len(writer.symbols[symbol].attributes["initial_value"])
    start = f"(GM_ADDR){_cpp_name(writer, symbol)}"
    writer.values[operation.results[0]] = View(start, "0", (str(size),), ("1",))


HANDLERS: dict[str, Handler] = {"memref.get_global": _table}
