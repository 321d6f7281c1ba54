"""The examples of the pages on copies, atomics, queues, buffers, tensors and scalar calls."""

import numpy as np
from documented.examples import Examples, assert_result, eighths
from vector.rig import A2, A5, Snippets

# X is tensor A where it came from in GM. Y is where B goes back to; BACK brings it to C.
snippet = Snippets("""
struct Number {
  template <class T> Number(T number) : value(number) {}
  int32_t value;
};
using Numbers = std::initializer_list<Number>;
template <class T>
GlobalTensor<T> in_gm(GM_ADDR address) {
  GlobalTensor<T> gm;
  gm.SetGlobalBuffer((T*)address);
  return gm;
}
#define X(T) in_gm<T>(home)
#define Y(T) in_gm<T>(home + BYTES)
#define FENCE PipeBarrier<PIPE_ALL>()
#define BACK FENCE; DataCopy(C(uint8_t), Y(uint8_t), BYTES)
#define IN(T) LocalTensor<T>(TPosition::VECIN, 2 * BYTES, BYTES / sizeof(T))
#define SAY(i, value) C(int32_t).SetValue(i, value)
constexpr NdDmaConfig kNearest{true};
""")
example = Examples(snippet)
f32, i32 = np.float32, np.int32
x = eighths(f32, 1024)
grid = x.reshape(32, 32)

# ---- Copies.

for page, code, expected, chips in [
    ("DataCopy in", "DataCopy(C(float), X(float), 256)", x[:256], None),
    ("DataCopy out", "DataCopy(Y(float), A(float), 256); BACK", x[:256], None),
    ("DataCopy in bursts", "DataCopy(C(float), X(float), {4, 1, 3, 0})", grid[:4, :8], None),
    ("DataCopy out bursts", "DataCopy(Y(float), A(float), {4, 1, 3, 0}); BACK", grid[:4, :8], None),
    ("DataCopyPad out", "DataCopyPad(Y(float), A(float), {1, 44, 0, 0, 0}); BACK", x[:11], None),
    (
        "DataCopyPad in",
        "DataCopyPad(IN(float), X(float), {3, 20, 108, 0, 0}, {true, 1, 2, 7.0f})",
        np.pad(grid[:3, :5], ((0, 0), (1, 2)), constant_values=7),
        None,
    ),
    (
        "SetPadValue",
        "SetPadValue(7.0f); DataCopyPad(IN(float), X(float), {1, 20, 0, 0, 0}, {false, 0, 3, 0})",
        np.pad(x[:5], (0, 3), constant_values=7),
        None,
    ),
    (
        "DataCopyPad compact",
        "DataCopyPad<float, PaddingMode::Compact>"
        "(C(float), X(float), {3, 20, 108, 0, 0}, {true, 0, 1, 7.0f})",
        np.append(grid[:3, :5], f32(7)),
        [A5],
    ),
    (
        "SetLoopModePara",
        "SetLoopModePara({2, 3, 128, 32, 512, 64}, DataCopyMVType::OUT_TO_UB); "
        "DataCopyPad(C(float), X(float), {1, 32, 0, 0, 0}, {}); "
        "ResetLoopModePara(DataCopyMVType::OUT_TO_UB)",
        grid[[0, 1, 4, 5, 8, 9], :8],
        [A5],
    ),
    (
        "DataCopy slices",
        "SliceInfo from[] = {{2, 21, 4, 1, 32}, {1, 3, 1, 1, 32}}, "
        "to[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}}; DataCopy(C(float), X(float), to, from, 2)",
        grid[1:4:2, np.r_[2:10, 14:22]],
        None,
    ),
    (
        "DataCopy ND to NZ",
        "DataCopy(C(float), X(float), Nd2NzParams{1, 32, 32, 0, 32, 32, 1, 0})",
        grid.reshape(32, 4, 8).swapaxes(0, 1),
        None,
    ),
    (
        "DataCopy NZ to ND",
        "DataCopy(Y(float), A(float), Nz2NdParamsFull{1, 32, 32, 1, 32, 32, 1}); BACK",
        x.reshape(2, 32, 16).swapaxes(0, 1),
        None,
    ),
]:
    example(page, code, expected, chips, a=x)
PADDED, PADS = "{1, 32}, {1, 8}, {5, 3}, {1, 2}, {2, 1}", ((2, 1), (1, 2))
for use, config, loops, expected in [
    ("padded", "", PADDED, np.pad(grid[:3, :5], PADS, constant_values=7)),
    ("padded with the nearest", ", kNearest", PADDED, np.pad(grid[:3, :5], PADS, "edge")),
    ("transposed", "", "{1, 32}, {8, 1}, {32, 8}", grid[:8].T),
    ("broadcast", "", "{1, 0}, {1, 8}, {8, 3}", np.tile(x[:8], 3)),
]:
    code = f"NdDmaDci(); DataCopy<float, 2{config}>(C(float), X(float), {{{{{loops}}}, 7}})"
    example(f"NDDMA {use}", code, expected, [A5], a=x)

