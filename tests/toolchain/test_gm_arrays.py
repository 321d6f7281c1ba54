"""Arrays that a source declares __gm__."""

import ascsim
import numpy as np
import pytest

SOURCE = """\
#include "kernel_operator.h"
using namespace AscendC;

const static __gm__ half ramp[64] = {1, 2, 3};
const __gm__ half second[16] = {7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7};

__global__ __aicore__ void copy(__gm__ half* out, bool from_ramp, int first, bool writes) {
  GlobalTensor<half> from, to;
  from.SetGlobalBuffer(const_cast<__gm__ half*>(from_ramp ? ramp : second));
  to.SetGlobalBuffer(out);
  const LocalTensor<half> values(TPosition::VECIN, 0, 16);
  DataCopy(values, from[first], 16);
  PipeBarrier<PIPE_ALL>();
  DataCopy(writes ? from : to, values, 16);
}
"""


@pytest.fixture(scope="module")
def program(compile_text):
    return compile_text(SOURCE)


@pytest.mark.parametrize(("from_ramp", "values"), [(True, [1, 2, 3] + [0] * 13), (False, [7] * 16)])
def test_a_kernel_copies_from_one(program, from_ramp, values):
    out = np.ones(16, np.float16)
    assert not program.launch("copy", out, from_ramp, 0, False).errors
    assert out.tolist() == values


@pytest.mark.parametrize(
    ("first", "writes", "message"),
    [(256, False, "array of line 4, which has 128 bytes"), (0, True, "which is read-only")],
)
def test_its_bounds_and_its_const_hold(program, first, writes, message):
    with pytest.raises(ascsim.KernelError, match=message):
        program.launch("copy", np.ones(16, np.float16), True, first, writes)
