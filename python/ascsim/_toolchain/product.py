"""What to make of a source."""

from dataclasses import dataclass
from enum import Enum, auto


class Use(Enum):
    PROGRAM = auto()  # an object file, in which other files may call anything
    HOST_CODE = auto()  # a library whose host functions launch the kernels
    KERNELS = auto()  # a library with an entry for each plain kernel, or for one instance
    STRUCT = auto()  # a library that describes a struct, and runs no kernel


@dataclass(frozen=True)
class Product:
    use: Use = Use.KERNELS
    name: str = ""  # of the struct, or of the instance of a template kernel
    host_only: bool = False  # leaves out the kernels' declarations
