"""The PyTorch binding of docs/operators.md, and the export of its operator."""

import shutil
import sys
from importlib.util import find_spec

import numpy as np
import pytest

AFTER_THE_PAGE = """
assert (z == 2).all() and session.report.kernel == "add_kernel"
x = torch.from_numpy(np.arange(512, dtype=np.float32))
with ascsim.Session() as session:
    assert torch.equal(torch.ops.example.add(x[256:], x[:256]), x[256:] + x[:256])
    with pytest.raises(RuntimeError, match="out-of-bounds"):
        extension.add(x, x[:128])
assert [len(report.errors) for report in session.reports] == [0, 1]
with pytest.raises(ascsim.KernelError, match="argument 2, which has 512"), ascsim.Session():
    extension.add(x, x[:128])
"""


@pytest.mark.slow
def test_an_export(example_folder, shell, tmp_path):
    (tmp_path / "scale_add").symlink_to(example_folder)
    inputs = "random:float32:64x4096 random:float32:64x4096"
    shell(f"ascsim export board scale_add {inputs} scale=2", tmp_path)
    board = tmp_path / "board"
    x, bias = (np.fromfile(board / "inputs" / f"{name}.bin", "f4") for name in ("x", "bias"))
    np.testing.assert_array_equal(np.fromfile(board / "simulated" / "y.bin", "f4"), 2 * x + bias)
    kernel = "op_kernel/scale_add.cpp"
    assert (board / "src" / "scale_add" / kernel).read_bytes() == (
        example_folder / kernel
    ).read_bytes()


@pytest.mark.slow
@pytest.mark.skipif(find_spec("torch") is None, reason="PyTorch is optional")
def test_a_pytorch_binding(code_blocks, repository, shell, tmp_path):
    shutil.copytree(repository / "tests" / "operators" / "binding", tmp_path, dirs_exist_ok=True)
    page = code_blocks("operators.md", "python")[-1]
    (tmp_path / "page.py").write_text(f"import ascsim, numpy as np, pytest\n{page}{AFTER_THE_PAGE}")
    script = f"{code_blocks('operators.md', 'sh')[-1]}'{sys.executable}' page.py"
    shell(script, tmp_path, {"TORCH_EXTENSIONS_DIR": tmp_path})
