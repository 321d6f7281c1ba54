"""Draws docs/report.png, the HTML report of the tutorial's step 2. It needs Chromium.

cd tests && python -m manual.screenshot
"""

import base64
import contextlib
import shutil
import tempfile
from pathlib import Path

import ascsim
import numpy as np
from manual.follow import apply_diff
from manual.pages import ROOT, blocks_of
from page.browser import Browser

WIDTH = 1400
TIMELINE_TOP = "document.querySelector('#timeline-canvas').getBoundingClientRect().top"
FIRST_CORE_HEIGHT = 128  # with the axis above it


def save_report(path):
    shutil.copy(ROOT / "docs/examples/rms_norm.asc", ".")
    apply_diff(next(b.text for b in blocks_of(ROOT / "docs/tutorial.md") if b.language == "diff"))
    x, y = np.ones((2, 768, 4096), np.float16)
    program = ascsim.compile("rms_norm.asc")
    program.launch("rms_norm", x, np.ones(4096, np.float32), y, len(x), blocks=48).save_html(path)


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        page = Path(folder, "report.html")
        save_report(page)
        with contextlib.closing(Browser(Path(folder, "chromium"))) as browser:
            browser.open(page, width=WIDTH, height=2000)
            height = browser.evaluate(TIMELINE_TOP) + FIRST_CORE_HEIGHT
            clip = {"x": 0, "y": 0, "width": WIDTH, "height": height, "scale": 1}
            picture = browser.send("Page.captureScreenshot", clip=clip)["data"]
    (ROOT / "docs/report.png").write_bytes(base64.b64decode(picture))


if __name__ == "__main__":
    main()
