"""The page in Chromium, which `./dev test --full` installs."""

import dataclasses
import re

import pytest
from page.browser import Browser
from page.kernel import FILE_NAME, MARKUP, line_of

pytestmark = pytest.mark.slow

CANVAS = "#timeline-canvas"
# Where timeline.js draws: the width of the names, the right margin, and core 0's vector pipe.
GUTTER, MARGIN, VECTOR_ROW = 150, 12, 44 + 2 * 20 + 8


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def show(chromium, tmp_path):
    """Afterwards it checks that the page ran without an error, and asked for nothing."""

    def open_page(report, **size):
        report.save_html(tmp_path / "page.html")
        chromium.open(tmp_path / "page.html", **size)
        return chromium

    yield open_page
    assert chromium.evaluate("window.ran") is None
    assert chromium.seen("Runtime.exceptionThrown") == chromium.seen("Log.entryAdded") == []
    asked = [one["request"]["url"] for one in chromium.seen("Network.requestWillBeSent")]
    assert [url for url in asked if not url.startswith("data:")] == [
        (tmp_path / "page.html").as_uri()
    ]


def shown_range(page):
    numbers = re.findall(r"[\d,.]+", page.text("#timeline-range"))
    return [float(number.replace(",", "")) for number in numbers]


def painted_share(page, y):
    """Of one row of pixels, by their opacity; the lines of the grid are pale."""
    return page.evaluate(f"""{{
      const canvas = document.querySelector("{CANVAS}"), width = canvas.width - {GUTTER + MARGIN};
      const row = canvas.getContext("2d").getImageData({GUTTER}, {y}, width, 1).data;
      let sum = 0;
      for (let at = 0; at < row.length; at += 4) sum += row[at + 2] < 200 ? row[at + 3] / 255 : 0;
      sum / width;
    }}""")


def test_a_users_text_stays_text(launch, show):
    finding = dataclasses.replace(launch(overrun=8).errors[0], message=MARKUP, kind=MARKUP)
    page = show(dataclasses.replace(launch(), kernel=MARKUP, findings=[finding]))
    assert page.text("h1") == page.text("#findings p") == MARKUP
    assert page.text("#output pre").startswith(MARKUP) and MARKUP in page.text(".listing")
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True]


@pytest.mark.parametrize("tiles", [4, 3000])
def test_the_timeline_paints_the_busy_time(launch, show, tiles):
    report = launch(tiles, blocks=1)
    page = show(report)
    busy = report.pipe_us["vector"] / report.task_us
    assert painted_share(page, VECTOR_ROW - 7) == pytest.approx(busy, abs=0.03)
    assert ("too long" in page.text("#timeline-resolution")) == (tiles > 4)


def test_the_timeline_zooms(launch, show):
    report = launch()
    page, whole = show(report), report.task_us
    box = page.box(CANVAS)
    left, width, y = box["x"] + GUTTER, box["width"] - GUTTER - MARGIN, box["y"] + VECTOR_ROW

    def shows(*shares):
        return shown_range(page) == pytest.approx([whole * one for one in shares], abs=0.02)

    assert shows(0, 1)
    page.drag(left + 0.75 * width, y, left + 0.25 * width)
    assert shows(0.25, 0.75)
    page.mouse("Wheel", left, y, deltaX=0, deltaY=-300 * 0.693, modifiers=2)  # Ctrl; twice as near
    page.evaluate("new Promise(requestAnimationFrame)")
    assert shows(0.25, 0.5)
    for button, *shares in (("right", 0.375, 0.625), ("zoom-out", 0.25, 0.75), ("reset", 0, 1)):
        page.click(f"#timeline-{button}")
        assert shows(*shares)


def test_a_bar_names_its_line_and_leads_there(launch, show):
    report = launch()
    page = show(report)
    spans = next(track.spans for track in report._profile.timeline() if track.pipe == "vector")
    start, length, _ = spans[spans[:, 1].argmax()].tolist()
    box = page.box(CANVAS)
    x = box["x"] + GUTTER + (start + length / 2) / report.task_us * (box["width"] - GUTTER - MARGIN)
    page.mouse("Moved", x, box["y"] + VECTOR_ROW)
    assert f"at {FILE_NAME}:{line_of('compute')}\ncore 0, vector" in page.text("#timeline-tip")
    page.evaluate("document.querySelector('details').open = false")
    box = page.box(CANVAS)
    page.drag(x, box["y"] + VECTOR_ROW, x)
    assert page.text(":target").endswith("// compute")
    assert page.evaluate("document.querySelector(':target').checkVisibility()")


def test_folded_lines_unfold_and_a_phone_needs_no_sideways_scrolling(launch, show):
    page = show(launch(), width=400)
    assert f"// {MARKUP}" not in page.evaluate("document.querySelector('.listing').innerText")
    page.click("button.unfold")
    assert f"// {MARKUP}" in page.evaluate("document.querySelector('.listing').innerText")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_a_link_unfolds_its_line(launch, show):
    page = show(launch(300))
    page.evaluate("document.querySelector('details').open = false")
    page.click("#ub a")
    assert page.text(":target").endswith("// buffer")
    assert page.evaluate("document.querySelector(':target').checkVisibility()")


def test_a_page_without_timing_opens(launch, show):
    page = show(launch(overrun=8))
    page.click("#findings a")
    assert page.text(":target").endswith("// load")