# ---- Atomics.

y = eighths(f32, 64, 1)
for name, formula in {"Add": np.add, "Max": np.maximum, "Min": np.minimum}.items():
    code = f"SetAtomic{name}<float>(); DataCopy(Y(float), A(float), 64); DisableDmaAtomic(); BACK"
    example(f"SetAtomic{name}", code, formula(x[:64], y), a=x, b=y)
for call, after in {
    "AtomicAdd(at, 5)": 14,
    "AtomicMax(at, 12)": 12,
    "AtomicMin(at, 5)": 5,
    "AtomicExch(at, 20)": 20,
    "AtomicCas(at, 9, 3)": 3,
}.items():
    code = f"auto* at = (uint32_t*)Y(uint32_t).GetPhyAddr(); SAY(0, {call}); "
    code += "SAY(1, ReadGmByPassDCache(at))"
    example(call.partition("(")[0], code, i32([9, after]), [A5], b=i32([9]))

# ---- Ordering within a core. Each example computes 2 * x.

STEPS = "DataCopy(G(float), X(float), 64); {}; Add(C(float), G(float), G(float), 64)"
FLAG = "SetFlag<HardEvent::MTE2_V>(id); WaitFlag<HardEvent::MTE2_V>(id)"
for page, between in {
    "PipeBarrier": "FENCE",
    "FetchEventID": f"TEventID id = GetTPipePtr()->FetchEventID(HardEvent::MTE2_V); {FLAG}",
    "AllocEventID": f"TEventID id = pipe.AllocEventID<HardEvent::MTE2_V>(); {FLAG}; "
    "pipe.ReleaseEventID<HardEvent::MTE2_V>(id)",
    "TQueSync": "TQueSync<PIPE_MTE2, PIPE_V> sync; sync.SetFlag(0); sync.WaitFlag(0)",
}.items():
    example(page, STEPS.format(between), 2 * x[:64], a=x)
code = STEPS.format("Mutex::Unlock<PIPE_MTE2>(id); Mutex::Lock<PIPE_V>(id)")
code = f"auto id = AllocMutexID(); Mutex::Lock<PIPE_MTE2>(id); {code}; Mutex::Unlock<PIPE_V>(id)"
example("Mutex", f"{code}; ReleaseMutexID(id)", 2 * x[:64], [A5], a=x)

# ---- Queues and pools. Each example passes x through the queue q.

PASS = (
    "auto t = q.AllocTensor<float>(); DataCopy(t, X(float), 64); q.EnQue(t); "
    "t = q.DeQue<float>(); Adds(C(float), t, 0.0f, 64); q.FreeTensor(t)"
)
QUEUE = "TQue<TPosition::VECIN, 2> q"
POOLS = f"{QUEUE}; TBufPool<TPosition::VECCALC> outer, one, two; pipe.InitBufPool(outer, 1024)"
for page, code in {
    "TQue": f"{QUEUE}; pipe.InitBuffer(q, 2, 256); {PASS}",
    "TQueBind": "TQueBind<TPosition::GM, TPosition::VECIN, 1> q; "
    f"pipe.InitBuffer(q, 1, 256); {PASS}",
    "FreeAllEvent": f"{QUEUE}; pipe.InitBuffer(q, 2, 256); {PASS}; q.FreeAllEvent()",
    "InitBuffer at addresses": f"{QUEUE}; pipe.InitBuffer(q, Std::make_tuple(98304, 256), "
    f"Std::make_tuple(99328, 512)); {PASS}; q.FreeAllEvent()",
    "TQue in place": "TQue<TPosition::VECIN, 0> q; pipe.InitBuffer(q, 1, 256); "
    + PASS.replace(
        "auto t = q.AllocTensor<float>()", "LocalTensor<float> t; q.AllocTensor(t)"
    ).replace("t = q.DeQue<float>()", "q.DeQue(t)"),
    "EnQue with positions": "TQue<TPosition::VECCALC, 1> q; pipe.InitBuffer(q, 1, 256); "
    + PASS.replace("EnQue(", "EnQue<TPosition::GM, TPosition::VECIN>(").replace(
        "DeQue<", "DeQue<TPosition::GM, TPosition::VECIN, "
    ),
    "InitBufPool": f"{POOLS}; outer.InitBufPool(one, 512); outer.InitBufPool(two, 512, one); "
    f"for (auto* pool : {{&one, &two}}) {{ pool->InitBuffer(q, 2, 256); {PASS}; pool->Reset(); }} "
    "outer.Reset()",
}.items():
    example(page, code, x[:64], a=x)
