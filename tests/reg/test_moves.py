"""Reg:: loads, stores, masks and rearrangements against NumPy."""

import numpy as np
import pytest
from layouts import packed
from reg.registers import VectorFunctions, operands, random_bits, unpacked
from vector.rig import assert_starts_with, sample

snippet = VectorFunctions()
BITS = random_bits()
OUT = "R::StoreAlign(c, z, all)"
BOTH_OUT = f"{OUT}; R::StoreAlign(c + 256 * V::REG_NUM / sizeof(T), y, all)"


def woven(*parts):
    return np.stack(parts, 1).ravel()


def halves(x):
    return np.concatenate([x[::2], x[1::2]])


def placed(indices, values):
    result = np.zeros(max(indices) + 1, values.dtype)
    result[indices] = values
    return result


def blocks(stride, per_block):
    lane = np.arange(8 * per_block)
    return lane // per_block * stride * per_block + lane % per_block


def load(dist):
    return f"R::LoadAlign<T, LoadDist::DIST_{dist}>(z, a + 32); {OUT}"


def store(dist):
    return f"R::LoadAlign(z, a); R::StoreAlign<T, StoreDist::DIST_{dist}>(c, z, m)"


def on(stride):
    return BITS[::stride]


def any_in_block(stride):
    return on(stride).reshape(8, -1).any(1).repeat(32 // stride)


XY = "R::LoadAlign(x, a); R::LoadAlign(y, a + 256 * V::REG_NUM / sizeof(T))"
LOOP = "for (uint16_t i = 0; i < 3; ++i)"
UREGS = "R::UnalignRegForLoad in; R::UnalignRegForStore out"
# The body, its type, and what c holds afterwards, from a.
MOVES = [
    (load("NORM"), "int64_t", lambda a: a[32:64]),
    (load("BRC_B8"), "uint8_t", lambda a: a[32].repeat(256)),
    (load("BRC_B16"), "half", lambda a: a[32].repeat(128)),
    (load("BRC_B32"), "float", lambda a: a[32].repeat(64)),
    (load("US_B8"), "int8_t", lambda a: a[32:160].repeat(2)),
    (load("US_B16"), "half", lambda a: a[32:96].repeat(2)),
    (load("DS_B8"), "int8_t", lambda a: a[32:544:2]),
    (load("DS_B16"), "half", lambda a: a[32:288:2]),
    (load("UNPACK_B8"), "uint8_t", lambda a: a[32:160].astype(np.uint16)),
    (load("UNPACK_B16"), "int16_t", lambda a: a[32:96].view(np.uint16).astype(np.uint32)),
    (load("UNPACK_B32"), "uint32_t", lambda a: a[32:64].astype(np.uint64)),
    (load("UNPACK4_B8"), "uint8_t", lambda a: a[32:96].astype(np.uint32)),
    (load("BLK"), "float", lambda a: np.tile(a[32:40], 8)),
    (load("E2B_B16"), "half", lambda a: a[32:40].repeat(16)),
    (load("E2B_B32"), "float", lambda a: a[32:40].repeat(8)),
    (
        f"R::DataCopy<T, LoadDist::DIST_DINTLV_B16>(z, y, a); {BOTH_OUT}",
        "half",
        lambda a: halves(a[:256]),
    ),
    (store("NORM"), "half", lambda a: np.where(on(2), a[:128], 0)),
    (store("NORM_B32"), "half", lambda a: np.where(on(4).repeat(2), a[:128], 0)),
    (store("FIRST_ELEMENT_B16"), "half", lambda a: a[:1]),
    (store("PACK_B16"), "uint8_t", lambda a: np.where(on(2), a[:256:2], 0)),
    (store("PACK_B32"), "half", lambda a: np.where(on(4), a[:128:2], 0)),
    (store("PACK_B64"), "int32_t", lambda a: np.where(on(8), a[:64:2], 0)),
    (store("PACK4_B32"), "int8_t", lambda a: np.where(on(4), a[:256:4], 0)),
    (
        f"{XY}; R::DataCopy<T, StoreDist::DIST_INTLV_B8>(c, x, y, m)",
        "int8_t",
        lambda a: woven(a[:256], a[256:512]),
    ),
    (
        f"uint32_t n = 150; {LOOP} {{ m = R::UpdateMask<T>(n); R::LoadAlign<T, POST>(z, a, 64); "
        "R::StoreAlign<T, POST>(c, z, 64, m); }",
        "float",
        lambda a: a[:150],
    ),
    (
        f"{LOOP} {{ R::AddrReg r = R::CreateAddrReg<T>(1, 16, i, 128); R::LoadAlign(z, a, r); "
        "R::StoreAlign(c - 16, z, r, all); }",
        "half",
        lambda a: a[16:400],
    ),
    (
        f"m = R::CreateMask<T, MaskPattern::VL16>(); R::LoadAlign<T, BLOCKS>(z, a, 3, m); {OUT}",
        "float",
        lambda a: a[blocks(3, 8)[:16]],
    ),
    (
        "R::LoadAlign<T, BLOCKS, POST>(z, a, 0, 2, m); "
        f"R::LoadAlign<T, BLOCKS, R::PostLiteral::POST_MODE_NORMAL>(z, a, 2, 1, m); {OUT}",
        "half",
        lambda a: np.where(any_in_block(2), a[48 + blocks(2, 16)], 0),
    ),
    (
        "R::LoadAlign(z, a); R::StoreAlign<T, BLOCKS>(c, z, 2, m)",
        "float",
        lambda a: placed(blocks(2, 8), np.where(on(4), a[:64], 0)),
    ),
    (
        f"{UREGS}; a += 3; c += 1; R::LoadUnAlignPre(in, a); {LOOP} {{ "
        "R::LoadUnAlign(z, in, a, 37); R::StoreUnAlign(c, z, out, 37); } "
        "R::StoreUnAlignPost(c, out, 0)",
        "half",
        lambda a: placed(np.arange(1, 112), a[3:114]),
    ),
    (
        f"R::UnalignReg in, out; R::AddrReg r; a += 1; c += 1; {LOOP} {{ "
        "r = R::CreateAddrReg<T>(i, 64); R::DataCopyUnAlignPre(in, a, r); "
        "R::DataCopyUnAlign(z, in, a, r, 0); R::DataCopyUnAlign(c, z, out, r); } "
        "R::DataCopyUnAlignPost(c, out, r)",
        "float",
        lambda a: placed(np.arange(1, 193), a[1:193]),
    ),
    ("R::Load(z, a + 5); R::Store(c + 2, z, 3)", "float", lambda a: placed([2, 3, 4], a[5:8])),
    (f"{XY}; R::Interleave(z, y, x, y); {BOTH_OUT}", "half", lambda a: woven(a[:128], a[128:256])),
    (f"{XY}; R::DeInterleave(z, y, x, y); {BOTH_OUT}", "float", lambda a: halves(a[:128])),
    (f"{XY}; R::GatherMask(z, x, m); {OUT}", "half", lambda a: a[:128][on(2)]),
    (f"R::Unsqueeze(z, m); {OUT}", "int16_t", lambda a: np.int16(on(2).cumsum() - on(2))),
    (f"{XY}; R::Gather(z, x, y); {OUT}", "uint32_t", lambda a: a[a[64:128] % 64]),
    (f"R::Arange(z, 100); {OUT}", "int8_t", lambda a: np.arange(100, 356).astype(np.int8)),
    (
        f"R::Arange<T, R::IndexOrder::DECREASE_ORDER>(z, 0.5f); {OUT}",
        "half",
        lambda a: np.float16(np.arange(128)[::-1] + 0.5),
    ),
    (
        "RegTensor<int32_t> w; R::LoadAlign(w, (int32_t*)a); "
        f"R::Pack<T, int32_t, HighLowPart::HIGHEST>(z, w); {OUT}",
        "uint16_t",
        lambda a: placed(np.arange(64, 128), a[:128:2]),
    ),
    (
        "RegTensor<int16_t> w; R::LoadAlign(x, a); "
        "R::UnPack<int16_t, T, HighLowPart::HIGHEST>(w, x); R::StoreAlign((int16_t*)c, w, all)",
        "int8_t",
        lambda a: a[128:256].astype(np.int16),
    ),
]
PAIRED = [
    (store("NORM"), "int64_t", lambda a: np.where(on(4), a[:64], 0)),
    (f"{XY}; R::Interleave(z, y, x, y); {BOTH_OUT}", "int64_t", lambda a: woven(a[:64], a[64:128])),
    (f"R::Arange(z, -3); {OUT}", "int64_t", lambda a: np.arange(-3, 61)),
    (
        "R::LoadAlign(z, a); R::Store(c + 1, z, 40)",
        "int64_t",
        lambda a: placed(range(1, 41), a[:40]),
    ),
    (
        "R::LoadAlign(z, a); R::StoreAlign((int32_t*)c, (RegTensor<int32_t>&)z.reg[1], all)",
        "int64_t",
        lambda a: np.int32(a[:64] >> 32),
    ),
]


@pytest.mark.parametrize(
    ("text", "ctype", "formula"),
    [
        pytest.param(snippet(body, t, trait), t, f, id=f"{trait}-{body}")
        for trait, rows in [("ONE", MOVES), ("TWO", PAIRED)]
        for body, t, f in rows
    ],
)
def test_elements_arrive_where_numpy_puts_them(run, text, ctype, formula):
    a = sample(ctype, 1024)
    for checks in (True, False):
        assert_starts_with(run(text, a=a, d=packed(BITS), checks=checks).c, formula(a))


def indexed(call, ctype, index, trait="ONE"):
    text = f"RegTensor<{index}> i; R::LoadAlign(i, ({index}*)b); {call}"
    return snippet(text, ctype, trait), ctype, np.dtype(index[:-2])


@pytest.mark.parametrize(
    ("text", "ctype", "index"),
    [
        indexed(f"R::Gather(z, a, i, m); {OUT}", "float", "uint32_t"),
        indexed(f"R::DataCopyGather(z, a, i, m); {OUT}", "half", "uint16_t"),
        indexed(f"R::Gather(z, a, i, m); {OUT}", "int64_t", "uint32_t", "TWO"),
    ],
    ids=range(3),
)
def test_gather_loads_the_active_lanes(run, text, ctype, index):
    a = sample(ctype, 1024)
    indices = np.random.default_rng(1).integers(0, 1024, 256 // index.itemsize).astype(index)
    expected = np.where(on(index.itemsize), a[indices], 0)
    assert_starts_with(run(text, a=a, b=indices, d=packed(BITS)).c, expected)


@pytest.mark.parametrize("span", [1, 8])
@pytest.mark.parametrize(
    ("text", "ctype", "index"),
    [
        indexed("R::LoadAlign(x, a); R::Scatter(c, x, i, m)", "float", "uint32_t"),
        indexed("R::LoadAlign(x, a); R::DataCopyScatter(c, x, i, m)", "int8_t", "uint16_t"),
    ],
    ids=range(2),
)
def test_scatter_stores_the_active_lanes(run, text, ctype, index, span):
    a, lanes = operands(ctype)[0], 256 // index.itemsize
    indices = np.random.default_rng(1).permutation(span * lanes)[:lanes].astype(index)
    expected = placed(indices, np.where(on(index.itemsize), a[:: len(a) // lanes], 0))
    assert_starts_with(run(text, a=a, b=indices, d=packed(BITS)).c, expected)


GATHER_BYTES = indexed(f"R::Gather(z, (int8_t*)a, i, all); {OUT}", "int16_t", "uint16_t")[0]
GATHER_BLOCKS = indexed(f"R::GatherB(z, a, i, all); {OUT}", "half", "uint32_t")[0]


def test_gathers_of_bytes_and_of_blocks(run):
    a, indices = sample("int8_t", 1024), sample("uint16_t", 128)
    assert_starts_with(run(GATHER_BYTES, a=a, b=indices).c, np.uint16(a.view(np.uint8)[indices]))
    order = np.uint32([5, 0, 31, 5, 2, 9, 1, 30])
    assert_starts_with(run(GATHER_BLOCKS, a=a, b=32 * order).c, a.reshape(-1, 32)[order])


SQUEEZE_ROWS = snippet(
    f"R::UnalignReg out; R::ClearSpr<SpecialPurposeReg::AR>(); {LOOP} {{ "
    "R::LoadAlign<T, POST>(x, a, 64); R::Compares<T, CMPMODE::GT>(m, x, 0, all); "
    "R::Squeeze<T, R::GatherMaskMode::STORE_REG>(z, x, m); R::StoreUnAlign(c, z, out); } "
    "R::StoreUnAlignPost(c, out)",
    after="p[0] = GetSpr<SpecialPurposeReg::AR>(); ClearSpr<SpecialPurposeReg::AR>(); "
    "p[1] = GetSpr<SpecialPurposeReg::AR>()",
)


def test_squeezed_lanes_are_stored_one_after_another_and_counted(run):
    a = sample("float", 192)
    result = run(SQUEEZE_ROWS, a=a)
    assert_starts_with(result.c, a[a > 0])
    assert list(result.p[:2]) == [a[a > 0].nbytes, 0]


U, W = random_bits(1, 512), random_bits(2)
BIT = np.arange(256)


def pattern(name, ctype="T"):
    return f"n = R::CreateMask<{ctype}, MaskPattern::{name}>()"


def first(lanes, stride):
    return (BIT % stride == 0) & (lanes * stride > BIT)


# What makes the mask n from u, w and m, and its bits.
MASKS = [
    (pattern("ALL"), first(64, 4)),
    (pattern("VL3"), first(3, 4)),
    (pattern("VL32", "half"), first(32, 2)),
    (pattern("VL128"), first(64, 4)),
    (pattern("M3", "uint8_t"), BIT % 3 == 0),
    (pattern("M4"), BIT % 16 == 0),
    (pattern("H", "int64_t"), first(16, 8)),
    (pattern("Q"), first(16, 4)),
    (pattern("ALLF"), BIT < 0),
    ("uint32_t k = 70; R::UpdateMask<T>(k); n = R::UpdateMask<int64_t, TWO>(k)", first(6, 4)),
    ("uint32_t k = 7; R::UpdateMask<T>(k); n = R::UpdateMask<T>(k)", BIT < 0),
    ("R::Not(n, u, m)", ~U[:256] & BITS),
    ("R::MaskAnd(n, u, w, m)", U[:256] & W & BITS),
    ("R::Or(n, u, w, m)", (U[:256] | W) & BITS),
    ("R::Xor(m, u, w, m); R::Move(n, m)", (U[:256] ^ W) & BITS),
    ("R::MaskSel(n, u, w, m)", np.where(BITS, U[:256], W)),
    ("R::MaskMov(n, u, m)", U[:256] & BITS),
    (
        "R::Interleave<half>(m, n, u, w)",
        np.stack([U[:256].reshape(-1, 2), W.reshape(-1, 2)], 1).ravel()[256:],
    ),
    ("R::MaskDeInterleave<uint8_t>(n, m, u, w)", np.concatenate([U[:256:2], W[::2]])),
    ("R::Pack<HighLowPart::HIGHEST>(n, w)", np.concatenate([BIT[:128] < 0, W[::2]])),
    ("R::UnPack(n, w)", woven(W[:128], BIT[:128] < 0)),
    ("R::LoadAlign<T, MaskDist::DIST_US>(n, a + 4)", U[128:256].repeat(2)),
    ("R::LoadAlign<T, MaskDist::DIST_DS>(n, a)", U[::2]),
    ("R::LoadAlign<T, POST>(n, a, 32); R::LoadAlign(n, a)", U[256:]),
    ("R::LoadAlign(x, a); R::MaskGenWithRegTensor<T, 3>(n, x)", U[192:256].repeat(4)),
    ("n = R::MoveMask<half>()", (BIT < 70 * 2)),
]


def with_masks(body):
    return snippet(
        f"MaskReg n, u, w; R::LoadAlign(u, a); R::LoadAlign(w, b); {body}",
        before="SetVectorMask<half>(70)" if "MoveMask" in body else "",
    )


@pytest.mark.parametrize(
    ("text", "bits"),
    [pytest.param(with_masks(f"{b}; R::StoreAlign(c, n)"), bits, id=b) for b, bits in MASKS],
)
def test_a_mask_has_these_bits(run, text, bits):
    assert np.array_equal(unpacked(run(text, a=packed(U), b=packed(W), d=packed(BITS)).c), bits)


STORE_HALF_MASK = with_masks("R::StoreAlign<T, MaskDist::DIST_PACK>(c, w)")
STORE_LANE_BITS = with_masks(
    "R::UnalignReg out; R::StoreUnAlign(c, w, out); R::StoreUnAlign(c, m, out); "
    "R::StoreUnAlignPost(c, out, 0)"
)


def test_masks_are_stored_a_bit_for_each_lane(run):
    assert_starts_with(run(STORE_HALF_MASK, b=packed(W)).c, packed(W[::2]))
    result = run(STORE_LANE_BITS, b=packed(W), d=packed(BITS))
    assert_starts_with(result.c, packed(np.concatenate([W[::4], BITS[::4]])))
