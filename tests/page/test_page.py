"""What the HTML page holds, for each kind of report."""

import dataclasses
import json
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import ascsim
import numpy as np
import pytest
from ascsim._reports.advice import GivenAdvice
from page.kernel import FILE_NAME, KERNEL, MARKUP, line_of


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag in ("meta", "img"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def read(path):
    """It also checks what every page must keep to."""
    reader = Reader()
    reader.feed(path.read_text(encoding="utf-8").strip().partition("-->\n")[2])
    page = reader.tree.close()
    ids = [element.get("id") for element in page.iter() if element.get("id")]
    assert len(ids) == len(set(ids)) and len(page.findall(".//script")) == 1
    assert {link.get("href") for link in page.iter("a")} <= {f"#{one}" for one in ids}
    assert all(image.get("src").startswith("data:") for image in page.iter("img"))
    return page


@pytest.fixture
def page_of(tmp_path):
    def write(report):
        report.save_html(tmp_path / "page.html")
        return read(tmp_path / "page.html")

    return write


def text(page, anchor):
    return "".join(page.find(f".//*[@id='{anchor}']").itertext())


def sections(page):
    return {section.get("id") for section in page.iter("section")}


def cells(page, mark):
    row = page.find(f".//tr[@id='line-0-{line_of(mark)}']")
    return ["".join(cell.itertext()) for cell in row]


def test_the_page_has_the_reports_figures(launch, page_of):
    report = launch()
    page, lines = page_of(report), report.profile().set_index("line")
    assert {"summary", "findings", "source", "timeline", "roofline", "ub"} <= sections(page)
    low, high = report.task_us_range
    assert f"{report.task_us:.2f} µs{low:.2f} to {high:.2f} µs" in text(page, "summary")
    critical, busy, _, number, code = cells(page, "compute")
    compute = lines.loc[line_of("compute")]
    assert critical == f"{compute.critical_us:.2f}"
    assert busy.startswith(f"{compute.vector_us:.2f}vector")
    assert code == KERNEL.splitlines()[int(number) - 1]
    waited = lines.loc[line_of("wait")].stall_flag_us
    assert f"{waited:.2f}vector for a flag" in cells(page, "wait")[2]
    hottest = page.find(".//section[@id='source']//table/tbody/tr")
    assert hottest.findtext("td/a") == f"{FILE_NAME}:{line_of('compute')}"
    assert "takes 32 KiB of 192 KiB" in text(page, "ub")


def test_advice_stands_at_its_line(launch, page_of):
    piece = ascsim.Advice(
        kind="k", file=launch().ub_buffers[0].file, line=1, cause="Why.", change=MARKUP, gain_us=1
    )
    page = page_of(dataclasses.replace(launch(), _advice=GivenAdvice((piece,))))
    assert "1.00 µs" in text(page, "advice") and f"Why.{MARKUP}" in text(page, "advice")
    row, remark = page.findall(".//table[@class='listing']/tbody/tr")[:2]
    assert page.find(".//*[@id='advice']//a").get("href") == f"#{row.get('id')}"
    assert "".join(remark.itertext()).endswith(MARKUP)


def test_a_vector_functions_figures_are_those_of_one_run(page_of):
    report = ascsim.ops.softmax(np.ones((4, 640), np.float32), "950", blocks=4).report
    rows = page_of(report).findall(".//*[@id='functions']//tbody/tr")
    instructions = {row[5].text: row[2].text for row in rows}
    assert instructions["Reg::Mul"] == "10"  # A row is ten registers of 64 floats


@pytest.mark.slow
def test_a_mixed_kernel_shows_both_kinds_of_core(repository, page_of):
    program = ascsim.compile(repository / "tests/cube/pipelines.asc", chip="950")
    x, z = np.ones((3, 32, 32), np.float16), np.zeros(1024, np.float32)
    report = program.launch("round_trip", *x, z, 0, 0)
    page = page_of(report)
    cores = json.loads(page.find(".//canvas").get("data-timeline"))["cores"]
    assert [core["name"] for core in cores] == ["cube core 0", "core 0", "core 1"]
    assert {"mte1", "mac", "fixpipe"} <= {track["pipe"] for track in cores[0]["tracks"]}
    assert f"%{report.cube_pipe_us['fixpipe']:.2f} µs" in text(page, "summary")
    assert f"{report.profile().mac_us.max():.2f}mac" in text(page, "source")


def test_a_users_text_stays_text(launch, page_of):
    page = page_of(launch())
    assert text(page, "output") == f"Printed output\n{MARKUP}\u2401\ufffd\n"
    assert f"// {MARKUP}" in text(page, "source") and FILE_NAME in text(page, "source")
    assert page.findtext("head/title") == f"magnitudes on {MARKUP}"


@pytest.mark.parametrize("options", [{"timing": False}, {"profile": False}, {"overrun": 8}])
def test_a_report_without_a_profile_has_the_rest(launch, page_of, options):
    report = launch(**options)
    page = page_of(report)
    assert "timeline" not in sections(page) and {"source", "ub", "output"} <= sections(page)
    assert ("not timed" in text(page, "summary")) == (report.task_us is None)
    if "overrun" in options:
        assert "1 error" in text(page, "summary") and cells(page, "load")[-1].endswith("// load")
        assert all(report.errors[0].message in text(page, one) for one in ("findings", "source"))


def test_a_session_shows_each_launch_and_an_empty_one_says_so(launch, chip, page_of):
    with ascsim.Session(chip) as session:
        assert page_of(session.report).findtext(".//h1") == "No launch"
        first = launch()
        ascsim.ops.softmax(np.ones((2, 8), np.float32))
    page = page_of(session.report)
    data = json.loads(page.find(".//canvas").get("data-timeline"))
    assert data["launchStarts"] == pytest.approx([0, first.task_us])
    assert "softmax_kernel.h" in text(page, "source") and FILE_NAME in text(page, "source")


def test_the_source_is_the_one_that_was_compiled(page_of, tmp_path):
    source = tmp_path / "k.asc"
    source.write_bytes(
        "__global__ void k(__gm__ int* x) { *x = 1; }  // 写入".encode("utf-8-sig") + b"\xff"
    )
    program = ascsim.compile(source)
    source.write_text("edited")
    program.launch("k", np.zeros(8, np.int32)).save(tmp_path / "report.json")
    shown = text(page_of(ascsim.load_report(tmp_path / "report.json")), "source")
    assert "*x = 1; }  // 写入" in shown and "edited" not in shown


def test_a_loaded_report_never_shows_this_machines_files(launch, page_of, tmp_path):
    dataclasses.replace(launch(), _sources={}).save(tmp_path / "report.json")
    shown = text(page_of(ascsim.load_report(tmp_path / "report.json")), "source")
    assert "does not have the text" in shown and "Abs" in shown and "// compute" not in shown


def test_a_file_of_the_first_release_makes_a_page(repository, page_of):
    report = ascsim.load_report(repository / "tests/released/stored/report.json")
    assert report.findings[0].message in text(page_of(report), "findings")


def test_a_profile_from_before_tracks_had_owners_makes_a_page(launch, page_of, tmp_path):
    launch().save(path := tmp_path / "report.json")
    content = json.loads(path.read_text())
    del content["total"]["sources"]
    for key in ("track_owners", "span_calls", "launch_kernels"):
        del content["total"]["profile"][key]
    path.write_text(json.dumps(content))
    data = json.loads(page_of(ascsim.load_report(path)).find(".//canvas").get("data-timeline"))
    assert [core["name"] for core in data["cores"]] == [f"core {number}" for number in range(4)]


def test_a_long_run_with_a_flood_of_text_stays_small(launch, page_of, tmp_path):
    error = launch(overrun=8).errors[0]
    flood = [*[error] * 5000, dataclasses.replace(error, kind="rare", message="x" * 10**6)]
    report = dataclasses.replace(launch(3000, blocks=1), findings=flood, stdout="<" * 10**7)
    page = page_of(report)
    assert (tmp_path / "page.html").stat().st_size < 10**6
    assert "4,901 more findings" in text(page, "findings") and "rare" in text(page, "findings")


def test_only_an_earlier_page_is_replaced(launch, tmp_path):
    report, path = launch(timing=False), tmp_path / "index.html"
    path.write_text("<!DOCTYPE html>")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        report.save_html(path)
    report.save_html(path, overwrite=True)
    launch(overrun=8).save_html(path)
    assert "1 error" in text(read(path), "summary")


@pytest.fixture
def run(cli, repository, tmp_path):
    source = repository / "tests/toolchain/program.asc"
    return lambda *words: cli("run", source, "--html", "p.html", *words, cwd=tmp_path)


def test_the_command_writes_the_total_of_a_program(run, tmp_path):
    assert run("--json", "r.json", "--", "many").returncode == 0
    page, total = read(tmp_path / "p.html"), json.loads((tmp_path / "r.json").read_text())["total"]
    assert f"{total['task_us']:.2f} µs" in text(page, "summary") and "// stores" in text(
        page, "source"
    )
    assert len(json.loads(page.find(".//canvas").get("data-timeline"))["launchStarts"]) == 40
    report = ascsim.load_report(tmp_path / "r.json")
    (scalar,) = (track for track in report._profile.timeline() if track.pipe == "scalar")
    assert scalar.spans[:, 2].sum() == pytest.approx(report.pipe_us["scalar"], rel=1e-4)


def test_a_program_that_fails_keeps_its_status_and_gets_its_page(run, tmp_path):
    assert run("--no-auto-sync", "--no-timing", "--", "unordered").returncode == 1
    page = read(tmp_path / "p.html")
    assert "race" in text(page, "findings") and text(page, "output").endswith("\n1\n")


def test_the_command_refuses_what_it_cannot_write(run, tmp_path):
    assert "launch" in run("--", "platform").stderr and not list(tmp_path.iterdir())
    (tmp_path / "p.html").write_text("mine")
    for words, message in (([], "not a page of ascsim's"), (["--json", "p.html"], "different")):
        done = run(*words)
        assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
