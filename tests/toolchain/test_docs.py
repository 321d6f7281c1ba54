"""The examples of the pages on kernels, the language, the toolchain and reports, run as written."""

import json
import re
import shutil

import ascsim
import numpy as np


def test_the_kernels_page(code_blocks, source_file, monkeypatch):
    page = "kernels.md"
    add, who, exp_sub = code_blocks(page, "cpp")
    monkeypatch.chdir(source_file(add, "add.asc").parent)
    shutil.copy(source_file(who, "who.asc"), ".")
    shutil.copy(source_file(exp_sub, "exp_sub.asc"), ".")
    exec("".join(code_blocks(page, "python")), {})
    assert ascsim.compile("exp_sub.asc", "950").warnings == ""


def test_the_language_page(code_blocks, tmp_path):
    page = "language.md"
    kernel, host, _ = code_blocks(page, "cpp")
    (tmp_path / "scale.asc").write_text(kernel)
    (tmp_path / "main.asc").write_text(host.replace("int", '#include "scale.asc"\n#line 1\nint', 1))
    printed = ascsim.compile(tmp_path / "main.asc").warnings.replace(f"{tmp_path}/", "")
    assert sorted(printed.splitlines()) == sorted("".join(code_blocks(page, "text")).splitlines())


def test_the_wrapper_of_a_registered_operator(code_blocks, tmp_path):
    files = {
        "add.asc": code_blocks("kernels.md", "text")[0],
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


def test_the_toolchain_page(code_blocks, shell, tmp_path):
    page = "toolchain.md"
    (tmp_path / "main.asc").write_text(*code_blocks(page, "cpp"))
    (tmp_path / "CMakeLists.txt").write_text(*code_blocks(page, "cmake"))
    done = shell("".join(code_blocks(page, "sh")), tmp_path)
    assert re.findall(r"fill on (\w+)", done.stderr) == ["910B1", "950DT_9581", "910B1"]
    assert "warning:" not in done.stderr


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
