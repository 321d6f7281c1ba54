import json
import re
import shutil

import ascsim
import ml_dtypes
import numpy as np
import pytest
from ascsim._validation.predict import program_of
from ascsim._validation.rows import all_rows
from manual.pages import saved_kernels

KERNEL = b"""\xef\xbb\xbf#include "kernel_operator.h"\r
#include "../inc/tiling.h"\r
#ifndef __ASCSIM__\r
#include "device_only.h"\r
#endif\r
using namespace AscendC;\r
template <class U>
__global__ __aicore__ void scale(__gm__ U* x, GM_ADDR y, GM_ADDR spare, GM_ADDR tiling, half by,
                                 Extra extra) {
  GET_TILING_DATA_WITH_STRUCT(Tiling, t, tiling);
  GlobalTensor<U> in, out;
  in.SetGlobalBuffer(x + GetBlockIdx() * t.count);
  out.SetGlobalBuffer((__gm__ U*)y + GetBlockIdx() * t.count);
  LocalTensor<U> ub(TPosition::VECCALC, 0, N);
  DataCopy(ub, in, t.count);
  PipeBarrier<PIPE_ALL>();
  Muls(ub, ub, by, t.count);
  if (TILING_KEY_IS(7)) Adds(ub, ub, U(extra.offset), t.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, ub, t.count);
}
int main() { return 1; }
"""
HEADERS = {
    "inc/tiling.h": b"struct Tiling { uint32_t count; };\nstruct Extra { char c; int offset; };\n",
    "other/device_only.h": b"// \xbc\xd3\n",
}
X = np.arange(512, dtype=np.float16) / 4


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    root = tmp_path_factory.mktemp("my project")
    for name, content in {"op/scale.asc": KERNEL, **HEADERS}.items():
        (root / name).parent.mkdir()
        (root / name).write_bytes(content)
    return ascsim.compile(root / "op/scale.asc", defines={"N": 128}, include_dirs=[root / "other"])


def export(folder, program, count=64):
    both = X.copy()
    tiling, extra = np.uint32(count).tobytes(), np.array([0, -3], np.int32).tobytes()
    arguments = both[:300], both[256:], ascsim.workspace(64), tiling, 0.5, extra
    ascsim.export(folder, program, "scale<half>", *arguments, blocks=4, tiling_key=7)
    np.testing.assert_array_equal(both, X)
    return folder


@pytest.fixture(scope="module")
def exported(program, tmp_path_factory):
    return export(tmp_path_factory.mktemp("out") / "a b", program)


@pytest.fixture(scope="module")
def returned(exported, run_on_board):
    run_on_board(exported)
    return exported


@pytest.fixture
def copied(returned, tmp_path):
    return shutil.copytree(returned, tmp_path / "moved", ignore=shutil.ignore_patterns("build"))


def test_the_folder_holds_the_sources_byte_for_byte_and_no_path_of_this_machine(exported, program):
    for name, content in {"op/scale.asc": KERNEL, **HEADERS}.items():
        assert (exported / "src" / name).read_bytes() == content
    texts = [f.read_bytes() for f in exported.iterdir() if f.is_file()]
    assert not any(bytes(program.path.parent.parent) in text for text in texts)
    assert json.loads((exported / "export.json").read_text())["format"] == 1


def test_the_built_folder_computes_what_numpy_does(returned):
    expected = np.concatenate([X[:256], X[:256] * np.float16(0.5) - 3])
    for place in ("simulated", "results/1"):
        np.testing.assert_array_equal(np.fromfile(returned / place / "x.bin", np.float16), expected)


def test_a_folder_that_was_built_elsewhere_runs(returned, run_on_board, tmp_path):
    moved = shutil.copytree(returned, tmp_path / "moved")
    assert (moved / "build/CMakeCache.txt").exists()
    run_on_board(moved, profiler=False)
    assert (moved / "results/2/x.bin").read_bytes() == (returned / "results/1/x.bin").read_bytes()


def test_a_header_after_a_byte_order_mark_is_found(tmp_path):
    (tmp_path / "k.asc").write_text(
        '#ifndef __ASCSIM__\n#include "a.h"\n#endif\n__global__ void idle() {}'
    )
    (tmp_path / "a.h").write_text('#include "b.h"\n', "utf-8-sig")
    (tmp_path / "b.h").write_text("// Only the device's compiler gets here.\n")
    folder = ascsim.export(tmp_path / "out", ascsim.compile(tmp_path / "k.asc"), "idle")
    assert {file.name for file in (folder / "src").iterdir()} == {"k.asc", "a.h", "b.h"}


