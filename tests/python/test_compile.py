"""ascsim.compile: its options, its errors and its use of the cache."""

import pickle
import shutil
import subprocess

import ascsim
import numpy as np
import pytest

GET = """#include "kernel_operator.h"
__global__ __aicore__ void get(__gm__ int32_t* out) { *out = %s; }
"""


def value_of(program, kernel="get"):
    out = np.zeros(1, np.int32)
    program.launch(kernel, out)
    return out[0]


def test_the_cache_follows_the_content_of_included_files(tmp_path, monkeypatch):
    source, header = tmp_path / "k.asc", tmp_path / "include" / "value.h"
    source.write_text('#include "value.h"\n' + GET % "kValue")
    header.parent.mkdir()

    def compile_with(file, value):
        file.write_text(f"constexpr int kValue = {value};")
        return ascsim.compile(source, include_dirs=[header.parent])

    first = compile_with(header, 1)
    assert value_of(compile_with(header, 2)) == 2
    assert value_of(first) == 1
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", None)  # no compiler may run
        assert value_of(compile_with(header, 1)) == 1
    assert value_of(compile_with(tmp_path / "value.h", 3)) == 3  # it comes first in the search


def test_the_cache_notices_new_headers_and_the_systems(tmp_path, monkeypatch):
    source, system = tmp_path / "k.asc", tmp_path / "system"
    system.mkdir()
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", str(system))
    probe = '#if __has_include("new.h")\n#define TENS 10\n#else\n#define TENS 0\n#endif\n'
    source.write_text("#include <ones.h>\n" + probe + GET % "TENS + ONES")
    (system / "ones.h").write_text("#define ONES 1")
    assert value_of(ascsim.compile(source)) == 1
    (system / "ones.h").write_text("#define ONES 2")
    assert value_of(ascsim.compile(source)) == 2
    (tmp_path / "new.h").touch()
    assert value_of(ascsim.compile(source)) == 12
    (tmp_path / "new.h").unlink()
    assert value_of(ascsim.compile(source)) == 2


def test_a_program_outlives_its_files(tmp_path):
    folder = tmp_path / "我的 算子 #1"
    (folder / "src").mkdir(parents=True)
    (folder / "value.h").write_text("template <int n> constexpr int kTwice = 2 * n;")
    source = folder / "src" / 'a "b".asc'
    source.write_text(
        '#include "../value.h"\n' + GET.replace("\n_", "\ntemplate <int n> _") % "kTwice<n>"
    )
    pickled = pickle.dumps(ascsim.compile(source))
    shutil.rmtree(folder)
    program = pickle.loads(pickled)
    assert value_of(program, "get<21>") == 42
    with pytest.raises(ascsim.KernelError) as raised:
        program.launch("get<21>", None)
    assert (raised.value.report.findings[0].file, raised.value.report.findings[0].line) == (
        str(source),
        3,
    )


def test_defines_and_constants_reach_the_source(compile_text):
    text = (
        "constexpr uint8_t kA = 1, kB = kA * 10;\n"
        + GET % "kB + sizeof(T) + N + F(1) + __NPU_ARCH__"
    )
    defines = {"T": "half", "N": np.int64(100), "F(x)": "x * 1000"}
    program = compile_text(text, "950", defines=defines, constants={"kA": 3})
    assert value_of(program) == 30 + 2 + 100 + 1000 + 3510
    with pytest.raises(ValueError, match="no constant named 'kC'; it has: kA, kB"):
        compile_text(text, defines=defines, constants={"kC": 3})
    with pytest.raises(ascsim.CompileError, match="256 does not fit the type of kA"):
        compile_text(text, defines=defines, constants={"kA": 256})


def test_a_define_that_the_source_overrides_gets_a_warning(compile_text):
    with pytest.warns(UserWarning, match="defines TILE itself"):
        assert value_of(compile_text("#define TILE 1\n" + GET % "TILE", defines={"TILE": 2})) == 1


def test_a_byte_order_mark_crlf_and_gbk_build(compile_text):
    text = ("// 向量加法 k<<<1>>>\n#define TWO 1 + \\\n 1\n" + GET % "TWO + __LINE__").replace(
        "\n", "\r\n"
    )
    assert value_of(compile_text(b"\xef\xbb\xbf" + text.encode("gbk"))) == 2 + 5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n" + GET % "unknown_name", r"bad\.asc:3:\d+: error: .*unknown_name"),
        ('\n#include "missing.h"\n', r"bad\.asc:2:\d+: fatal error: .*missing\.h"),
        ("void f();\nvoid g() { f<<<1>>(); }", r"bad\.asc:2: error: expected a launch"),
        ("int missing();\n" + GET % "missing()", r"bad\.asc:3.*undefined.*missing"),
    ],
)
def test_an_error_points_at_the_users_line(compile_text, text, words):
    with pytest.raises(ascsim.CompileError, match=words):
        compile_text(text, name="bad.asc")


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"defines": ["A=1"]}, TypeError),
        ({"defines": {"A B": 1}}, ValueError),
        ({"defines": {"A": "1\n2"}}, ValueError),
        ({"constants": {"A": [1]}}, TypeError),
        ({"chip": "310P"}, ValueError),
    ],
)
def test_a_bad_option_is_refused(kernels, keywords, error):
    with pytest.raises(error):
        ascsim.compile(kernels, **keywords)


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(ascsim.CompileError, match=r"none\.asc"):
        ascsim.compile(tmp_path / "none.asc")


