"""Built-in names and header paths serve the sources that use them, and get in no one's way."""

import re

import numpy as np
from ascsim._toolchain import installation
from ascsim._toolchain.rewriting import builtin_names


def test_a_source_may_define_the_optional_names_itself(compile_text):
    program = compile_text("""
        #include "kernel_operator.h"
        #include "tiling/tiling_api.h"
        using namespace AscendC;
        constexpr int PI = 3;
        enum { ONE = 1, TWO = 20 };
        namespace mine { constexpr int B32_BYTE_SIZE{40}; }
        using namespace mine;
        namespace other { constexpr int F32_INF = 6; }
        using other::F32_INF;
        using AscendC::F32_NAN;
        constexpr const int &SAME = PI, &F32_NEG_INF = PI;
        static_assert(F32_INF == 6 && F32_NEG_INF == 3 && F32_NAN > 6);
        template <int n> struct Shape { static constexpr int size = n; };
        __aicore__ inline uint64_t sbitset0(uint64_t, int) { return 99; }
        __aicore__ inline int Local() { constexpr int BLOCK_CUBE = 5; return BLOCK_CUBE; }
        namespace codes = AscendC;
        constexpr int Code() { return ::codes::DataType::DT_INT8; }
        static_assert(Code() == 2 && codes::DT_FLOAT16 == 1);
        constexpr int kTwice = 2 * B16_BYTE_SIZE;

        extern "C" __global__ __aicore__ void vadd(__gm__ int32_t* out) {
          out[0] = PI, out[1] = TWO, out[2] = B32_BYTE_SIZE, out[3] = Shape<7>::size;
          out[4] = sbitset0(1, 0), out[5] = Local() + BLOCK_CUBE, out[6] = kTwice;
          out[7] = 100 * ge::DT_BF16 + 10 / ::ge::DataType::DT_INT8;
        #if 2 * DT_INT8 != 4 || DT_FLOAT8_E5M2 == DT_FLOAT
        #error "the wrong branch"
        #endif
        }""")
    out = np.zeros(8, np.int32)
    program.launch("vadd", out)
    assert list(out) == [3, 20, 40, 7, 99, 5 + 16, 4, 2705]


def test_the_toolchain_and_the_header_list_the_same_optional_names(repository):
    text = (repository / "sim/ascendc/optional_names.h").read_text()
    constants = re.findall(r"^ASCSIM_CONSTANT\(\w+, (\w+)", text, re.MULTILINE)
    assert set(constants) == builtin_names.OPTIONAL_CONSTANTS
    templates = re.findall(r"^ASCSIM_TEMPLATE\((\w+)", text, re.MULTILINE)
    assert set(templates) == builtin_names.OPTIONAL_TEMPLATES


def test_the_toolkits_header_paths_lead_to_the_api(compile_text):
    root = installation.include_root() / "sim" / "ascendc"
    forwarded = [
        str(file.relative_to(root))
        for file in sorted(root.rglob("*.h"))
        if file.read_text().endswith('#include "sim/ascendc/kernel_operator.h"\n')
    ]
    assert {"kernel_tpipe_impl.h", "adv_api/reduce/sum.h", "lib/math/sin.h"} < set(forwarded)
    includes = "".join(f'#include "{name}"\n' for name in forwarded)
    host = 'void Check(int n) { if (n) { ASCENDC_REPORT_NOT_SUPPORT(false, "n") return; } }\n'
    assert compile_text(includes + host + "__global__ __aicore__ void k() {}").kernels == ["k"]


def test_each_block_has_its_own_block_local_variables(compile_text):
    program = compile_text("""
        __BLOCK_LOCAL__ __inline__ int32_t total = 100;
        __global__ __aicore__ void count(__gm__ int32_t* out) {
          for (int i = 0; i < 3; ++i) {
            total += block_idx;
            AscendC::GetSystemCycle();  // Other cores run meanwhile.
          }
          out[16 * block_idx] = total;
        }""")
    for blocks in (60, 2):  # more blocks than cores, and then a second launch
        out = np.zeros((blocks, 16), np.int32)
        program.launch("count", out, blocks=blocks)
        assert list(out[:, 0]) == list(100 + 3 * np.arange(blocks))


def test_the_950s_utilities_work_on_a2_with_a_warning(compile_text):
    program = compile_text("""
        using namespace AscendC;
        __global__ __aicore__ void size(__gm__ int32_t* out) {
          InitSocState();
          *out = CeilDivision(GetUBSizeInBytes() + 1, GetRuntimeUBSize());
        }""")
    out = np.zeros(1, np.int32)
    (finding,) = program.launch("size", out).findings
    assert (out[0], finding.severity, finding.kind) == (2, "warning", "unsupported")
    assert len(re.findall("warning: .*only for the 950", program.warnings)) == 2
