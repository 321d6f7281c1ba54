"""The examples of language.md, the wrapper of operators.md, and the keys of reports.md."""

import json
import re

import ascsim
import numpy as np


def test_the_language_page(code_blocks, tmp_path):
    page = "language.md"
    kernel, host, _ = code_blocks(page, "cpp")
    (tmp_path / "scale.asc").write_text(kernel)
    (tmp_path / "main.asc").write_text(host.replace("int", '#include "scale.asc"\n#line 1\nint', 1))
    printed = ascsim.compile(tmp_path / "main.asc").warnings.replace(f"{tmp_path}/", "")
    assert sorted(printed.splitlines()) == sorted("".join(code_blocks(page, "text")).splitlines())


def test_the_wrapper_of_a_registered_operator(code_blocks, tmp_path):
    files = {
        "add.asc": code_blocks("operators.md", "cpp")[0],
        "op_host/add_tiling.h": """
            #include "register/tilingdata_base.h"
            namespace optiling {
            BEGIN_TILING_DATA_DEF(AddTilingData)
            TILING_DATA_FIELD_DEF(uint32_t, count);
            END_TILING_DATA_DEF;
            }""",
        "op_kernel/add.cpp": """
            extern "C" __global__ __aicore__ void add(__gm__ uint32_t* out, GM_ADDR tiling) {
              GET_TILING_DATA(data, tiling);
              *out = data.count + 1;
            }""",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    program, out = ascsim.compile(tmp_path / "add.asc"), np.zeros(1, np.uint32)
    program.launch("add", out, program.struct("AddTilingData")(count=41))
    assert out[0] == 42


def test_the_report_page_lists_the_keys_of_a_report(cli, repository, program_source, tmp_path):
    tables = re.findall(r"(?m)^\| Key.*((?:\n\|.*)+)", (repository / "docs/reports.md").read_text())
    of_report, of_launch, of_timing, of_finding = (
        set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", table))))
        for table in tables
    )
    reports = {}
    for mode in ("plain", "overrun"):
        cli("run", program_source, "--json", tmp_path / mode, "--", mode)
        reports[mode] = json.loads((tmp_path / mode).read_text())
    assert set(reports["plain"]) == of_report
    assert set(reports["plain"]["launches"][0]) == of_launch | of_timing
    findings = [one for launch in reports["overrun"]["launches"] for one in launch["findings"]]
    assert set(findings[0]) == of_finding
