"""`ascsim sweep`"""

import pandas as pd
import pytest
from ascsim._studies.ranges import parse_ranges

PROGRAM = """
#include "kernel_operator.h"
constexpr int LAUNCHES = 1;
__global__ __vector__ void idle() { ASCSIM_SCALAR_CYCLES(CYCLES); }
int main(int argc, char**) {
  for (int i = 0; i < LAUNCHES; ++i) idle<<<1>>>();
  return argc != 2 || CYCLES == 9000 ? 5 : 0;
}
"""


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2, 4", [1, 2, 4]),
        ("-1..2", [-1, 0, 1, 2]),
        ("8..30:8,100", [8, 16, 24, 100]),
        ("64..512:x2", [64, 128, 256, 512]),
        ("half,f(1,2),010,1.5f", ["half", "f(1,2)", "010", "1.5f"]),
    ],
)
def test_ranges(text, values):
    assert parse_ranges([f"N={text}"]) == {"N": values}


@pytest.mark.parametrize(
    "text", ["4..1", "0..8:x2", "1..8:0", "1..8:x1", "1..", "1,,2", "1..9999999"]
)
def test_bad_ranges(text):
    with pytest.raises(ValueError, match=r"range|empty"):
        parse_ranges([f"N={text}"])


def test_it_writes_a_row_for_each_point(cli, source_file, tmp_path):
    words = ["sweep", source_file(PROGRAM), "-DCYCLES=1000..9000:x3", "--constant", "LAUNCHES=2"]
    words += ["--csv", "out.csv", "--plot", "out.png", "--chip", "910B1,910B3", "--", "argument"]
    done = cli(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "2 of 6 points failed" in done.stderr and "chip=910B1, CYCLES=1000" in done.stderr
    table = pd.read_csv(tmp_path / "out.csv")
    assert list(table["chip"] + "/" + table["CYCLES"].astype(str))[2:4] == [
        "910B1/9000",
        "910B3/1000",
    ]
    assert table["cycles"][1] - table["cycles"][0] == 2 * 2000
    assert table["error"][2] == "the program ended with status 5"
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")

    again = cli(*words, cwd=tmp_path)
    assert again.returncode == 2 and "--overwrite" in again.stderr


SLOW_PROGRAM = """
#include <cstdlib>
#include "kernel_operator.h"
__global__ __vector__ void idle(bool forever) {
  do { ASCSIM_SCALAR_CYCLES(1); } while (forever);
}
int main() { idle<<<1>>>(std::getenv("FOREVER") != nullptr); }
"""


@pytest.mark.parametrize(
    ("words", "variables", "error"),
    [(["--timeout", 0.2], {}, "more than 0.2 s"), ([], {"ASCSIM_TIMEOUT_S": 0.1}, "[timeout]")],
)
def test_a_resume_tries_a_timeout_again(cli, source_file, tmp_path, words, variables, error):
    sweep = ["sweep", source_file(SLOW_PROGRAM), "--checkpoint", tmp_path / "rows.jsonl"]
    assert error in cli(*sweep, *words, env={"FOREVER": 1, **variables}).stdout
    # Neither of these can apply to the points of a sweep.
    resumed = cli(*sweep, env={"ASCSIM_TIMING": 0, "ASCSIM_TRACE": tmp_path / "trace.json"})
    assert resumed.returncode == 0, resumed.stderr
    assert not (tmp_path / "trace.json").exists()
