"""An edited copy of an op, and its building blocks in a kernel: docs/changing-ops.md."""

import re
from pathlib import Path

import ascsim
import numpy as np
import pytest
from ascsim import ops
from ascsim.ops._sources import copy_sources, sources_folder

PAGE = "changing-ops.md"
RANDOM = np.random.default_rng(0)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def test_each_call_runs_the_copy_as_it_is_now(cli, tmp_path):
    assert cli("copy-op", "exp_sub", tmp_path).returncode == 0
    x, math = np.array([1, 2], np.float32), tmp_path / "exp_sub/row_math_2201.h"
    edit(math, "AscendC::Exp(", "AscendC::Abs(")
    result = ops.exp_sub(x, 5, sources=tmp_path)
    assert result.output.tolist() == [4, 3]
    assert all(Path(f).is_relative_to(tmp_path) for f in result.report.profile().file if f)
    edit(math, "AscendC::Abs(", "AscendC::Absent(")
    with pytest.raises(ascsim.CompileError, match=r"row_math_2201\.h:\d+"):
        ops.exp_sub(x, 5, sources=tmp_path)


@pytest.mark.slow
def test_a_sort_its_stages_and_its_export_run_the_copy(tmp_path):
    copy_sources("sort_stages", tmp_path)
    x, writer = np.array([3, 7, 4, 8], np.float32), tmp_path / "sort/writer.h"
    edit(writer, "-1.0f : 1.0f", "-1.0f : 2.0f")
    assert ops.sort(x, sources=tmp_path).values.tolist() == [16, 14, 8, 6]
    assert ops.sort_stages(x, sources=tmp_path / "sort")[-1].values.tolist() == [16, 14, 8, 6]
    ascsim.export(tmp_path / "out", ops.sort, x, sources=tmp_path)
    assert (tmp_path / "out/src/sort/writer.h").read_text() == writer.read_text()


def test_a_copy_never_replaces_a_file(tmp_path):
    copy_sources("softmax", tmp_path)
    (tmp_path / "common/kernel.h").write_text("mine")
    copy_sources("topk", tmp_path)
    assert (tmp_path / "common/kernel.h").read_text() == "mine"
    with pytest.raises(FileExistsError, match="exp_sub exists"):
        copy_sources("exp_sub", tmp_path)
    with pytest.raises(ValueError, match=r"the ops are .*index_select"):
        copy_sources("common", tmp_path)
    with pytest.raises(ValueError, match="ascsim copy-op index_select"):
        ops.index_select(np.ones((2, 8), np.float32), 0, [1], sources=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["common", "exp_sub", "sort"]


@pytest.fixture(scope="module", params=["A2", "950"])
def blocks(request, code_blocks, compile_text):
    """The page's softmax and sort in one source, with their sizes as further parameters."""
    _, softmax, sort = code_blocks(PAGE, "cpp")
    for old, new in {
        "float scale": "float scale, uint32_t rows, uint32_t n",
        r"constexpr TileShape kShape.*": "const TileShape kShape{rows, n, PitchOf<float>(n)};",
        r"8 \* 104": "rows * kShape.pitch",
        "rowBuffer, 64": "rowBuffer, DivideUp(rows, 64) * 64",
    }.items():
        softmax = re.sub(old, new, softmax)
    sort = sort.replace("template <typename Sorter>\n__global__ __vector__", "TEMPLATE __aicore__")
    sort = sort.replace("GM_ADDR indices", "GM_ADDR indices, uint32_t rows, uint32_t n, uint32_t k")
    sort = re.sub(r"WholeRowTiling\(.*", "WholeRowTiling(rows, n, k);", sort)
    entries = "".join(
        f"__global__ __vector__ void {name}(GM_ADDR x, GM_ADDR v, GM_ADDR i, int r, int n, int k) "
        f"{{ top_magnitudes<{name.title()}Sorter>(x, v, i, r, n, k); }}\n"
        for name in ("merge", "bitonic", "hybrid")
    )
    text = softmax + sort.replace("TEMPLATE", "template <typename Sorter>") + entries
    return compile_text(text, request.param, include_dirs=[sources_folder()], auto_sync=False)


def test_the_softmax_blocks_keep_the_pages_rules(blocks):
    shapes = [(8, 100), (1, 1), (2040, 3), (1, 20000), (300, 65)]
    for rows, n in [*shapes, *RANDOM.integers(1, [40, 600], (10, 2)).tolist()]:
        x = RANDOM.normal(0, 8, (rows, n)).astype(np.float32)
        out, powers = np.empty_like(x), np.exp(x * 0.125)
        assert blocks.launch("scaled_softmax", x, out, 0.125, rows, n).findings == []
        np.testing.assert_allclose(out, powers / powers.sum(1, keepdims=True), rtol=1e-5)


@pytest.mark.parametrize("sorter", ["merge", "bitonic", "hybrid"])
def test_the_sorters_keep_the_pages_rules(blocks, sorter):
    shapes = [(4, 200, 16), (1, 1, 1), (128, 5, 5), (1, 4096, 4096), (3, 33, 7), (3, 1000, 999)]
    for rows, n, k in [*shapes, *RANDOM.integers([1, 50, 1], [9, 513, 51], (6, 3)).tolist()]:
        x = (RANDOM.permutation(rows * n) * RANDOM.choice([-1, 1], rows * n)).astype(np.float32)
        x = x.reshape(rows, n)
        values, indices = np.empty((rows, k), np.float32), np.empty((rows, k), np.int32)
        assert blocks.launch(sorter, x, values, indices, rows, n, k).findings == []
        np.testing.assert_array_equal(indices, np.argsort(-abs(x))[:, :k])
        np.testing.assert_array_equal(values, -np.sort(-abs(x))[:, :k])
