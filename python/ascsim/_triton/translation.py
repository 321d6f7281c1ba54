"""A kernel in Ascend C, with what its launch must provide."""

from dataclasses import dataclass

# The parameters that the compiler adds. No name in Python has a space.
GRID = ("grid x", "grid y", "grid z")
LOCKS = "atomic locks"
WORKSPACE = "program workspace"


@dataclass(frozen=True, kw_only=True)
class Translation:
    function: str
    source: str  # with the lines of the Python source
    readable_source: str
    parameters: list[str]  # the user's names, and those above
    argument_bytes: int  # as the vendor's launcher packs them, with those that the kernel ignores
    workspace_bytes: int  # for each program
    lock_count: int  # of 64-bit words
    lock_value: int  # that each starts with
    core_count: int  # that the compiler assumed, and that its loop over programs steps by
    reads_addresses: bool  # whether it makes a pointer into GM from a number