code = (
    "TQue<TPosition::VECOUT, 1> q; pipe.InitBuffer(q, 2, 64); for (int i = 0; i < 8; i += 4) { "
    "SAY(i, q.GetTensorCountInQue()); SAY(i + 1, q.HasTensorInQue()); SAY(i + 2, q.VacantInQue()); "
    "auto t = q.AllocTensor<half>(); SAY(i + 3, q.HasIdleBuffer()); if (i == 0) q.EnQue(t); } "
    "q.DeQue<half>()"
)
example("queue queries", code, i32([0, 0, 1, 1, 1, 1, 0, 0]))

# ---- Tensors and scalars.

words = np.arange(100, 164, dtype=i32)
for page, (setup, values, expected) in {
    "Get": ("", "buffers[0].Get<half>().GetSize(), buffers[0].Get<half>(48).GetSize()", [8192, 48]),
    "GetWithOffset": ("auto t = buffers[0].GetWithOffset<int32_t>(8, 64)", "t(0)", [116]),
    "PopStackBuffer": (
        "LocalTensor<half> t; bool got = PopStackBuffer<half, TPosition::VECCALC>(t)",
        "got, t.GetPhyAddr() - G(half).GetPhyAddr()",
        [1, 16384],
    ),
    "LocalTensor": (
        "auto t = A(int32_t); t.SetSize(16); t(2) = 7; t.SetValue(3, 8); t.SetUserTag(5)",
        "t.GetSize(), t.GetLength(), t.GetValue(2), t(3), t[8](1), t.GetUserTag(), "
        "t.ReinterpretCast<int16_t>()(2), t.GetPosition() == int(TPosition::VECCALC)",
        [16, 64, 7, 8, 109, 5, 101, 1],
    ),
    "SetAddrWithOffset": (
        "LocalTensor<int32_t> t; auto from = A(int32_t); t.SetAddrWithOffset(from, 8); "
        "t.SetBufferLen(96)",
        "t(0), t.GetSize()",
        [108, 24],
    ),
    "SetShapeInfo": (
        "auto t = A(half); uint32_t shape[] = {4, 32}; "
        "t.SetShapeInfo(ShapeInfo(2, shape, DataFormat::ND))",
        "t.GetShapeInfo().shape[0], t.GetShapeInfo().shape[1]",
        [4, 32],
    ),
    "GlobalTensor": (
        "auto t = X(int32_t); t.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE); t.SetValue(2, 7); "
        "DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(t)",
        "t.GetValue(1), t(2), t[4].GetValue(1), t.GetSize()",
        [101, 7, 105, 0],
    ),
    "WriteGmByPassDCache": (
        "auto* at = (int32_t*)Y(int32_t).GetPhyAddr(); WriteGmByPassDCache(at, 6); "
        "DataSyncBarrier<MemDsbT::DDR>()",
        "ReadGmByPassDCache(at)",
        [6],
    ),
    "scalar Cast": (
        "",
        ", ".join(
            f"(Cast<float, int32_t, RoundMode::CAST_{mode}>(-4.5f))"
            for mode in ("ROUND", "RINT", "CEIL", "FLOOR")
        )
        + ", Cast(Cast(257.0f))",
        [-5, -4, -4, -5, 256],
    ),
    "bit counts": (
        "",
        "GetBitCount<1>(0x1C), GetBitCount<0>(0x1C), GetSFFValue<1>(0x1C), GetSFFValue<1>(0), "
        "CountLeadingZero(0x1C), CountBitsCntSameAsSignBit(0x1C), CountBitsCntSameAsSignBit(-1)",
        [3, 61, 2, -1, 59, 58, -1],
    ),
    "CeilDivision": ("", "CeilDivision(17, 8), CeilDivision(17, 0)", [3, 0]),
    "SetCtrlSpr": (
        "auto before = GetCtrlSpr<48, 48>(); SetCtrlSpr<48, 48>(1 - before); "
        "auto after = GetCtrlSpr<48, 48>(); SetCtrlSpr<48, 48>(before)",
        "before + after",
        [1],
    ),
}.items():
    code = f"{setup}; int n = 0; for (Number number : Numbers{{{values}}}) SAY(n++, number.value)"
    example(page, code, i32(expected), a=words)
code = "for (bool on : {false, true}) { SetSaturationFlag<SaturationMode::CAST>(on); "
example(
    "SetSaturationFlag",
    f"{code}SAY(on, GetSaturationFlag<SaturationMode::CAST>()); }}",
    i32([0, 1]),
    [A2],
)


@example.parametrize
def test_example(run, text, chip, tensors, expected):
    assert_result(run(text, chip, **tensors).c, expected)
