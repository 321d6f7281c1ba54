"""Ready-made ops. Each runs the Ascend C of its folder in ops/ on the simulated chip."""

from ascsim.ops._call import Result
from ascsim.ops._exp_sub import exp_sub, softmax
from ascsim.ops._index_select import index_select
from ascsim.ops._matmul import matmul
from ascsim.ops._sort import SortResult, sort, topk
from ascsim.ops._sort_stages import SortStage, sort_stages

__all__ = [
    "Result",
    "SortResult",
    "SortStage",
    "exp_sub",
    "index_select",
    "matmul",
    "softmax",
    "sort",
    "sort_stages",
    "topk",
]
