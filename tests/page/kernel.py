"""A kernel whose every text would do harm in a page that took it for markup."""

from marked_lines import marked_line

MARKUP = "</script></pre><img src=x onerror='window.ran=1'><script>window.ran=1</script>&lt;$^$中"
FILE_NAME = "<img src=x onerror=window.ran=1>'&amp;.asc"
FILLER = "// Nothing happens here.\n" * 30

KERNEL = f"""#include "kernel_operator.h"
using namespace AscendC;
// {MARKUP}
{FILLER}
__global__ __vector__ void magnitudes(__gm__ float* x, int tiles, int overrun) {{
  GlobalTensor<float> gm;
  gm.SetGlobalBuffer(x);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> queue;
  pipe.InitBuffer(queue, 2, 16384);  // buffer
{FILLER}  if (GetBlockIdx() == 0) printf("%s\\n", "{MARKUP}\\x01\\xff");
  for (int i = 0; i < tiles; ++i) {{
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopy(tile, gm[overrun], 4096);  // load
    queue.EnQue(tile);
    tile = queue.DeQue<float>();  // wait
    for (int pass = 0; pass < 20; ++pass) Abs(tile, tile, 4096);  // compute
    queue.FreeTensor(tile);
  }}
}}
"""


def line_of(mark):
    return marked_line(KERNEL, mark)
