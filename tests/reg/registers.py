"""Snippets that run inside a vector function, and NumPy's view of masks."""

import numpy as np
from vector.rig import Snippets, sample, size_of

# `a` to `d` and `g` point into the rig's tensors. `m` is the mask whose bits start `d`.
PRELUDE = """
namespace R = AscendC::Reg;
using R::MaskReg, R::RegTensor, R::RegLayout, R::MaskMergeMode, R::SatMode, R::LoadDist;
using R::StoreDist, R::MaskDist, R::MaskPattern, R::HighLowPart, R::MemType;
constexpr auto POST = R::PostLiteral::POST_MODE_UPDATE;
constexpr auto BLOCKS = R::DataCopyMode::DATA_BLOCK_COPY;
constexpr auto MERGING = MaskMergeMode::MERGING, ZEROING = MaskMergeMode::ZEROING;
constexpr const R::RegTrait &ONE = R::RegTraitNumOne, &TWO = R::RegTraitNumTwo;
[[gnu::noinline]] void* at(TBuf<TPosition::VECCALC>& buffer) {
  return (void*)buffer.Get<uint8_t>().GetPhyAddr();
}
#define POINTERS T *a = (T*)at(buffers[0]), *b = (T*)at(buffers[1]), *c = (T*)at(buffers[2]), \\
  *d = (T*)at(buffers[3]), *g = (T*)at(buffers[4]);
#define MASKS MaskReg m, all = R::CreateMask<uint8_t>(); R::LoadAlign(m, (uint8_t*)d);
"""


class VectorFunctions(Snippets):
    def __init__(self, prelude=""):
        super().__init__(PRELUDE + prelude)

    def __call__(self, body, ctype="float", trait="ONE", before="", after=""):
        """`body` has the type T, the register type V and three such registers: x, y and z."""
        return super().__call__(
            f"using T = {ctype}; using V = RegTensor<T, {trait}>; POINTERS; {before}; "
            f"__VEC_SCOPE__ {{ MASKS; V x, y, z; {body}; }} {after}"
        )

    def on_registers(self, call, ctype, trait="ONE"):
        """x, y and z come from a, b and c. Then z goes back to c."""
        loads = "R::LoadAlign(x, a); R::LoadAlign(y, b); R::LoadAlign(z, c)"
        return self(f"{loads}; {call}; R::StoreAlign(c, z, all)", ctype, trait)


def lanes_of(ctype, trait="ONE"):
    return 256 // size_of(ctype) * (2 if trait == "TWO" else 1)


def operands(ctype, trait="ONE"):
    return [sample(ctype, lanes_of(ctype, trait), seed) for seed in range(3)]


def random_bits(seed=0, count=256):
    return np.random.default_rng(seed).random(count) < 0.5


def unpacked(raw, count=256):
    return np.unpackbits(raw, bitorder="little")[:count].astype(bool)
