"""The export of a program whose constants were overridden."""

import ascsim
import numpy as np
import pytest

KERNEL = b"""#include "kernel_operator.h"\r
#include "sizes.h"\r
#if 0\r
constexpr int STEP = 100;\r
#else\r
constexpr int STEP{1}, BASE = 2 *  // \xbc\xd3\r
    3;\r
#endif\r
__global__ __vector__ void fill(__gm__ int* out) {\r
  for (int i = 0; i < sizes::COUNT; ++i) out[i] = BASE + i * STEP;\r
}\r
"""
HEADER = """namespace sizes { constexpr int COUNT = 2; }
#define DECLARE(name) constexpr int name = 1;
DECLARE(HIDDEN)
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "sizes.h").write_text(HEADER)
    (tmp_path / "fill.asc").write_bytes(KERNEL)
    return tmp_path / "fill.asc"


def test_the_values_are_written_into_the_exported_source(source, cli, tmp_path):
    constants = [f"--constant={one}" for one in ("STEP=5", "BASE=-1", "sizes::COUNT=4")]
    done = cli("export", out := tmp_path / "out", source, "zeros:int32:6", *constants)
    assert done.returncode == 0, done.stderr
    assert np.fromfile(out / "simulated/out.bin", np.int32).tolist() == [-1, 4, 9, 14, 0, 0]
    edited = KERNEL.replace(b"{1}", b" = 5").replace(b"2 *  // \xbc\xd3\r\n    3", b"-1\r\n")
    assert (out / "src/fill.asc").read_bytes() == edited
    assert (out / "src/sizes.h").read_text() == HEADER.replace("COUNT = 2", "COUNT = 4")
    assert source.read_bytes() == KERNEL


def test_a_constant_that_a_macro_declares_is_refused(source, tmp_path):
    program = ascsim.compile(source, constants={"HIDDEN": 2})
    with pytest.raises(ValueError, match=r"sizes\.h:3: the constant HIDDEN cannot be changed"):
        ascsim.export(tmp_path / "out", program, "fill", np.zeros(2, np.int32))
    assert not (tmp_path / "out").exists()