def test_only_macros_that_configure_the_headers_precede_them(compile_text, tmp_path):
    defines = {"NDEBUG": 1, "NDEBUG_LEVEL": 2, "K_MAX_SHAPE_DIMS": 3}
    ascsim.export(tmp_path, compile_text("__global__ void idle() {}", defines=defines), "idle")
    before = (tmp_path / "launch.asc").read_text().partition('#include "kernel_operator.h"')[0]
    assert re.findall(r"#define (\w+)", before) == ["NDEBUG"]


def test_compare_agrees_and_says_that_the_device_was_the_simulator(returned, cli, tmp_path):
    done = cli("compare", returned, "--max-error", 0.01, "--plot", tmp_path / "times.png")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "came from the simulator" in done.stdout
    assert "y: all 256 agree" in done.stdout
    assert "msprof op" in done.stdout
    assert re.search(r"task .* in 2 runs", done.stdout)
    assert (tmp_path / "times.png").read_bytes().startswith(b"\x89PNG")
    assert cli("compare", returned, "--plot", tmp_path / "times.png").returncode == 2


def test_a_wrong_value_is_shown_by_position_and_sets_the_status(copied, cli):
    bits = np.fromfile(copied / "results/1/x.bin", np.uint16)
    bits[256 + 9] += 3
    bits.tofile(copied / "results/1/x.bin")
    done = cli("compare", copied)
    assert done.returncode == 1
    assert "y[9]: simulated -1.875, device -1.8779296875" in done.stdout
    assert ascsim.compare(copied, ulp=3).passed
    assert ascsim.compare(copied, rtol=0.002).passed


@pytest.mark.parametrize("soc", ["Ascend910B3", "Ascend 910b3"])
def test_another_sku_and_clock_are_simulated_again(copied, soc):
    facts = copied / "results/1/board.txt"
    facts.write_text(facts.read_text().replace("Ascend910B1", soc))
    for file in copied.rglob("OpBasicInfo*.csv"):
        file.write_text(file.read_text().replace("1850", "925"))
    comparison = ascsim.compare(copied, max_error=1)
    assert comparison.chip == "910B3"
    assert "Simulated again on 910B3 at 925 MHz" in str(comparison)
    (vector,) = (time for time in comparison.times if time.quantity == "vector")
    assert vector.error_percent == pytest.approx(100, abs=0.1)
    assert not comparison.passed


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("export.json", '{"format": 2}', "upgrade"),
        ("export.json", '{"format": 1}', "damaged"),
        ("results/1/board.txt", "format = 1\nevent_us = 2.5 nan", "nan is neither a time"),
        ("results/1/x.bin", "short", "cut short"),
        ("results/1/board.txt", "soc = Ascend910B1", "format = 1"),
        ("results/1/board.txt", "format = 1\nsoc = Ascend950PR_9589", "not a dav-2201"),
    ],
)
def test_a_damaged_folder_names_the_cause(copied, name, content, cause):
    (copied / name).write_text(content)
    with pytest.raises(ValueError, match=cause):
        ascsim.compare(copied)


@pytest.mark.parametrize(
    ("key", "value"), [("dtype", "flot"), ("shape", [-1]), ("offset", "0"), ("rule", "near")]
)
def test_a_damaged_output_is_named(copied, key, value):
    manifest = json.loads((copied / "export.json").read_text())
    manifest["outputs"][1][key] = value
    (copied / "export.json").write_text(json.dumps(manifest))
    with pytest.raises(ValueError, match=rf"export.json is damaged: outputs\[1\].{key}"):
        ascsim.compare(copied)


def test_a_key_from_a_later_release_is_passed_over(copied):
    manifest = copied / "export.json"
    manifest.write_text(manifest.read_text().replace('"rule"', '"unit": "m", "rule"'))
    assert ascsim.compare(copied / "results").passed


def test_a_file_that_was_not_copied_back_is_named(copied):
    (copied / "results/1/x.bin").unlink()
    with pytest.raises(ValueError, match=r"results/1/x\.bin is missing; copy the whole folder"):
        ascsim.compare(copied)


def test_a_bad_call_is_explained_in_the_users_terms(program, cli, source_file, tmp_path):
    with pytest.raises(TypeError, match="kernel's name must follow"):
        ascsim.export(tmp_path, program)
    with pytest.raises(TypeError, match="'timing'; the export of a kernel takes blocks"):
        ascsim.export(tmp_path, program, "scale<half>", timing=False)
    done = cli("export", tmp_path, source_file("__global__ void idle(int n) {}"), "n=3")
    assert done.returncode == 2 and "go by position" in done.stderr


