"""The examples of the Reg:: pages. Most run over a row that ends in the middle of a register."""

import numpy as np
from documented.examples import Examples, assert_result, eighths, woven
from layouts import packed
from reg.registers import VectorFunctions
from vector.rig import A5, sample

snippet = VectorFunctions("""
constexpr R::CastTrait kWiden{RegLayout::ZERO, SatMode::UNKNOWN, ZEROING, RoundMode::CAST_FLOOR};
constexpr R::CastTrait kNarrow{RegLayout::ZERO, SatMode::SAT, ZEROING, RoundMode::CAST_RINT};
#define EACH for (uint16_t i = 0; i < 3; ++i)
""")
example = Examples(snippet, [A5])
N = 170
f16, f32, i32, u32 = np.float16, np.float32, np.int32, np.uint32
a, b, c = (eighths(f32, N, seed) for seed in range(3))
positive = abs(b) + f32(0.25)
i, j = (sample("int32_t", N, seed) for seed in range(2))
whole = eighths(f32, 192, 3)
lane = np.arange(64)
STORE = "R::StoreAlign(c, z, all)"


def along_row(page, call, expected, ctype="float", **tensors):
    """x, y and z come from a, b and c, and m covers what is left of the row."""
    loads = "; ".join(f"R::LoadAlign({to}, {at} + 64 * i)" for to, at in ("xa", "yb", "zc"))
    body = f"m = R::UpdateMask<T>(left); {loads}; {call}; R::StoreAlign(c + 64 * i, z, m)"
    example(page, f"uint32_t left = {N}; EACH {{ {body}; }}", expected, ctype=ctype, **tensors)


# ---- Arithmetic and logic.

for name, expected in {"Abs": abs(a), "Neg": -a, "Relu": np.maximum(a, 0), "Move": a}.items():
    along_row(name, f"R::{name}(z, x, m)", expected, a=a)
for name, formula in {
    "Exp": np.exp,
    "Ln": np.log,
    "Log": np.log,
    "Log2": np.log2,
    "Log10": np.log10,
    "Sqrt": np.sqrt,
}.items():
    along_row(name, f"R::{name}(z, x, m)", formula(positive.astype(float)).astype(f32), a=positive)
for name, expected in {
    "Add": a + positive,
    "Sub": a - positive,
    "Mul": a * positive,
    "Div": a / positive,
    "Max": np.maximum(a, positive),
    "Min": np.minimum(a, positive),
    "Prelu": np.where(a < 0, a * positive, a),
    "AbsSub": abs(a - positive),
    "ExpSub": np.exp((a - positive).astype(float)).astype(f32),
    "MulAddDst": a * positive + c,
    "MulDstAdd": c * a + positive,
}.items():
    along_row(name, f"R::{name}(z, x, y, m)", expected, a=a, b=positive, c=c)
for name, expected in {
    "Adds": a + 0.5,
    "Muls": a / 2,
    "Maxs": np.maximum(a, 0.5),
    "Mins": np.minimum(a, 0.5),
    "LeakyRelu": np.maximum(a, a / 2),
    "Axpy": a / 2 + c,
}.items():
    along_row(name, f"R::{name}(z, x, 0.5f, m)", expected, a=a, c=c)
by = j % 9
for call, expected in {
    "And(z, x, y": i & by,
    "Or(z, x, y": i | by,
    "Xor(z, x, y": i ^ by,
    "Not(z, x": ~i,
    "ShiftLeft(z, x, y": i << by,
    "ShiftRight(z, x, y": i >> by,
    "ShiftLefts(z, x, int16_t(3)": i << 3,
    "ShiftRights(z, x, int16_t(3)": i >> 3,
    "Mull(x, z, x, y": (i.astype(np.int64) * by >> 32).astype(i32),
}.items():
    along_row(call.partition("(")[0], f"R::{call}, m)", expected, "int32_t", a=i, b=by)
