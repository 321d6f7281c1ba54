"""Ready-made ops. Each runs the Ascend C of its folder in ops/ on the simulated chip."""

from ascsim.ops._call import Result
from ascsim.ops._index_select import index_select

__all__ = [
    "Result",
    "index_select",
]