def test_a_missing_compiler_gets_advice(kernels, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.delenv("ASCSIM_CXX", raising=False)
    with pytest.raises(ascsim.CompileError, match="apt install clang"):
        ascsim.compile(kernels)


def test_a_member_may_hide_its_own_type(compile_text):
    text = "struct S { int n; };\nstruct H { S S; };\n" + GET % "H{{4}}.S.n"
    assert value_of(compile_text(text)) == 4


def test_what_the_device_compiler_finds_unqualified_is_found(compile_text):
    helpers = """
    int sum() {
      AscendC::LocalTensor<int32_t> ub(AscendC::TPosition::VECCALC, 0, 8);
      Duplicate<int32_t>(ub, max(int64_t{3}, 1), 8);
      return ub.GetValue(7);
    }
    int least() { using namespace std; return min(20, 30); }
    using AscendC::RoundMode;
    """
    value = "sum() + least() + AscendC::Cast<float, int32_t, RoundMode::CAST_ROUND>(100.5f)"
    assert value_of(compile_text(helpers + GET % value)) == 3 + 20 + 101


needs_clang = pytest.mark.skipif(not shutil.which("clang++"), reason="needs clang++")


@needs_clang
@pytest.mark.slow
def test_what_only_clang_accepts_is_built_with_it(compile_text):
    members = "template <int> int f() { return 0; } template <> int f<1>() { return 9; }"
    assert value_of(compile_text(f"struct S {{ {members} }};\n" + GET % "S().f<1>()")) == 9


@needs_clang
def test_gcc_gives_the_same_values_and_findings(kernels, program, monkeypatch):
    monkeypatch.setenv("ASCSIM_CXX", "g++")
    other = ascsim.compile(kernels)
    x, sums = np.arange(1024, dtype=np.float32), np.zeros((2, 1024), np.float32)
    first, second = (
        other.launch("add", x, x, sums[0], 1024),
        program.launch("add", x, x, sums[1], 1024),
    )
    assert (first.instructions, first.traffic) == (second.instructions, second.traffic)
    np.testing.assert_array_equal(sums, [2 * x, 2 * x])
    overruns = [
        one.launch("store", np.zeros(8, np.uint16)[:4], 4, raise_on_error=False).findings
        for one in (other, program)
    ]
    assert overruns[0] == overruns[1] != []


def test_the_toolkits_internal_headers_and_tiling_definitions_build(compile_text):
    headers = [
        "kernel_tiling/kernel_tiling.h",
        "kernel_utils.h",
        "lib/matmul_intf.h",
        "impl/dav_c220/kernel_operator_reg_others_impl.h",
        "tiling/tiling_api.h",
        "register/tilingdata_base.h",
        "ascendc/host_api/tiling/template_argument.h",
    ]
    program = compile_text(
        "".join(f'#include "{header}"\n' for header in headers)
        + """
        namespace optiling {
        BEGIN_TILING_DATA_DEF(AddTiling)
        TILING_DATA_FIELD_DEF(uint32_t, length);
        TILING_DATA_FIELD_DEF_ARR(int16_t, 2, shape);
        END_TILING_DATA_DEF;
        REGISTER_TILING_DATA_CLASS(Add, AddTiling)
        }
        REGISTER_TILING_DEFAULT(optiling::AddTiling);
        __global__ __aicore__ void get(__gm__ DTYPE_X* out, GM_ADDR tiling) {
          GET_TILING_DATA(data, tiling);
        #if TILING_KEY_VAR == 3 && ORIG_DTYPE_X == DT_INT32
          *out = data.length + data.shape[1];
        #endif
        }""",
        defines={"DTYPE_X": "int32_t", "ORIG_DTYPE_X": "DT_INT32", "TILING_KEY_VAR": 3},
    )
    out = np.zeros(1, np.int32)
    program.launch("get", out, program.struct("AddTiling")(length=40, shape=(1, 2)))
    assert out[0] == 42


def test_type_codes_serve_the_preprocessor_and_host_code_in_one_file(compile_text):
    source = """
        #include "tiling/tiling_api.h"
        constexpr ge::DataType kHost = ge::DT_INT8;
        __global__ __aicore__ void get(__gm__ int32_t* out) {
          out[0] = kHost, out[1] = ge::DataType::DT_BF16, out[2] = DT_FLOAT;
        #if ORIG_DTYPE_X == DT_FLOAT || ORIG_DTYPE_X != DT_FLOAT16 || DT_FLOAT16 == ORIG_DTYPE_Y
        #error "the wrong branch"
        #endif
        }"""
    defines = {"ORIG_DTYPE_X": "DT_FLOAT16", "ORIG_DTYPE_Y": "DT_FLOAT"}
    out = np.full(3, -1, np.int32)
    compile_text(source, defines=defines).launch("get", out)
    assert list(out) == [2, 27, 0]


def test_template_arguments_may_be_spelled_out(compile_text):
    source = """
        using namespace AscendC;
        __global__ __aicore__ void halve() {
          LocalTensor<int16_t> x(TPosition::VECCALC, 0, 128);
          Duplicate(x, int16_t{7}, 128);
          ShiftRight<int16_t, int16_t, true>(x, x, 1, 128, 1, {1, 1, 8, 8}, true);
          DumpAccChkPoint<int16_t>(x, 0, 16, 16);
        }"""
    assert list(compile_text(source).launch("halve").dumps[0].array) == [4] * 16


def test_a_source_may_be_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "value.h").write_text("constexpr int kValue = 42;")
    program = ascsim.compile('#include "value.h"\n' + GET % "kValue")
    assert value_of(program) == 42
    with pytest.raises(ascsim.CompileError, match=r"kernel\.asc:1:\d+: error"):
        ascsim.compile("__global__ __aicore__ void broken() { return 1 }")