def test_a_type_that_numpy_lacks_is_compared_as_bytes(compile_text, tmp_path):
    program = compile_text("__global__ void idle(GM_ADDR x) {}")
    ascsim.export(tmp_path, program, "idle", np.ones((2, 3), ml_dtypes.float8_e5m2))
    (output,) = json.loads((tmp_path / "export.json").read_text())["outputs"]
    assert (output["dtype"], output["shape"]) == ("uint8", [6])


def test_nothing_is_overwritten_and_a_failed_export_leaves_nothing(exported, program, tmp_path):
    with pytest.raises(FileExistsError):
        export(exported, program)
    with pytest.raises(ValueError, match=r"(?m)^src/op/scale.asc:\d+: error: .*out-of-bounds"):
        export(tmp_path / "out", program, count=4096)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_the_older_build_works_without_a_profiler(copied, run_on_board):
    run_on_board(copied, profiler=False, USE_ASCENDC_LIBRARY=1)
    comparison = ascsim.compare(copied)
    assert comparison.passed
    assert "results/2" in str(comparison)
    assert [time.quantity for time in comparison.times] == ["events"]


def test_sort_indices_may_differ_among_ties_only(cli, tmp_path):
    x = np.array([[5, 7, 5, 1, 5, 0]], np.float32)
    np.save(tmp_path / "x.npy", x)
    done = cli("export", tmp_path / "top", "topk", tmp_path / "x.npy", 3, "algorithm=merge")
    assert done.returncode == 0, done.stderr
    assert np.fromfile(tmp_path / "top/simulated/indices.bin", np.int32).tolist() == [1, 0, 2]
    results = shutil.copytree(tmp_path / "top/simulated", tmp_path / "top/results/1")
    (results / "board.txt").write_text("format = 1\nsoc = Ascend910B1\n")
    for indices, wrong in [([1, 4, 0], 0), ([1, 0, 0], 1), ([1, 3, 9], 2)]:
        np.array(indices, np.int32).tofile(results / "indices.bin")
        assert [v.mismatches for v in ascsim.compare(tmp_path / "top").values] == [0, wrong]


@pytest.mark.slow
@pytest.mark.parametrize("chip", ["A2", "950"])
@pytest.mark.parametrize(
    "call",
    [
        "index_select random:int16:50x3x7 0 random:int32:20:50",
        "sort random:bfloat16:2x70000 descending=False algorithm=merge",
        "exp_sub random:float16:9x100 random:float16:9x1 random:bool:9x100",
        "softmax random:float32:4x300",
    ],
)
def test_each_op_goes_to_a_board_and_back(cli, run_on_board, tmp_path, chip, call):
    done = cli("export", tmp_path / "op", *call.split(), "--chip", chip)
    assert (done.returncode, done.stderr) == (0, "")
    run_on_board(tmp_path / "op")
    comparison = ascsim.compare(tmp_path / "op", max_error=1, max_pipe_error=2, ulp=0)
    assert comparison.passed, str(comparison)
    assert comparison.values
    assert comparison.times


def test_the_command_passes_new_arrays_and_a_struct(cli, source_file, tmp_path):
    source = source_file(saved_kernels()["add.asc"], "add.asc")
    arrays = [f"{kind}:float32:16384" for kind in ("random", "random", "zeros")]
    options = "--kernel", "add<float>", "--blocks", 8
    done = cli("export", tmp_path / "out", source, *options, *arrays, "Tiling(per_block=2048)")
    assert done.returncode == 0, done.stderr
    x, y, z = (
        np.fromfile(tmp_path / "out" / f"{name}.bin", np.float32)
        for name in ("inputs/x", "inputs/y", "simulated/z")
    )
    np.testing.assert_array_equal(z, x + y)


def test_an_ops_export_refuses_what_it_would_ignore(tmp_path):
    with pytest.raises(TypeError, match="'l2'"):
        ascsim.export(tmp_path / "out", "softmax", np.ones((2, 8), np.float32), l2="warm")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_mixed_kernel_is_exported_and_compared_on_both_kinds_of_core(run_on_board, tmp_path):
    row = next(row for row in all_rows() if row.name == "matmul_gelu_a2")
    a, b = np.eye(128, 512, dtype=np.float16), np.ones((256, 512), np.float16)
    arguments = a, b, np.zeros((128, 256), np.float32), 256, 128, 512, 1, 256, 1
    folder = ascsim.export(tmp_path / "out", program_of(row), row.kernel, *arguments)
    run_on_board(folder)
    assert np.fromfile(folder / "results/1/c.bin", np.float32) == pytest.approx(0.8412, abs=1e-4)
    comparison = ascsim.compare(folder, max_error=0.01, max_pipe_error=0.01)
    assert comparison.passed, str(comparison)
    assert {"vector", "mac", "cube_mte2"} <= {time.quantity for time in comparison.times}
