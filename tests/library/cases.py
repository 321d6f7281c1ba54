"""Snippets of the high-level calls, each beside the host function that sizes its scratch space."""

import numpy as np
from vector.rig import A2, A5, BYTES, NUMPY, Snippets

# The host functions run as the module loads. p[14] picks one of the sizes.
PRELUDE = """
#include "tiling/tiling_api.h"
#define PLATFORM (*platform_ascendc::PlatformAscendCManager::GetInstance())
#define SHAPE(...) ge::Shape({__VA_ARGS__})
struct Sizes { uint32_t most = 0, least = 0; };
__aicore__ inline LocalTensor<uint8_t> sized(LocalTensor<uint8_t> all, const Sizes& sizes,
                                             __gm__ int64_t* p) {
  const uint32_t most = Std::min(sizes.most, all.GetSize());
  const uint32_t choices[] = {sizes.least, (2 * sizes.least + most) / 3, most, sizes.least - 32};
  all.SetSize(Std::min(choices[p[14]], all.GetSize()));
  return all;
}
"""
LEAST, SOME, MOST, TOO_LITTLE = range(4)
BOTH, ONLY_950 = (A2, A5), (A5,)
GE_CODES = {"float": 0, "half": 1, "int8_t": 2, "int32_t": 3, "uint8_t": 4, "uint16_t": 7}
GE_CODES |= {"int64_t": 9, "bfloat16_t": 27}


class SizedSnippets(Snippets):
    def __init__(self, prelude=""):
        super().__init__(PRELUDE + prelude)

    def __call__(self, text, host="", tiling=""):
        """`host` sets `most` and `least`, and a `tiling` of that type. TMP and TILING name them."""
        name = f"host_{len(self.texts)}"
        if host:
            self.prelude += (
                f"static const struct Of_{name} : Sizes {{ {tiling or 'int'} tiling{{}}; "
                f"Of_{name}() {{ {host}; }} }} {name};\n"
            )
        text = text.replace("TMP", f"sized(G(uint8_t), {name}, p)")
        return super().__call__(text.replace("TILING", f"{name}.tiling"))


def at_size(choice, *numbers):
    return [*numbers, *[0] * (14 - len(numbers)), choice]


def run_sized(run, text, chip, **tensors):
    """The results with the least scratch space, after checking that more gives the same."""
    result = run(text, chip, p=at_size(LEAST), **tensors)
    for choice in (SOME, MOST) if "sized(" in text else ():
        roomy = run(text, chip, p=at_size(choice), **tensors)
        for name in "abcd":
            np.testing.assert_array_equal(getattr(roomy, name), getattr(result, name))
    return result


def values(raw, ctype, shape, offset=0):
    """The elements that start `offset` bytes into a result."""
    return raw[offset:BYTES].view(NUMPY[ctype])[: np.prod(shape)].reshape(shape)


def padded(rows, value=77):
    """Each row is filled up to whole blocks."""
    return np.pad(
        rows, [(0, 0), (0, -rows.shape[1] % (32 // rows.itemsize))], constant_values=value
    )


def assert_close(got, expected, ulps, absolute=0.0):
    """Within `ulps` units in the last place of the result's type, or within `absolute`."""
    with np.errstate(all="ignore"):
        nearest = np.asarray(expected).astype(got.dtype)
        step = np.abs(np.spacing(nearest)).astype(np.float64)
        error = np.abs(got.astype(np.float64) - expected)
        same = (got == nearest) | (np.isnan(got) & np.isnan(nearest))
        wrong = ~same & ~(error <= np.maximum(ulps * step, absolute))
        assert not wrong.any(), (
            f"{wrong.sum()} wrong, by up to {np.nanmax((error / step)[wrong]):.3g} ulps and "
            f"{np.nanmax(error[wrong]):.3g}: {got[wrong][:4]} for {nearest[wrong][:4]} "
            f"at {np.argwhere(wrong)[:4].tolist()}"
        )