p, q = i.view(u32), j.view(u32)
CARRY = "MaskReg carry, none = R::CreateMask<T, MaskPattern::ALLF>()"
# The result is the sum or difference where the carry is set, and otherwise x.
for call, value, carries in [
    ("Add(carry, z, x, y", p + q, p + q < p),
    ("AddC(carry, z, x, y, none", p + q, p + q < p),
    ("Sub(carry, z, x, y", p - q, p >= q),
    ("SubC(carry, z, x, y, none", p - q - 1, p > q),
]:
    code = f"{CARRY}; R::{call}, m); R::Select(z, z, x, carry)"
    page = f"{call.partition('(')[0]} with a carry"
    along_row(page, code, np.where(carries, value, p), "uint32_t", a=p, b=q)
for call, holds in {"Compare": ("y", a > b), "Compares": ("1.0f", a > 1)}.items():
    code = f"MaskReg n; R::{call}<T, CMPMODE::GT>(n, x, {holds[0]}, m); R::Select(z, x, y, n)"
    along_row(call, code, np.where(holds[1], a, b), a=a, b=b)
along_row("Truncate", "R::Truncate<T, RoundMode::CAST_FLOOR, ZEROING>(z, x, m)", np.floor(a), a=a)
along_row("Duplicate", "R::Duplicate(z, 1.5f)", np.full(N, f32(1.5)))
along_row("Duplicate with a mask", "R::Duplicate(z, 1.5f, m)", np.full(N, f32(1.5)))
along_row("Duplicate a lane", "R::Duplicate(z, x, m)", a[np.arange(N) // 64 * 64], a=a)
along_row("Arange", "R::Arange(z, 64 * i - 5)", np.arange(N, dtype=i32) - 5, "int32_t")

code = "RegTensor<half> h; auto* from = (half*)a; EACH { "
code += "R::LoadAlign<half, POST, LoadDist::DIST_UNPACK_B16>(h, from, 64); "
code += "R::Cast<T, half, kWiden>(z, h, all); R::StoreAlign<T, POST>(c, z, 64, all); }"
example("Cast wider", code, np.floor(whole).astype(i32), ctype="int32_t", a=whole.astype(f16))
for page, ctype, call, expected in [
    ("Cast narrower", "int16_t", "Cast<U, T, kNarrow>(h, x", np.rint(whole).astype(np.int16)),
    ("MulsCast", "half", "MulsCast<U, T, T, RegLayout::ZERO>(h, x, 3.0f", f16(3 * whole)),
]:
    code = f"using U = {ctype}; RegTensor<U> h; auto* to = (U*)c; EACH {{ "
    code += f"R::LoadAlign<T, POST>(x, a, 64); R::{call}, all); "
    code += "R::StoreAlign<U, POST, StoreDist::DIST_PACK_B32>(to, h, 64, all); }"
    example(page, code, expected, a=whole)

# ---- Across lanes.

first, second = whole[:64], whole[64:128]
LOAD = "R::LoadAlign(x, a); R::LoadAlign(y, a + 64)"
BOTH = f"{STORE}; R::StoreAlign(c + 64, x, all)"
top = first.argmax()
order = np.random.default_rng(0).permutation(64).astype(u32)
INDEX = "RegTensor<uint32_t> at; R::LoadAlign(at, (uint32_t*)b)"
EVERY_THIRD = "m = R::CreateMask<T, MaskPattern::M3>()"
for page, code, expected in [
    ("Reduce SUM", f"R::Reduce<ReduceType::SUM>(z, x, all); {STORE}", first.sum()),
    (
        "Reduce MAX",
        f"R::Reduce<ReduceType::MAX>(z, x, all); {STORE}",
        u32([first.view(u32)[top], top]),
    ),
    (
        "ReduceDataBlock",
        f"R::ReduceDataBlock<ReduceType::SUM>(z, x, all); {STORE}",
        first.reshape(8, 8).sum(axis=1),
    ),
    (
        "PairReduceElem",
        f"R::PairReduceElem<R::PairReduce::SUM>(z, x, all); {STORE}",
        first[::2] + first[1::2],
    ),
    ("Interleave", f"R::Interleave(z, x, x, y); {BOTH}", woven(first, second)),
    ("DeInterleave", f"R::DeInterleave(z, x, x, y); {BOTH}", whole[:128].reshape(-1, 2).T),
    ("Gather lanes", f"{INDEX}; R::Gather<T, uint32_t>(z, x, at); {STORE}", first[order]),
    ("Gather", f"{INDEX}; R::Gather(z, a, at, all); {STORE}", first[order]),
    ("Scatter", f"{INDEX}; R::Scatter(c, x, at, all)", first[np.argsort(order)]),
    (
        "GatherB",
        f"{INDEX}; R::Mins(at, at, 23, all); R::Muls(at, at, 32, all); R::GatherB(z, a, at, all); "
        + STORE,
        whole.reshape(24, 8)[np.minimum(order[:8], 23)],
    ),
]:
    example(page, f"{LOAD}; {code}", expected, a=whole, b=order)
example(
    "Unsqueeze", f"{EVERY_THIRD}; R::Unsqueeze(z, m); {STORE}", i32(lane + 2) // 3, ctype="int32_t"
)
code = (
    f"R::ClearSpr<SpecialPurposeReg::AR>(); R::UnalignRegForStore u; {EVERY_THIRD}; EACH {{ "
    "R::LoadAlign<T, POST>(x, a, 64); R::Squeeze<T, R::GatherMaskMode::STORE_REG>(z, x, m); "
    "R::StoreUnAlign<T, POST>(c, z, u); } R::StoreUnAlignPost(c, u)"
)
example("Squeeze", code, whole.reshape(3, 64)[:, ::3], a=whole)
octets = np.random.default_rng(0).integers(0, 256, 768).astype(np.uint8)
code = (
    "RegTensor<uint8_t> v; R::Duplicate(z, 0); EACH { R::LoadAlign(v, (uint8_t*)a + 256 * i); "
    "R::Histograms<uint8_t, T, R::HistogramsBinType::BIN1, R::HistogramsType::FREQUENCY>"
    f"(z, v, all); }} {STORE}"
)
counts = np.bincount(octets, minlength=256)[128:].astype(np.uint16)
example("Histograms", code, counts, ctype="uint16_t", a=octets)
words = octets.view(np.uint16)[:128]
for part, at in {"LOWEST": 0, "HIGHEST": 128}.items():
    load = "RegTensor<{0}> v; R::LoadAlign(v, ({0}*)a)"
    code = f"{load.format('uint16_t')}; R::Pack<T, uint16_t, HighLowPart::{part}>(z, v); {STORE}"
    expected = np.concatenate([np.zeros(at), words % 256]).astype(np.uint8)
    example(f"Pack {part}", code, expected, ctype="uint8_t", a=words)
    code = f"{load.format('uint8_t')}; R::UnPack<T, uint8_t, HighLowPart::{part}>(z, v); {STORE}"
    example(
        f"UnPack {part}", code, octets[at : at + 128].astype(np.uint16), ctype="uint16_t", a=octets
    )

# ---- Masks. Each example makes n, which then chooses the lanes that are stored.

thirds, half = lane % 3 == 0, lane < 32
PATTERNS = f"{EVERY_THIRD}; MaskReg n, other, low = R::CreateMask<T, MaskPattern::H>()"
for page, code, active in [
    ("CreateMask", "n = R::CreateMask<T, MaskPattern::VL16>()", lane < 16),
    (
        "UpdateMask",
        "uint32_t left = 100; R::UpdateMask<T>(left); n = R::UpdateMask<T>(left)",
        lane < 36,
    ),
    ("And", "R::And(n, m, low, all)", thirds & half),
    ("Or", "R::Or(n, m, low, all)", thirds | half),
    ("Xor", "R::Xor(n, m, low, all)", thirds ^ half),
    ("Not", "R::Not(n, m, low)", ~thirds & half),
    ("Move", "R::Move(n, m, low)", thirds & half),
    ("Select", "R::Select(n, m, all, low)", thirds | ~half),
    ("Interleave", "R::Interleave<T>(n, other, m, low)", woven(thirds, half)[:64]),
    ("DeInterleave", "R::DeInterleave<T>(n, other, m, low)", np.r_[thirds, half][::2]),
    ("Pack", "R::Pack<HighLowPart::LOWEST>(n, low)", lane < 16),
    ("UnPack", "R::UnPack<HighLowPart::LOWEST>(n, m)", lane % 6 == 0),
    ("MoveMask", "n = R::MoveMask<T>()", lane >= 0),
    (
        "MaskGenWithRegTensor",
        "R::LoadAlign(x, b); R::MaskGenWithRegTensor<T, 2>(n, x)",
        np.unpackbits(octets[16:24], bitorder="little"),
    ),
]:
    code = f"{PATTERNS}; {code}; R::Duplicate(z, 1); R::StoreAlign(c, z, n)"
    example(f"mask {page}", code, active.astype(f32), b=octets)

# ---- Loads and stores.

ADDRESS = "R::AddrReg at = R::CreateAddrReg<T>(i, {})"
for page, body in {
    "LoadAlign": "R::LoadAlign(x, a + 64 * i); R::StoreAlign(c + 64 * i, x, all)",
    "LoadAlign moving on": "R::LoadAlign<T, POST>(x, a, 64); R::StoreAlign<T, POST>(c, x, 64, all)",
    "AddrReg": f"{ADDRESS.format(64)}; R::LoadAlign(x, a, at); R::StoreAlign(c, x, at, all)",
    "LoadAlign blocks": "R::LoadAlign<T, BLOCKS, POST>(x, a, 1, 8, all); "
    "R::StoreAlign<T, BLOCKS, POST>(c, x, 1, 8, all)",
    "Load": "R::Load(x, a + 64 * i); R::Store(c + 64 * i, x)",
}.items():
    example(page, f"EACH {{ {body}; }}", whole, a=whole)
example("Store", "EACH { R::Load(x, a + 50 * i); R::Store(c + 50 * i, x, 50); }", a[:150], a=a)
code = "R::LoadAlign<T, LoadDist::DIST_DINTLV_B32>(x, y, a); "
code += "R::StoreAlign<T, StoreDist::DIST_INTLV_B32>(c, y, x, all)"
example("LoadAlign two registers", code, woven(whole[1:128:2], whole[:128:2]), a=whole)
UNALIGNED = "R::UnalignRegForLoad in; R::UnalignRegForStore out; a += 3; R::LoadUnAlignPre(in, a)"
for page, load, length in [
    ("LoadUnAlign", "R::LoadUnAlign(x, in, a + 64 * i)", 64),
    ("LoadUnAlign moving on", "R::LoadUnAlign(x, in, a, 50)", 50),
]:
    code = f"{UNALIGNED}; EACH {{ {load}; R::StoreUnAlign(c, x, out, {length}); }} "
    example(
        page, f"{code}R::StoreUnAlignPost(c, out, 0)", np.r_[a, b][3:][: 3 * length], a=np.r_[a, b]
    )
code = (
    f"{UNALIGNED}; R::AddrReg at; EACH {{ at = R::CreateAddrReg<T>(i, 64); "
    "R::LoadUnAlignPre(in, a, at); R::LoadUnAlign(x, in, a, at, 0); "
    "R::StoreUnAlign(c, x, out, at); } R::StoreUnAlignPost(c, out, at)"
)
example("LoadUnAlign with an AddrReg", code, np.r_[a, b][3:195], a=np.r_[a, b])
for page, body in {
    "mask LoadAlign": "R::LoadAlign(m, a + 8 * i); R::StoreAlign(c + 8 * i, m)",
    "mask LoadAlign moving on": "R::LoadAlign<T, POST>(m, a, 32); R::StoreAlign<T, POST>(c, m, 32)",
    "mask AddrReg": f"{ADDRESS.format(8)}; R::LoadAlign(m, a, at); R::StoreAlign(c, m, at)",
}.items():
    example(page, f"EACH {{ {body}; }}", octets[:96], a=octets)
code = f"R::UnalignRegForStore u; {EVERY_THIRD}; EACH R::StoreUnAlign(c, m, u); "
example("mask StoreUnAlign", f"{code}R::StoreUnAlignPost(c, u, 0)", np.tile(packed(thirds), 3))
code = (
    "EACH { R::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>(); R::LoadAlign(x, c); "
    f"R::LoadAlign(y, a + 64 * i); R::Add(z, x, y, all); {STORE}; }}"
)
example("LocalMemBar", code, whole.reshape(3, 64).sum(axis=0), a=whole)


@example.parametrize
def test_example(run, text, chip, tensors, expected):
    assert_result(run(text, chip, **tensors).c, expected)
